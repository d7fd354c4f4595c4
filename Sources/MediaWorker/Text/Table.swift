/// Some rows of a CSV file.
package struct Table: Codable, Equatable, Sendable {
  /// Lines above the table, such as a report's title.
  package var title: [String] = []
  package var header: [String] = []
  /// Each has as many cells as the header.
  package var rows: [[String]] = []
  /// The rows below the header in the whole file, without the empty ones.
  package var rowCount = 0
}

package struct ReadTable: WorkerRequest {
  private static let separators = Array(",;\t|".utf8)

  let rows: Range<Int>

  package init(rows: Range<Int>) { self.rows = rows }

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
    var (table, records) = (Table(), Records(rest: text, separator: separator))
    while let record = records.next() {
      let filled = record.filter { !$0.isEmpty }
      if !table.header.isEmpty {
        if rows.contains(table.rowCount) { table.rows.append(record) }
        table.rowCount += 1
      } else if table.title.count < 10,
        filled.count == 1 && shape.width > 2 || record.count == 1 && shape.width > 1
      {
        table.title.append(record.count == 1 ? record[0] : filled[0])
      } else {
        table.header = record
      }
    }
    let used = ([table.header] + table.rows).map { ($0.lastIndex { !$0.isEmpty } ?? 0) + 1 }
    let width = table.header.isEmpty ? 0 : used.max() ?? 0
    func fit(_ row: [String]) -> [String] { (0..<width).map { $0 < row.count ? row[$0] : "" } }
    (table.header, table.rows) = (fit(table.header), table.rows.map(fit))
    return table
  }

  /// The most usual number of cells in the first rows, if above one, and how many rows have it.
  private static func shape(of text: ArraySlice<UInt8>, separator: UInt8) -> (width: Int, rows: Int)
  {
    let widths = Records(rest: text.prefix(1 << 18), separator: separator).prefix(100).map(\.count)
    let counts = Dictionary(widths.filter { $0 > 1 }.map { ($0, 1) }, uniquingKeysWith: +)
    guard let best = counts.max(by: { ($0.value, $0.key) < ($1.value, $1.key) }),
      2 * best.value >= widths.count || best.value > 1 && widths.count < 12
    else { return (1, 0) }
    return (best.key, best.value)
  }
}

/// The records of RFC 4180 text with LF line ends, without those that are empty.
private struct Records: Sequence, IteratorProtocol {
  var rest: ArraySlice<UInt8>
  let separator: UInt8

  mutating func next() -> [String]? {
    while !rest.isEmpty {
      let cells = record()
      if cells.contains(where: { !$0.isEmpty }) { return cells }
    }
    return nil
  }

  private mutating func record() -> [String] {
    let quote = UInt8(ascii: "\"")
    var (cells, cell, isQuoted) = ([String](), [UInt8](), false)
    while let byte = rest.popFirst() {
      if isQuoted {
        if byte != quote || rest.first == quote { cell.append(byte) } else { isQuoted = false }
        if byte == quote, isQuoted { rest.removeFirst() }
      } else if byte == quote, cell.allSatisfy({ $0 == 0x20 }) {
        (isQuoted, cell) = (true, [])
      } else if byte == separator {
        cells.append(String(utf8: cell).trimmed)
        cell.removeAll(keepingCapacity: true)
      } else if byte == 0x0A {
        break
      } else {
        cell.append(byte)
      }
    }
    return cells + [String(utf8: cell).trimmed]
  }
}
