import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let quick = Option(
    "quick", "leave out OCR and classifying, which take longest")
}

extension Command {
  static let index = Command(
    name: "index", summary: "make thumbnails and read text now, not in the background",
    options: [.quick], secrets: "the PIN",
    details: "An unlocked vault does this by itself while it is idle. A second run does the rest.",
    examples: ["index"]
  ) { context in
    let media = Media(try context.vault())
    var (json, failed): (JSON, [Skipped]) = ([:], [])
    for stage in [Stage.thumbnails, .text] + (context.has(.quick) ? [] : [.subjects, .ocr]) {
      let report = try context.withProgress("Indexing") { try media.study(stage, job: $0) }
      json = json.adding(["\(stage)": report.studied])
      let named = Set(failed.map(\.name))
      failed += report.failed.filter { !named.contains($0.name) }
      context.console.remark("\(stage): \(report.studied.counting("file"))")
    }
    context.reportSkipped(failed, as: "cannot read")
    try context.output(json.adding(["skipped": failed.json]))
  }
}
