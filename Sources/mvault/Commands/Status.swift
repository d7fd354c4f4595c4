import Platform
import VaultManager

extension Command {
  static let status = Command(
    name: "status", summary: "show whether a vault is open, and any lockout",
    examples: ["status", "status --json"], outlastsLock: true
  ) { context in
    let (info, timeLeft) = (try context.storeInfo(), context.session.timeLeft)
    let lockout = try info.lockout().secondsRoundedUp
    let binding = Result { try info.binding() }
    let bindingText = (try? binding.get().summary) ?? "unknown on this machine; see 'mvault doctor'"
    var lines = [
      "Store    \(info.path)",
      "State    "
        + (timeLeft.map { "unlocked; locks in \($0.secondsRoundedUp) s if idle" } ?? "locked"),
      "Binding  \(bindingText)", "Argon2id \(info.cost.memoryMiB) MiB, \(info.cost.passes) passes",
    ]
    if lockout > 0 { lines.append("Lockout  \(lockout) s left") }
    try context.output(
      [
        "unlocked": timeLeft != nil, "lockedOutSeconds": lockout,
        "locksInSeconds": timeLeft?.secondsRoundedUp,
        "store": info.path.description, "binding": (try? binding.get().name) ?? "missing",
      ] as JSON, lines: lines)
  }
}
