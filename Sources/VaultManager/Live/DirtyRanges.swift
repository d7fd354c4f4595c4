import Platform

/// What was written to a file and is not sealed yet. It lives in memory only.
struct DirtyRanges: Sendable {
  private struct Piece {
    let extent: Range<Int>
    let write: WrittenBytes
    /// Where in the file the whole write started.
    let origin: Int

    var position: Int { extent.lowerBound }

    func clamped(to range: Range<Int>) -> Piece? {
      extent.overlaps(range)
        ? Piece(extent: extent.clamped(to: range), write: write, origin: origin) : nil
    }

    func copy(to buffer: UnsafeMutableRawBufferPointer) {
      withExtendedLifetime(write) {
        buffer.copyMemory(
          from: write.bytes.part(Range(start: position - origin, count: extent.count)))
      }
    }
  }

  /// In order, and no two overlap.
  private var pieces: [Piece] = []
  /// The most memory that the pieces can hold.
  private(set) var weight = 0

  var isEmpty: Bool { pieces.isEmpty }
  var start: Int? { pieces.first?.position }
  var ranges: [Range<Int>] { pieces.map { $0.extent }.merged() }

  mutating func write(_ write: WrittenBytes, at position: Int) {
    let piece = Piece(
      extent: Range(start: position, count: write.bytes.count), write: write, origin: position)
    replace(piece.extent, with: piece)
    weight += write.weight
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
    for part in parts { part.copy(to: place(part.extent)) }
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
