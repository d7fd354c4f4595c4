import Platform
import VaultStorage

/// Reads a range of content from start to end, on one thread. Holes read as zeros.
package final class ContentStream {
  private let reader: ContentReader
  private var slices: ArraySlice<Slice>
  private var range: Range<Int>

  /// `slices` must be in order.
  package init(slices: [Slice], range: Range<Int>, reader: ContentReader) {
    (self.slices, self.range, self.reader) = (slices[...], range, reader)
  }

  /// Fills `buffer`. A smaller count means that the range ended.
  package func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    let wanted = range.prefix(buffer.count)
    func place(_ part: Range<Int>) -> UnsafeMutableRawBufferPointer {
      buffer.part(Range(start: part.lowerBound - wanted.lowerBound, count: part.count))
    }
    var filled = wanted.lowerBound
    while let slice = slices.first, slice.position < wanted.upperBound {
      if let part = slice.clamped(to: filled..<wanted.upperBound) {
        place(filled..<part.position).initializeMemory(as: UInt8.self, repeating: 0)
        try reader.read(part, into: place(part.extent))
        filled = part.extent.upperBound
      }
      if slice.extent.upperBound > wanted.upperBound { break }
      slices.removeFirst()
    }
    place(filled..<wanted.upperBound).initializeMemory(as: UInt8.self, repeating: 0)
    range = range.dropFirst(wanted.count)
    return wanted.count
  }
}

/// Compares stored content with content that is being added, byte for byte.
final class ContentComparer {
  private static let step = 16 * Layout.chunkSize

  let stagedReader: ContentReader
  private let storedReader: ContentReader
  private let buffers: [PageBuffer]
  private let job: Job

  init(lane: Lane, job: Job) throws {
    (stagedReader, storedReader) = (try ContentReader(lane: lane), try ContentReader(lane: lane))
    buffers = [try PageBuffer(count: Self.step), try PageBuffer(count: Self.step)]
    self.job = job
  }

  /// Damaged content equals nothing, so that adding the file again gives a sound copy.
  func isSame(_ slices: [Slice], size: Int, as read: ContentSource.Read) throws -> Bool {
    let stored = ContentStream(slices: slices, range: 0..<size, reader: storedReader)
    for offset in stride(from: 0, to: size, by: Self.step) {
      try job.check()
      guard let count = try? stored.read(into: buffers[0].bytes) else { return false }
      try read(buffers[1][0..<count], offset)
      guard buffers[0][0..<count].readOnly.hasSameBytes(as: buffers[1][0..<count].readOnly) else {
        return false
      }
    }
    return true
  }
}
