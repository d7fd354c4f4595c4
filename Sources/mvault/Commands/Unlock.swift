import Platform
import VaultManager

extension Option {
  fileprivate static let timeout = Option(
    "timeout", value: "TIME", "lock after this long idle, such as 30s or 1h")
}

extension Command {
  static let unlock = Command(
    name: "unlock", summary: "keep a vault open, so that commands need no PIN", options: [.timeout],
    secrets: "the PIN",
    details: """
      It locks by itself when idle (see 'mvault config'), on suspend, on screen lock and at
      logout. The PIN of another vault locks the one that is open.
      """,
    examples: ["unlock", "unlock --timeout 30m"], place: .agent
  ) { context in
    let chosen = try context.arguments.text(.timeout).map(Quantity.duration)
    try chosen.map(Settings.check(timeout:))
    let vault = try context.authorize().vault
    let timeout = chosen ?? ((try? vault.settings()) ?? Settings()).timeout
    try context.session.keepOpen(for: context.request, timeout: timeout)
    context.showLabel(of: vault)
    context.console.remark(
      "Unlocked. It locks after \(timeout.shortText) idle, or with 'mvault lock'.")
    try context.output(["unlocked": true, "timeoutSeconds": timeout.secondsRoundedUp] as JSON)
  }
}
