import Platform
import VaultManager

extension Command {
  static let verify = Command(
    name: "verify", summary: "read everything, name what is damaged, mend what can be",
    secrets: "the PIN",
    details: "Metadata has two copies and is mended from the good one. Content has one copy.",
    examples: ["verify"]
  ) { context in
    let vault = try context.vault()
    let report = try context.withProgress("Checking", vault.verify)
    var lines = report.damaged.map { "Damaged: \($0.name)" }
    if report.weakened > 0 {
      let copies = "the bad copy of \(report.weakened.counting("metadata block"))"
      lines.append(
        vault.isReadOnly
          ? "Found \(copies), not mended: the store is read-only." : "Mended \(copies).")
    }
    if report.lostBlocks > 0 {
      lines.append("Lost both copies of \(report.lostBlocks.counting("metadata block")).")
    }
    lines.append(
      "Checked \(report.checkedItems.counting("item")): \(report.isWhole ? "all whole" : "\(report.damaged.count) damaged")."
    )
    try context.output(
      [
        "ok": report.isWhole, "items": report.checkedItems, "damaged": report.damaged.json,
        "mended": vault.isReadOnly ? 0 : report.weakened, "lostBlocks": report.lostBlocks,
      ] as JSON, lines: lines)
    guard !report.isWhole else { return }
    context.fail(.damaged)
    try context.console.flush()
    context.console.note(
      "mvault: hint: 'mvault get / --out DIR' saves the rest, and 'mvault rm' removes a damaged item."
    )
  }
}
