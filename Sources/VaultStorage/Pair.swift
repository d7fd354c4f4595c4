import CryptoLayer
import Platform

/// The rows that two lanes share: their stamps, and the row list that the stamps carry.
///
/// Unchecked: `monitor` guards all state.
package final class Pair: @unchecked Sendable {
  static let rangesPerPage = (Layout.sectorSize - SealedBox.overhead - 8) / 16

  let key: Key<Pair>
  private let file: StoreFile
  private let monitor = Monitor()
  private var listed: [Range<Int>] = []
  private var ownership: [Int: Bool] = [:]

  /// A pair that has no rows yet. Its first becomes its anchor.
  init(file: StoreFile, key: Key<Pair> = .random()) { (self.file, self.key) = (file, key) }

  /// Sorted and merged. The first is the anchor, unless the store was cut short.
  package var rows: [Range<Int>] { monitor.withLock { listed } }
  private(set) var anchor: Int?

  /// Reads both copies of the list and takes their union. Returns whether they agree.
  func load(anchor: Int) throws -> Bool {
    let copies = try soundCopies(at: 0...1) { try readList(from: anchor, lane: $0) }
    monitor.withLock { (self.anchor, listed) = (anchor, copies.joined().merged()) }
    return copies.count == 2 && copies[0] == copies[1]
  }

  /// Whether either stamp of the row is this pair's.
  func owns(_ row: Int) throws -> Bool {
    if let known = monitor.withLock({ ownership[row] }) { return known }
    var isOwned = false
    _ = try soundCopies(at: 0...1) { lane -> Void? in
      if !isOwned { isOwned = try readPage(row: row, lane: lane) != nil }
      return isOwned ? () : nil
    }
    return monitor.withLock {
      ownership[row] = ownership[row] == true || isOwned
      return isOwned
    }
  }

  /// The stamp of a new row: a page of the list with nothing on it.
  func stamp(row: Int, lane: Int) -> [UInt8] { seal([], row: row, lane: lane) }

  /// Lists rows that are stamped and synced, and rewrites both copies of the list in turn.
  func add(_ rows: [Int]) throws {
    var list = monitor.withLock {
      for row in rows { ownership[row] = true }
      anchor = anchor ?? rows.min()
      return (listed + rows.map { Range(start: $0, count: 1) }).merged()
    }
    // A row that was cut off cannot carry a page, and is of no use in the list either.
    while let lost = try pages(of: list).dropFirst().first(where: { try !owns($0.row) })?.row {
      list = list.map { $0.lowerBound == lost ? $0.dropFirst() : $0 }.merged()
    }
    guard let anchor, try owns(anchor) else { throw StorageError.rowNotOwned }
    for lane in 0...1 {
      for (row, ranges) in pages(of: list) {
        try file.write(
          seal(ranges, row: row, lane: lane), at: Layout.offset(ofRow: row, lane: lane))
      }
      try file.sync()
    }
    monitor.withLock { listed = list }
  }

  /// Rewrites every damaged stamp from the other one of its row, and returns how many there were.
  func mendStamps() throws -> Int {
    var mended = 0
    for row in rows.joined() {
      let pages = (0...1).map { try? readPage(row: row, lane: $0) }
      guard let lane = pages.firstIndex(of: nil), let page = pages[1 - lane] else { continue }
      mended += 1
      guard file.isWritable else { continue }
      try file.write(
        seal(page[...], row: row, lane: lane), at: Layout.offset(ofRow: row, lane: lane))
      try file.sync()
    }
    return mended
  }

  /// A full page continues in the first row of its last range.
  private func pages(of list: [Range<Int>]) -> [(row: Int, ranges: ArraySlice<Range<Int>>)] {
    stride(from: 0, through: list.count, by: Self.rangesPerPage).map { start in
      (
        start == 0 ? anchor ?? 0 : list[start - 1].lowerBound,
        list[start...].prefix(Self.rangesPerPage)
      )
    }
  }

  private func readList(from anchor: Int, lane: Int) throws -> [Range<Int>]? {
    guard var page = try readPage(row: anchor, lane: lane) else { return nil }
    var list = page
    var visited: Set = [anchor]
    while page.count == Self.rangesPerPage, let next = page.last?.lowerBound,
      visited.insert(next).inserted
    {
      page = try readPage(row: next, lane: lane) ?? []
      list += page
    }
    return list
  }

  private func readPage(row: Int, lane: Int) throws -> [Range<Int>]? {
    try file.openSector(.stamp, at: Layout.offset(ofRow: row, lane: lane), key: key)
      .map(Self.decodePage)
  }

  package static func decodePage(_ content: SecureBytes) throws -> [Range<Int>] {
    var fields = FieldReader(content)
    return try (0..<fields.integer(in: 0...rangesPerPage)).map { _ in
      let start = try fields.integer(in: 0...Layout.rowLimit - 1)
      return Range(start: start, count: try fields.integer(in: 1...Layout.rowLimit - start))
    }
  }

  private func seal(_ ranges: ArraySlice<Range<Int>>, row: Int, lane: Int) -> [UInt8] {
    file.sealSector(.stamp, at: Layout.offset(ofRow: row, lane: lane), key: key) { fields in
      fields.put(ranges.count)
      for range in ranges {
        fields.put(range.lowerBound)
        fields.put(range.count)
      }
    }
  }
}
