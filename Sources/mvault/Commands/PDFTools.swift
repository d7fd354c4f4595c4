import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let pages = Option(
    "pages", value: "RANGES", "a PDF for each, as in 1-3,5,8-end")
  fileprivate static let every = Option("every", value: "N", "a PDF for each N pages")
  fileprivate static let join = Option("join", "put all of --pages into one PDF")
  fileprivate static let searchable = Option("ocr", "add text that can be searched and copied")
}

extension Command {
  private static let pdfSecrets = "the PIN, then the password of each PDF that has one"

  static let pdfMerge = Command(
    name: "pdf merge", summary: "join PDFs into a new one", operands: ["PATH..."],
    options: [.result, .resultFolder], secrets: pdfSecrets,
    details: "The result has no password.", examples: ["pdf merge front.pdf back.pdf --as card.pdf"]
  ) { context in
    try context.runTool("Merging") {
      [try $0.merge($1, to: $2, passwords: context.readPassword, job: context.job)]
    }
  }

  static let pdfSplit = Command(
    name: "pdf split", summary: "make PDFs of a PDF's pages or ranges", operands: ["PATH..."],
    options: [.pages, .every, .join, .resultFolder], secrets: pdfSecrets,
    details: "Without options each page becomes a PDF. The results have no password.",
    examples: ["pdf split lease.pdf --to Pages", "pdf split lease.pdf --pages 1,4-6 --join"]
  ) { context in
    let arguments = context.arguments
    try arguments.checkExclusive(.pages, .every)
    let length = try arguments.number(.every) ?? 1
    let ranges =
      context.has(.pages) ? arguments.all(.pages).map(\.text).joined(separator: ",") : nil
    try context.runTool("Splitting") { media, sources, folder in
      try sources.flatMap {
        try media.split(
          $0, ranges: ranges, length: length, joined: context.has(.join), into: folder,
          passwords: context.readPassword, job: context.job)
      }
    }
  }

  static let pdfCompress = Command(
    name: "pdf compress", summary: "make a smaller copy of a PDF", operands: ["PATH..."],
    options: [.dpi, .quality, .result, .resultFolder], secrets: pdfSecrets,
    details: """
      Its pictures are brought down to 150 DPI and quality 65, unless the options say otherwise.
      Text, links, forms and a password stay. The copy is never larger.
      """,
    examples: ["pdf compress passport.pdf", "pdf compress passport.pdf --dpi 100 --as small.pdf"]
  ) { context in
    let (dpi, quality) = (
      try context.arguments.number(.dpi), try context.arguments.number(.quality)
    )
    var notes: [String] = []
    try context.runTool("Compressing") { media, sources, output in
      try sources.map { source in
        let made = try media.compress(
          source, dpi: dpi ?? 150, quality: quality ?? 65, to: output,
          passwords: context.readPassword, job: context.job)
        notes.append(
          made.size < source.size
            ? "\(source.path): from \(source.size.asByteCount) to \(made.size.asByteCount)."
            : "\(source.path) cannot be made smaller, so the result is a copy.")
        return made
      }
    }
    notes.forEach(context.console.remark)
  }

  static let pdfMake = Command(
    name: "pdf make", summary: "make a PDF from pictures", operands: ["PATH..."],
    options: [.searchable, .language, .dpi, .result, .resultFolder], secrets: "the PIN",
    details: "Each picture becomes a page, upright and without its place or other metadata.",
    examples: ["pdf make front.jpg back.jpg --as card.pdf", "pdf make Receipts --ocr"]
  ) { context in
    let (languages, dpi) = (try context.ocrLanguages(), try context.arguments.number(.dpi))
    try context.runTool("Binding") {
      [
        try $0.makePDF(
          of: $1, ocr: context.has(.searchable) || languages != nil, languages: languages, dpi: dpi,
          to: $2, job: context.job)
      ]
    }
  }
}
