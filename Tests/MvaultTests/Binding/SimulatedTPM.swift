import Glibc
import Platform
import Testing

/// swtpm, on a socket of its own. It has no resource manager, so it keeps what a client leaves.
final class SimulatedTPM {
  let box: Sandbox
  private var process: Subprocess?

  var address: String { "swtpm:path=\(box["socket"].text)" }

  init(started: Bool = true) throws {
    box = try Sandbox()
    try box["state"].makeFolder()
    box.variables["TPM2TOOLS_TCTI"] = address
    try powerOn(started: started)
  }

  deinit { try? cutPower() }

  func powerOn(started: Bool = true) throws {
    for name in ["socket", "socket.ctrl"] { try? box[name].remove() }
    process = try box.start([
      "swtpm", "socket", "--tpm2", "--tpmstate", "dir=state", "--server", "type=unixio,path=socket",
      "--ctrl", "type=unixio,path=socket.ctrl", "--flags",
      started ? "not-need-init,startup-clear" : "not-need-init",
    ])
    try #require(
      eventually {
        (try? box.run(["tpm2_getcap", "handles-transient"]))?.error.utf8.count ?? 0 == 0
          || !started && box["socket.ctrl"].exists && box["socket"].exists
      })
  }

  func cutPower() throws {
    process?.signal(SIGKILL)
    try process.take()?.wait()
  }

  /// Every object, session and index that the chip holds.
  func handles() throws -> [String] {
    try box.shell(
      "for kind in transient persistent loaded-session saved-session nv-index; do tpm2_getcap handles-$kind; done"
    ).lines
  }

  func lockoutCounter() throws -> [String] {
    try box.shell("tpm2_getcap properties-variable | grep LOCKOUT_COUNTER").lines
  }
}

extension Sandbox {
  /// A new machine that has a copy of this one's store, and with `state` its state folder too.
  func copied(withState: Bool) throws -> Sandbox {
    let other = try Sandbox()
    try shell(
      "cp -a --parents .local/share \(withState ? ".local/state" : "") '\(other.root.text)'")
    return other
  }

  func binding() throws -> String? { try mvault("status", "--json").json["binding"].string }

  /// The bytes of the attempt ledger, which any charged try changes.
  func ledger() throws -> [UInt8] { try shell("cat .local/state/mvault/*/attempts").bytes }
}
