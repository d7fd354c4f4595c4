import Glibc
import LockPolicy
import Platform
import Testing
import VaultManager

@Suite struct AgentTests {
  func lockCauses(_ box: Sandbox, pin: String = PINs.real) throws -> [String] {
    try box.mvault("log", "--json", secrets: [pin]).json.array.filter {
      $0["event"].string == "lock"
    }.compactMap { $0["detail"].string }
  }

  /// An import that waits for more input, once it has begun.
  func startEndlessImport(_ box: Sandbox, options: [String] = []) throws -> (Subprocess, File) {
    let (reader, writer) = try File.pipe()
    let child = try box.start(
      ["mvault", "add", "-", "--as", "endless"] + options, input: reader, secrets: [PINs.real])
    try writer.write(noise(1 << 20))
    return (child, writer)
  }

  @Test func commandsRunSideBySideAndCtrlCStopsOne() throws {
    let box = try Sandbox.unlocked()
    let (child, input) = try startEndlessImport(box)
    try box.shell(
      "mkdir d; cd d; head -c 9M /dev/urandom > a; mvault add a; mvault cat a | mvault add - --as b; mvault get b --out .; cmp a b"
    )
    child.signal(SIGINT)
    #expect(try withExtendedLifetime(input) { try child.wait().status } == 128 + SIGINT)
    #expect(try box.mvault("ls").lines == ["a", "b"])
  }

