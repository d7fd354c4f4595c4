import Platform

/// IDs with sort keys, packed so that a million of them take tens of megabytes.
struct SortedIDs {
  /// Longer keys are cut, and so tie.
  private static let keyLimit = 64

  private var keys: [UInt8] = []
  private var entries: [(id: Int, start: UInt32, count: UInt8)] = []

  var count: Int { entries.count }

  mutating func append(_ id: Int, key: [UInt8]) {
    entries.append((id, UInt32(keys.count), UInt8(min(key.count, Self.keyLimit))))
    keys += key.prefix(Self.keyLimit)
  }

  /// Visits, in order, each group with equal keys that reaches into `page`, with the part that does.
  mutating func forEachTie(
    in page: Range<Int>, reversed: Bool, _ visit: (_ ids: [Int], _ part: Range<Int>) throws -> Void
  ) throws {
    var entries = entries
    self.entries = []
    defer { self.entries = entries }
    try keys.withUnsafeBytes { keys in
      func key(_ entry: (id: Int, start: UInt32, count: UInt8)) -> UnsafeRawBufferPointer {
        keys.part(Range(start: Int(entry.start), count: Int(entry.count)))
      }
      entries.sort { key($0).lexicographicallyPrecedes(key($1)) }
      if reversed { entries.reverse() }
      var start = 0
      while start < min(entries.count, page.upperBound) {
        let tie = entries[start...].prefix { key($0).hasSameBytes(as: key(entries[start])) }
        let part = tie.indices.clamped(to: page)
        if !part.isEmpty {
          try visit(tie.map(\.id), Range(start: part.lowerBound - start, count: part.count))
        }
        start = tie.endIndex
      }
    }
  }
}
