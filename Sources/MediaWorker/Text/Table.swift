/// Some rows of a CSV file.
package struct Table: Codable, Equatable, Sendable {
  /// Lines above the table, such as a report's title.
  package var title: [String] = []
  package var header: [String] = []
  /// Each has as many cells as the header.
  package var rows: [[String]] = []
  /// The rows below the header in the whole file, without the empty ones.
  package var rowCount = 0

  /// A row with as many cells as the header.
  package func fitting(_ row: [String]) -> [String] {
    Array(row.prefix(header.count)) + repeatElement("", count: max(0, header.count - row.count))
  }
}

/// The reply has no rows. They are the output, parted by two bytes that UTF-8 never uses.
package struct ReadTable: WorkerRequest {
  package static let endOfCell: UInt8 = 0xFF
  package static let endOfRow: UInt8 = 0xFE
  private static let separators = Array(",;\t|".utf8)

  let rows: Range<Int>

  package init(rows: Range<Int>) { self.rows = rows }

  package static func cells(of row: ArraySlice<UInt8>) -> [String] {
    row.split(separator: endOfCell, omittingEmptySubsequences: false).dropLast().map {
      String(utf8: $0).trimmed
    }
  }

  package func perform(_ link: Link) throws -> Table {
    var text = Array(Charset.text(of: try link.wholeContent(limit: MediaLimits.textSize)).utf8)[...]
    var separators = Self.separators
    // Excel's own way to name the separator.
    if text.count > 5, String(utf8: text.prefix(4)).lowercased() == "sep=", text[5] == 0x0A {
      (separators, text) = ([text[4]], text.dropFirst(6))
    }
    let shapes = separators.map { (separator: $0, shape: Self.shape(of: text, separator: $0)) }
    // A comma also stands in numbers and prose, so it loses a tie.
    guard let (separator, shape) = shapes.reversed().max(by: { $0.shape.rows < $1.shape.rows })
    else { return Table() }
    var (table, records, width) = (Table(), Records(text, separator: separator), 0)
    while records.advance() {
      if table.header.isEmpty {
        let cells = Self.cells(of: records.row[...])
        let filled = cells.filter { !$0.isEmpty }
        if table.title.count < 10,
          filled.count == 1 && shape.width > 2 || cells.count == 1 && shape.width > 1
        {
          table.title += filled
          continue
        }
        table.header = cells
      } else {
        if rows.contains(table.rowCount) { try link.write(records.row + [Self.endOfRow]) }
        table.rowCount += 1
      }
      width = max(width, records.usedWidth)
    }
    table.header = (0..<width).map { $0 < table.header.count ? table.header[$0] : "" }
    return table
  }

  /// The most usual number of cells in the first rows, if above one, and how many rows have it.
  private static func shape(of text: ArraySlice<UInt8>, separator: UInt8) -> (width: Int, rows: Int)
  {
    var (records, widths) = (Records(text.prefix(1 << 18), separator: separator), [Int]())
    while widths.count < 100, records.advance() { widths.append(records.width) }
    let counts = Dictionary(widths.filter { $0 > 1 }.map { ($0, 1) }, uniquingKeysWith: +)
    guard let best = counts.max(by: { ($0.value, $0.key) < ($1.value, $1.key) }),
      2 * best.value >= widths.count || best.value > 1 && widths.count < 12
    else { return (1, 0) }
    return (best.key, best.value)
  }
}

/// The records of RFC 4180 text with LF line ends, without those that are empty.
private struct Records {
  private let text: ArraySlice<UInt8>
  private let separator: UInt8
  private var position: Int
  /// The current record, with `endOfCell` after each cell.
  private(set) var row: [UInt8] = []
  private(set) var width = 0
  /// The cells up to the last that is not blank.
  private(set) var usedWidth = 0

  init(_ text: ArraySlice<UInt8>, separator: UInt8) {
    (self.text, self.separator, position) = (text, separator, text.startIndex)
  }

  mutating func advance() -> Bool {
    while position < text.endIndex {
      read()
      if usedWidth > 0 { return true }
    }
    return false
  }

  private mutating func read() {
    let quote = UInt8(ascii: "\"")
    var (cellStart, isQuoted) = (0, false)
    row.removeAll(keepingCapacity: true)
    (width, usedWidth) = (1, 0)
    while position < text.endIndex {
      let byte = text[position]
      position += 1
      if isQuoted, byte == quote {
        isQuoted = position < text.endIndex && text[position] == quote
        guard isQuoted else { continue }
        position += 1
      } else if !isQuoted {
        if byte == 0x0A { break }
        if byte == separator {
          row.append(ReadTable.endOfCell)
          (cellStart, width) = (row.count, width + 1)
          continue
        }
        if byte == quote, usedWidth < width {
          row.removeLast(row.count - cellStart)
          isQuoted = true
          continue
        }
      }
      row.append(byte)
      if byte > 0x20 { usedWidth = width }
    }
    row.append(ReadTable.endOfCell)
  }
}