  @Test func anotherPINClosesTheOpenVaultAndItsRequests() throws {
    let box = try Sandbox()
    try box.initialize("--decoy", secrets: [PINs.real, PINs.decoy])
    try box.mvault("unlock", secrets: [PINs.real]).succeeding()
    let (child, input) = try startEndlessImport(box)
    try box.mvault("unlock", secrets: [PINs.decoy]).succeeding()
    #expect(try withExtendedLifetime(input) { try child.wait().status } == 6)
    #expect(try box.shell("mvault ls; mvault lock").output.isEmpty)
    #expect(
      try lockCauses(box) == ["requested"] && lockCauses(box, pin: PINs.decoy) == ["requested"])
  }

  @Test func statusIsNotActivity() throws {
    let box = try Sandbox()
    try box.initialize()
    try box.mvault("unlock", "--timeout", "1s", secrets: [PINs.real]).succeeding()
    #expect(try eventually { try box.mvault("status", "--json").json["unlocked"].bool == false })
    #expect(try box.mvault("ls").status == 6 && lockCauses(box) == ["idle"])
  }

  @Test func aRunningJobHoldsTheTimerAndSleepDoesNot() {
    let clock = FakeClock()
    var timer = IdleTimer(limit: .seconds(300), clock: clock)
    timer.jobBegan()
    clock.advance(.seconds(3600))
    timer.jobEnded()
    #expect(timer.remaining == .seconds(300))
    clock.advance(.seconds(300))
    #expect(timer.remaining == .zero)
  }

  @Test(arguments: [true, false]) func panicStopsEverything(withAgent: Bool) throws {
    let box = try Sandbox.unlocked()
    try box.shell("echo kept | mvault add - --as kept" + (withAgent ? "" : "; mvault lock"))
    let (child, input) = try startEndlessImport(box, options: withAgent ? [] : ["--pin-fd", "3"])
    try box.mvault("panic").succeeding()
    #expect(box.agentID == nil)
    #expect(try withExtendedLifetime(input) { try child.wait().status } != 0)
    #expect(try box.mvault("ls", secrets: [PINs.real]).lines == ["kept"])
  }

  @Test(arguments: [
    ("suspend", "emit(manager, 'Manager', 'PrepareForSleep', 'b', [True])"),
    ("screen lock", "emit(session, 'Session', 'Lock', '', [])"),
    ("screen lock", "session.SetLockedHint(True, dbus_interface='org.freedesktop.login1.Session')"),
    ("logout", "emit(manager, 'Manager', 'SessionRemoved', 'so', ['c1', session.object_path])"),
  ]) func logindLocksIt(cause: String, event: String) throws {
    let box = try Sandbox()
    box.variables["XDG_SESSION_ID"] = "c1"
    try box.initialize()
    let bus = try box.start([
      "dbus-daemon", "--session", "--address", box.variables["DBUS_SYSTEM_BUS_ADDRESS"]!,
    ])
    #expect(eventually { box["run/bus"].exists })
    let logind = try box.start(["python3", "-m", "dbusmock", "--system", "--template", "logind"])
    defer { for child in [logind, bus] { _ = try? child.wait(atMost: .zero) } }
    let prelude = """
      import dbus
      bus, name, mock = dbus.SystemBus(), 'org.freedesktop.login1', 'org.freedesktop.DBus.Mock'
      manager, session = (bus.get_object(name, '/org/freedesktop/login1' + path) for path in ['', '/session/c1'])
      def emit(source, kind, member, signature, values):
          source.EmitSignal(name + '.' + kind, member, signature, dbus.Array(values, signature='v'), dbus_interface=mock)

      """
    let addSession =
      "manager.AddSession('c1', 'seat0', dbus.UInt32(\(getuid())), 'user', True, dbus_interface=mock)"
    #expect(try eventually { try box.run(["python3", "-c", prelude + addSession]).status == 0 })
    try box.mvault("unlock", secrets: [PINs.real]).succeeding()
    // Again and again, since `unlock` does not wait long for a slow bus.
    let undo = "session.SetLockedHint(False, dbus_interface='org.freedesktop.login1.Session')\n"
    #expect(
      try eventually {
        try box.run(["python3", "-c", prelude + undo + event]).succeeding()
        return eventually(within: .seconds(2)) { box.agentID == nil }
      })
    #expect(try lockCauses(box) == [cause])
  }

  @Test(.enabled(if: getuid() == 0 && !isSanitized)) func worksForAUserWhoIsNotRoot() throws {
    let box = try Sandbox()
    box.variables["XDG_RUNTIME_DIR"] = nil
    let user = Int.random(in: 40000..<60000)
    try box["script"].put(
      """
      ulimit -l 8192; mkdir t; echo a > t/a; echo b > t/b; chmod 0 t/b
      ./mvault init --no-tpm \(Sandbox.cheapKDF.joined(separator: " ")) --pin-fd 0 <<< \(PINs.real) >/dev/null
      ./mvault unlock --pin-fd 0 <<< \(PINs.real)
      if ./mvault add t; then exit 9; fi; ./mvault ls t; stat -c %a /tmp/mvault-\(user)
      agent=$(pgrep -f "^mvault agent $HOME"); grep -c 'VmLck:.*[1-9]' /proc/$agent/status
      cat /proc/$agent/environ 2>/dev/null || echo undumpable; ./mvault lock; rm -r /tmp/mvault-\(user)
      """.utf8)
    let outcome = try box.shell(
      "cp $(which mvault) .; chown -R \(user) .; setpriv --reuid \(user) --regid \(user) --clear-groups bash -e script"
    )
    #expect(outcome.lines == ["a", "700", "1", "undumpable"] && outcome.error.contains("t/b"))
  }

  @Test func wrongPINsAreReportedOnlyIfTheStoreOptsIn() throws {
    let box = try Sandbox()
    try box.initialize()
    for isOn in [false, true] {
      try box.mvault("config", "report-wrong-pins", isOn ? "on" : "off", secrets: [PINs.real])
        .succeeding()
      try box.mvault("ls", secrets: [PINs.wrong])
      #expect(try box.mvault("ls", secrets: [PINs.real]).error.contains("1 wrong PIN") == isOn)
    }
  }

  /// Which of `needles` are in the writable memory of a process.
  func found(_ needles: [[UInt8]], in process: pid_t) throws -> [Bool] {
    let memory = try FilePath("/proc/\(process)/mem").open()
    var found = needles.map { _ in false }
    for line in Host.lines(of: "/proc/\(process)/maps") where line.contains(" rw") {
      let ends = line.prefix { $0 != " " }.split(separator: "-").compactMap { Int($0, radix: 16) }
      var bytes = [UInt8](repeating: 0, count: ends[1] - ends[0])
      _ = try? bytes.withUnsafeMutableBytes { try memory.read(into: $0, at: ends[0]) }
      found = zip(found, needles).map { $0 || bytes.holds($1) }
    }
    return found
  }

  @Test(.enabled(if: getuid() == 0 && !isSanitized))
  func afterLockNothingIsLeftInAnyProcessOrFolder() throws {
    let box = try Sandbox()
    try box.initialize()
    let marker = "marker-7f3a9c-content"
    let masterKey = try box.withVault { vault in
      try vault.write(Array("\(marker)\n".utf8), to: "letter.txt")
      return vault.volume.masterKey.secret.exposed
    }
    let secrets = [masterKey, Array(PINs.real.utf8), Array(marker.utf8)]
    let screen = try Screen(box)
    try screen.enter("mvault shell --store \(box.storePath.text)")
    try screen.enter(PINs.real, after: "PIN:")
    try screen.wait(for: "mvault>")
    try screen.type("cat let")
    try screen.press("Tab")
    try screen.enter("", after: "cat letter.txt")
    try screen.wait(for: marker)
    #expect(try found(secrets, in: #require(box.agentID))[0])

    try screen.enter("lock")
    try screen.wait(for: "mvault>", times: 3)
    #expect(box.agentID == nil)
    let shell = try #require(
      pid_t(box.run(["pgrep", "-f", "^mvault shell --store \(box.root.text)"]).lines[0]))
    #expect(try found(secrets, in: shell) == [false, false, false])
    try screen.enter("exit")
    #expect(try eventually { try !screen.text().contains("mvault>") })
    #expect(try !screen.text().contains(marker))
    let files = try box.shell("find . -type f").lines
    #expect(files.count == 4, "the store, the device record, the ledger and the roster: \(files)")
    for file in files {
      let content = try box[file].content()
      #expect(!secrets.contains { content.holds($0) })
    }
  }
}
