import Platform
import VaultManager

extension Command {
  static let log = Command(
    name: "log", summary: "show the vault's audit log", secrets: "the PIN",
    details:
      "It is kept inside the vault, and holds the last \(Limits.logLength) unlocks, locks, PIN changes and exports.",
    examples: ["log"]
  ) { context in
    let entries = try context.vault().log()
    try context.output(
      entries.map {
        ["time": $0.time.iso8601, "event": $0.event.rawValue, "detail": $0.detail] as JSON
      },
      lines: entries.map {
        "\($0.time.local)  \($0.event.rawValue)"
          + ($0.detail.isEmpty ? "" : " (\($0.detail.utf8.printable))")
      })
  }
}
