import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let forceOCR = Option("ocr", "use OCR even on pages that have text")
}

extension Command {
  static let text = Command(
    name: "text", summary: "print the text of a PDF, picture, text file or mailbox",
    operands: ["PATH"], options: [.language, .forceOCR], secrets: documentSecrets,
    details: """
      The text is UTF-8, with a form feed between pages. Pictures and scanned pages are read by OCR,
      in English, Arabic or both, whichever way they are turned.
      """, examples: ["text contract.pdf", "text letter.jpg --language fra"]
  ) { context in
    try context.withItem(nil, context.printText)
  }

  static let view = Command(
    name: "view", summary: "show a CSV file as a table, JSON indented, or a picture converted",
    operands: ["PATH"], options: [.pixels], secrets: documentSecrets,
    details: """
      A picture comes upright, in a form that browsers show. Anything else is shown as its text.
      With --json a table is an object of title, header and rows.
      """,
    examples: ["view expenses.csv", "view settings.json", "view beach.heic | display"]
  ) { context in
    let (side, job) = (try context.arguments.number(.pixels), context.job)
    try context.withItem { media, item, password in
      switch try media.kind(of: item) {
      case .picture:
        try context.checkCanWritePicture()
        try context.console.write(media.picture(item, side: side, job: job).bytes)
      case .table:
        let table = try media.table(of: item, job: job)
        try context.output(table, lines: table.lines)
      case .json where !context.wantsJSON:
        do {
          try context.write(text: media.indentedJSON(of: item, job: job))
        } catch MediaError.wrongKind {
          context.console.note("mvault: it is not valid JSON, so it is shown as it is")
          try context.printText(media, item, password)
        }
      default:
        try context.printText(media, item, password)
      }
    }
  }
}

extension Context {
  fileprivate func printText(_ media: Media, _ item: Item, _ password: String?) throws {
    var all: [UInt8] = []
    let ocr = OCROptions(languages: try ocrLanguages(), isForced: has(.forceOCR))
    func read(job: Job) throws -> Bool {
      try media.text(of: item, password: password, ocr: ocr, job: job) {
        if wantsJSON || console.isOutputTerminal { all += $0 } else { try console.write($0) }
      }
    }
    let isWhole =
      console.isOutputTerminal
      ? try withProgress("Reading", showingBytes: false, read) : try read(job: job)
    if wantsJSON { try output(["text": all.text] as JSON) } else { try write(text: all) }
    guard !isWhole else { return }
    console.note(
      "mvault: the text was cut at the reader's limit; 'mvault cat' gives all of the file")
    fail(.failed)
  }
}

extension Table {
  fileprivate var lines: [String] {
    let cells = ([header] + rows).map { $0.map(\.utf8.printable) }
    let widths = header.indices.map { column in
      min(60, cells.lazy.map { $0.dropFirst(column).first?.count ?? 0 }.max() ?? 0)
    }
    let lines = cells.map { row in
      zip(row, widths.dropLast() + [0]).map { $0.padded(to: $1) }.joined(separator: "  ")
    }
    let rule = widths.map { String(repeating: "-", count: $0) }.joined(separator: "  ")
    return title.map(\.utf8.printable) + lines.prefix(1) + [rule] + lines.dropFirst()
  }
}
