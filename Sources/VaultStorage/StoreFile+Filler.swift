import CryptoLayer
import Platform

/// What one worker needs to seal and write a whole row.
final class RowScratch {
  let cipher = BulkCipher()
  let buffer: PageBuffer

  init() throws { buffer = try PageBuffer(count: Layout.rowSize) }
}

extension StoreFile {
  /// Writes a new store's header and key table, with the header itself left for `writeHeaders`.
  package func format() throws { try overwrite([0..<Layout.rowsOffset], job: Job()) }

  /// Writes each copy of the header that is not right, and returns how many there were.
  @discardableResult
  package func writeHeaders() throws -> Int {
    let encoded = header.encoded.exposed
    let wrong = Layout.headerOffsets.filter { (try? read(encoded.count, at: $0)) != encoded }
    for offset in wrong {
      try write(encoded + Random.bytes(Layout.sectorSize - encoded.count), at: offset)
      try sync()
    }
    return wrong.count
  }

  /// Overwrites the ranges with random bytes, and syncs.
  package func overwrite(_ ranges: some Sequence<Range<Int>>, job: Job) throws {
    let pool = WorkerPool(makeScratch: RowScratch.init)
    defer { pool.close() }
    for range in ranges {
      for offset in stride(from: range.lowerBound, to: range.upperBound, by: Layout.laneSize) {
        try job.check()
        try pool.submit { scratch in
          let bytes = scratch.buffer[0..<min(Layout.laneSize, range.upperBound - offset)]
          scratch.cipher.scramble(bytes)
          try self.write(bytes.readOnly, at: offset)
          job.advance(bytes.count)
        }
      }
    }
    try pool.drain()
    try sync()
  }

  /// Makes the zeroed sectors in `range` random, and leaves all others as they are.
  package func refillZeros(in range: Range<Int>) throws {
    // A disk's own sectors may be this small, and a write may tear between them.
    let unit = 512
    let scratch = try RowScratch()
    for offset in stride(from: range.lowerBound, to: range.upperBound, by: Layout.rowSize) {
      let bytes = scratch.buffer[0..<min(Layout.rowSize, range.upperBound - offset)]
      try read(into: bytes, at: offset)
      let zeros = stride(from: 0, to: bytes.count, by: unit).map { Range(start: $0, count: unit) }
        .filter { bytes.part($0).readOnly.uniformByte == 0 }
      for stretch in zeros.merged() {
        scratch.cipher.scramble(bytes.part(stretch))
        try write(bytes.part(stretch).readOnly, at: offset + stretch.lowerBound)
      }
    }
    try sync()
  }
}

extension Sequence<Range<Int>> {
  /// The same numbers as sorted ranges, of which no two touch.
  package func merged() -> [Range<Int>] {
    var merged: [Range<Int>] = []
    for range in sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
      if let last = merged.last, range.lowerBound <= last.upperBound {
        merged[merged.count - 1] = last.lowerBound..<Swift.max(last.upperBound, range.upperBound)
      } else {
        merged.append(range)
      }
    }
    return merged
  }
}
