import Platform

/// What was written to a file and is not sealed yet. It lives in memory only.
struct DirtyRanges: Sendable {
  private struct Piece {
    let position: Int
    let bytes: ArraySlice<UInt8>

    var extent: Range<Int> { Range(start: position, count: bytes.count) }

    func clamped(to range: Range<Int>) -> Piece? {
      let kept = extent.clamped(to: range)
      guard !kept.isEmpty else { return nil }
      let bytes = bytes.dropFirst(kept.lowerBound - position).prefix(kept.count)
      return Piece(position: kept.lowerBound, bytes: bytes)
    }
  }

  /// About what a piece takes beside its bytes.
  private static let overhead = 128

  /// In order, and no two overlap.
  private var pieces: [Piece] = []
  /// The most memory that the pieces can hold.
  private(set) var weight = 0

  var isEmpty: Bool { pieces.isEmpty }
  var start: Int? { pieces.first?.position }
  var ranges: [Range<Int>] { pieces.map(\.extent).merged() }

  mutating func write(_ bytes: UnsafeRawBufferPointer, at position: Int) {
    let piece = Piece(position: position, bytes: Array(bytes)[...])
    replace(piece.extent, with: piece)
    weight += bytes.count + Self.overhead
  }

  mutating func truncate(to size: Int) { replace(size..<Int.max, with: nil) }

  func overlaps(_ range: Range<Int>) -> Bool { !indices(overlapping: range).isEmpty }

  /// Fills `buffer` with the content at `position`. `readStored` is asked, at most once, for a
  /// range that takes in all that was not written.
  func read(
    into buffer: UnsafeMutableRawBufferPointer, at position: Int,
    over readStored: (Range<Int>, UnsafeMutableRawBufferPointer) throws -> Void
  ) rethrows {
    func place(_ part: Range<Int>) -> UnsafeMutableRawBufferPointer {
      buffer.part(Range(start: part.lowerBound - position, count: part.count))
    }
    let wanted = Range(start: position, count: buffer.count)
    let parts = pieces[indices(overlapping: wanted)].compactMap { $0.clamped(to: wanted) }
    var (low, high) = (wanted.lowerBound, wanted.upperBound)
    for part in parts where part.position == low { low = part.extent.upperBound }
    for part in parts.reversed() where part.extent.upperBound == high { high = part.position }
    if low < high { try readStored(low..<high, place(low..<high)) }
    for part in parts { part.bytes.withUnsafeBytes(place(part.extent).copyMemory) }
  }

  private mutating func replace(_ range: Range<Int>, with piece: Piece?) {
    let covered = indices(overlapping: range)
    let head = pieces[covered].first?.clamped(to: 0..<range.lowerBound)
    let tail = pieces[covered].last?.clamped(to: range.upperBound..<Int.max)
    pieces.replaceSubrange(covered, with: [head, piece, tail].compactMap { $0 })
  }

  private func indices(overlapping range: Range<Int>) -> Range<Int> {
    let first = pieces.partitionPoint { $0.extent.upperBound > range.lowerBound }
    return first..<max(first, pieces.partitionPoint { $0.position >= range.upperBound })
  }
}

extension Array {
  /// The first index from which on `isPast` holds.
  func partitionPoint(where isPast: (Element) -> Bool) -> Int {
    var (low, high) = (0, count)
    while low < high {
      let middle = (low + high) / 2
      if isPast(self[middle]) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
