import MediaWorker
import Platform
import VaultManager

extension Media {
  /// The text of a PDF, a picture, a text file or a mailbox, as UTF-8, with a form feed between
  /// pages. Pictures and scanned pages go through OCR. Returns false if it was cut at the limit.
  /// That of a document with a password is never kept.
  @discardableResult
  package func text(
    of item: Item, password: String? = nil, ocr: OCROptions = OCROptions(), job: Job = Job(),
    receive: ([UInt8]) throws -> Void
  ) throws -> Bool {
    let kind = try kind(of: item)
    guard kind == .pdf || kind == .picture else {
      return try streamText(of: snapshot(of: item), kind: kind, forSearch: false, job: job, receive)
    }
    if ocr == OCROptions(), let known = try vault.derivative("text", of: item, job: job) {
      try receive(known)
      return true
    }
    let found = try readPages(
      of: snapshot(of: item), kind: kind, password: password, ocr: ocr, job: job)
    if password == nil { remember(found.lesson, job: job) }
    try receive(found.text)
    return true
  }

  /// As the other `text`, all at once.
  package func text(of item: Item, password: String? = nil, job: Job = Job()) throws -> String {
    var bytes: [UInt8] = []
    try text(of: item, password: password, job: job) { bytes += $0 }
    return String(utf8: bytes)
  }

  /// Some rows of a CSV file, whatever its separator and encoding. They count from 0.
  package func table(of item: Item, rows: Range<Int> = 0..<Int.max, job: Job = Job()) throws
    -> Table
  {
    var found: [[String]] = []
    var table = try forEachRow(of: item, in: rows, job: job) { found.append($0) }
    table.rows = found.prefix(rows.count).map(table.fitting)
    return table
  }

  /// As `table`, without holding the rows. Each has as many cells as it has in the file.
  @discardableResult
  package func forEachRow(
    of item: Item, in rows: Range<Int>, job: Job, _ visit: ([String]) throws -> Void
  ) throws -> Table {
    try require(.table, .text, of: item, called: "a table")
    var pending: [UInt8] = []
    return try ask(ReadTable(rows: rows), .init(content: snapshot(of: item)), job: job) { bytes in
      pending += bytes
      guard let end = pending.lastIndex(of: ReadTable.endOfRow) else { return }
      for row in pending[..<end].split(separator: ReadTable.endOfRow) {
        try visit(ReadTable.cells(of: row))
      }
      pending.removeFirst(end + 1)
    }
  }

  package func indentedJSON(of item: Item, job: Job = Job()) throws -> [UInt8] {
    try collect(IndentJSON(), .init(content: snapshot(of: item)), job: job).bytes
  }

  /// Makes a document's words searchable.
  func learnText(of file: Snapshot, kind: MediaKind, job: Job) throws -> Lesson {
    if kind == .pdf {
      return try readPages(of: file, kind: kind, password: nil, ocr: nil, job: job).lesson
    }
    var words = DistinctWords()
    _ = try streamText(of: file, kind: kind, forSearch: true, job: job) { words.add($0) }
    return Lesson(file, words: words, completing: [.text, .ocr])
  }

  private func streamText(
    of file: Snapshot, kind: MediaKind, forSearch: Bool, job: Job,
    _ receive: ([UInt8]) throws -> Void
  ) throws -> Bool {
    switch kind {
    case .mail:
      let request = ReadMailboxText(limit: MediaLimits.fileSize)
      return try ask(request, .init(content: file), job: job, output: receive)
    case .text, .table, .json:
      let isHTML = try forSearch && vault.details(of: file.item).type == "text/html"
      let request = ReadPlainText(limit: MediaLimits.textSize, isHTML: isHTML)
      return try ask(request, .init(content: file), job: job, output: receive)
    case _ where file.item.size == 0:
      return true
    default:
      throw MediaError.wrongKind(needs: "a picture, PDF, text file or mailbox")
    }
  }
}

/// Each word of a text once. `find` looks inside single words, so it loses nothing by that, and a
/// large mailbox takes little room in the catalog.
struct DistinctWords {
  private var words: [UInt8] = []
  private var seen: Set<Int> = []
  /// Where the word that is being read starts, and its FNV-1a hash so far.
  private var (start, hash) = (0, Self.basis)
  private static let basis = Int(truncatingIfNeeded: 0xCBF2_9CE4_8422_2325 as UInt64)

  var text: String { String(utf8: words) }

  mutating func add(_ bytes: [UInt8]) {
    guard words.count < MediaLimits.searchedWords else { return }
    for byte in bytes {
      if byte > 0x20 {
        words.append(byte)
        hash = (hash ^ Int(byte)) &* 0x100_0000_01B3
      } else if words.count > start {
        if seen.insert(hash).inserted {
          words.append(0x20)
        } else {
          words.removeLast(words.count - start)
        }
        (start, hash) = (words.count, Self.basis)
      }
    }
  }
}

extension Lesson {
  init(_ file: Snapshot, words: DistinctWords, completing stages: [Stage]) {
    self.init(file)
    record = { [text = words.text] catalog in
      try catalog.setText(text, of: file.item.id, source: "content")
      try catalog.mark(file.item.id, stages)
    }
  }
}
