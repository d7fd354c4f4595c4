import Glibc
import Platform
import Testing
import VaultManager

@Suite struct KillTests {
  @Test(arguments: [false, true]) func killedAtRandomMomentsItLosesNothing(throughAgent: Bool)
    throws
  {
    let box = try Sandbox()
    try box.initialize("--decoy", secrets: [PINs.real, PINs.decoy])
    try box.withVault(PINs.decoy) { try $0.write(noise(100_000), to: "twin's") }
    let sizes = [5 << 20, 70_000, 10, 300_000]
    for (number, size) in sizes.enumerated() {
      try box["tree/\(number)"].put(noise(size, seed: number))
    }
    var (random, acknowledged, span) = (SeededRandom(7), Set<String>(), 150)
    let clock = FakeClock()
    let rounds = isThorough ? 500 : 8
    var killed = 0
    for round in 0..<20 * rounds {
      if throughAgent { try box.mvault("unlock", secrets: [PINs.real]).succeeding() }
      let victim = acknowledged.count > 2 ? acknowledged.min() : nil
      let words = victim.map { ["rm", "-r", $0] } ?? ["add", "tree", "--to", "\(round)"]
      let agent = throughAgent ? box.agentID : nil
      let child = try box.start(
        ["mvault"] + words + (throughAgent ? [] : ["--pin-fd", "3"]), secrets: [PINs.real])
      Thread.sleep(for: .microseconds(random.number(0..<span * 1000)))
      kill(agent ?? child.id, SIGKILL)
      let isDone = try child.wait().status == 0
      // Keeps the kills within the command's run, however fast the machine is.
      (span, killed) = isDone ? (max(5, span * 3 / 4), killed) : (span + span / 10 + 1, killed + 1)
      if let victim {
        acknowledged.remove(victim)
      } else if isDone {
        acknowledged.insert("\(round)")
      }

      // A try that is killed stays charged, so time must pass.
      clock.reboot()
      clock.advance(.seconds(86400))
      box.environment.clock = clock
      try box.withVault { vault in
        #expect(try vault.verify().isWhole)
        let present = Set(try vault.list().map(\.path.description))
        #expect(present.isSuperset(of: acknowledged) && !(isDone && present.contains(victim ?? "")))
        for folder in present {
          for number in sizes.indices {
            #expect(
              try vault.read("\(folder)/tree/\(number)") == noise(sizes[number], seed: number))
          }
        }
        acknowledged = present
        #expect(try vault.store.unlock(PIN(PINs.decoy)).read("twin's") == noise(100_000))
      }
      if killed == rounds { break }
    }
    #expect(killed == rounds)
    report(killed, "kills, \(throughAgent ? "agent" : "command")")
  }

  @Test func anInterruptedImportKeepsWhatItCommittedAndFinishesLater() throws {
    let box = try Sandbox()
    try box.initialize("--single")
    try box.shell(
      "mkdir tree; for n in 1 2 3 4; do truncate -s 70M tree/$n; echo $n >> tree/$n; done")
    let child = try box.start(["mvault", "add", "tree", "--pin-fd", "3"], secrets: [PINs.real])
    #expect(try eventually { try box.storePath.status().size > 200 << 20 })
    child.signal(SIGINT)
    let interrupted = try child.wait()
    #expect([0, 128 + SIGINT].contains(interrupted.status), "\(interrupted)")
    let again = try box.mvault("add", "tree", "--json", secrets: [PINs.real]).succeeding().json
    #expect(again["renamed"].array.isEmpty && again["added"].int! + again["unchanged"].int! == 4)
    #expect(try box.mvault("verify", "--json", secrets: [PINs.real]).json["items"].int == 5)
    #expect(try box.storePath.status().size < 320 << 20)
  }
}

extension Sandbox {
  /// The process that serves this sandbox's store.
  var agentID: pid_t? {
    let names = (try? FilePath("/proc").open(.folder).names()) ?? []
    return names.compactMap { pid_t(String(decoding: $0, as: UTF8.self)) }.first { process in
      (try? FilePath("/proc/\(process)/cmdline").open().readBytes(upTo: 500))?.starts(
        with: "mvault\0agent\0\(root.text)".utf8) == true
    }
  }
}
