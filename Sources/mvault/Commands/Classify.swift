import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let download = Option(
    "download", "fetch the model from huggingface.co (98 MiB)")
  fileprivate static let model = Option("model", value: "DIR", "take the model from this folder")
  fileprivate static let off = Option("off", "remove the model; the tags stay")
}

extension Command {
  static let classify = Command(
    name: "classify", summary: "tag photos by subject, on this machine", operands: ["[PATH...]"],
    options: [.download, .model, .off], secrets: "the PIN",
    details: """
      It is off until --download or --model puts \(Media.modelName) into the vault. From then on
      new photos are tagged in the background. No photo leaves this machine, and an unsure guess
      gives no tag. With paths, it also shows the model's guesses for those photos.
      """,
    examples: ["classify --download", "classify", "classify Photos/garden.jpg"]
  ) { context in
    try context.arguments.checkExclusive(.download, .model, .off)
    let (folder, media) = (try context.filePath(.model), Media(try context.vault()))
    if context.has(.off) { return try media.removeModel() }
    if context.has(.download) {
      try context.withProgress("Downloading") { try media.downloadModel(job: $0) }
    }
    if let folder { try media.installModel(from: folder, job: context.job) }
    guard try media.isClassifying() else { throw Media.notChosen }
    guard !context.operands.isEmpty else {
      let report = try context.withProgress("Classifying") { try media.study(.subjects, job: $0) }
      context.reportSkipped(report.failed)
      context.console.remark(
        "Looked at \(report.studied.counting("photo")). 'mvault tag ls' shows the tags.")
      return try context.output(
        ["classified": report.studied, "skipped": report.failed.json] as JSON)
    }
    let photos = try context.files(context.vaultPaths, in: media.vault)
    let results = Array(
      zip(photos, try context.withProgress("Classifying") { try media.classify(photos, job: $0) }))
    try context.output(
      results.map { photo, subjects in
        let guesses = subjects.guesses.map {
          ["label": $0.label, "probability": $0.probability] as JSON
        }
        return JSON.name("path", photo.path.bytes).adding([
          "tags": subjects.tags, "guesses": guesses,
        ])
      },
      lines: results.map { photo, subjects in
        let guesses = subjects.guesses.prefix(3).map {
          "\($0.label) \((100 * $0.probability).rounded().description.dropLast(2))%"
        }
        let tags = subjects.tags.isEmpty ? "no tag" : subjects.tags.joined(separator: ", ")
        return "\(photo.path): " + "\(tags) (\(guesses.joined(separator: ", ")))".utf8.printable
      })
  }
}
