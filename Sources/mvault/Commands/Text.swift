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
        try context.printTable(media, item)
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

extension Context {
  /// The first rows set the widths of the columns, so that the rest can stream.
  fileprivate func printTable(_ media: Media, _ item: Item) throws {
    let table = try media.table(of: item, rows: 0..<1000, job: job)
    func forEachRow(_ visit: ([String]) throws -> Void) throws {
      try table.rows.forEach(visit)
      guard table.rowCount > table.rows.count else { return }
      try media.forEachRow(of: item, in: table.rows.count..<Int.max, job: job) {
        try visit(table.fitting($0))
      }
    }
    guard !wantsJSON else {
      let head: JSON = ["title": table.title, "header": table.header, "rowCount": table.rowCount]
      try console.write(JSON.bytes(of: head).dropLast() + ",\"rows\":[".utf8)
      var comma = ""
      try forEachRow {
        try console.write(comma.utf8 + JSON.bytes(of: $0))
        comma = ","
      }
      hasPrintedJSON = true
      return try console.print("]}")
    }
    let widths = table.header.indices.map { column in
      min(60, ([table.header] + table.rows).lazy.map { $0[column].utf8.printable.count }.max() ?? 0)
    }
    let padding = widths.dropLast() + [0]
    func show(_ row: [String]) throws {
      try console.print(
        zip(row, padding).map { $0.utf8.printable.padded(to: $1) }.joined(separator: "  "))
    }
    for line in table.title { try console.print(line.utf8.printable) }
    try show(table.header)
    try show(widths.map { String(repeating: "-", count: $0) })
    try forEachRow(show)
  }
}
