import Platform
import VaultManager

extension Option {
  fileprivate static let clean = Option(
    "clean", "keep the first of each group, with the others' tags")
}

extension Command {
  static let dupes = Command(
    name: "dupes", summary: "list files with the same content", options: [.clean],
    secrets: "the PIN",
    details: "The file that was added first leads its group. Empty files and notes are left out.",
    examples: ["dupes", "dupes --clean --yes"]
  ) { context in
    if context.has(.clean) { try context.checkCanConfirm() }
    let vault = try context.vault()
    let groups = try context.withProgress("Comparing", vault.duplicates)
    try context.output(
      groups.map { ["size": $0[0].size, "paths": $0.map(\.path.bytes.text)] as JSON },
      lines: groups.flatMap {
        ["\($0.count) copies of \($0[0].size.asByteCount):"] + $0.map { "  \($0.path)" }
      })
    guard !groups.isEmpty else { return context.console.remark("There are no duplicates.") }
    guard context.has(.clean) else { return }
    try context.console.flush()
    try context.confirm("Keep the first of each group, and remove the others?")
    let removed = try context.withProgress("Checking") {
      try vault.removeDuplicates(in: groups, job: $0)
    }
    context.console.note(
      "Removed \(removed.count.counting("file")) (\(removed.reduce(0) { $0 + $1.size }.asByteCount))."
    )
  }
}
