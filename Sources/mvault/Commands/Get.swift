import Platform
import VaultManager
import VaultMedia

extension Option {
  static let out = Option(
    "out", letter: "o", value: "DIR", "the folder to write into; it is made if missing")
}

extension Command {
  static let get = Command(
    name: "get", summary: "copy items out of the vault", operands: ["PATH..."],
    options: [.out, .replace, .strip],
    secrets: "the PIN",
    details: """
      Each comes out under its last name; '/' is everything. The copies are not encrypted.
      Nothing is overwritten without --replace. A damaged file is named and left out.
      --strip cleans pictures and films, and leaves out any that it cannot clean.
      """,
    examples: ["get passport.pdf --out .", "get / --out restored"]
  ) { context in
    guard let folder = try context.filePath(.out) else {
      throw context.arguments.misuse("--out DIR is missing")
    }
    let vault = try context.vault()
    let paths = try vault.expand(context.vaultPaths)
    for path in paths.suffix(Limits.recentCount) { vault.markOpened(try vault.item(at: path)) }
    let strips = context.has(.strip)
    let report = try context.withProgress("Copying") { job in
      try vault.export(paths, to: folder, replacing: context.has(.replace), job: job) {
        strips ? try Media(vault).stripped($0, job: job) : nil
      }
    }
    context.reportSkipped(report.skipped)
    context.console.remark("Wrote \(report.written.counting("file")) to \(folder).")
    try context.output(["written": report.written, "skipped": report.skipped.json] as JSON)
  }
}
