import CryptoLayer
import Platform

/// Reads and authenticates content. For one thread; it needs no lock on the vault.
package final class ContentReader {
  private let lane: Lane
  private let cipher = BulkCipher()
  private var ciphertext: PageBuffer
  private let chunk: PageBuffer
  private var loadedSectors = 0..<0
  private var plaintext: PageBuffer

  package init(lane: Lane) throws {
    self.lane = lane
    ciphertext = try PageBuffer(count: 2 * Layout.chunkSize)
    plaintext = try PageBuffer(count: 2 * Layout.chunkSize)
    chunk = try PageBuffer(count: Layout.chunkSize)
  }

  /// The slice's plaintext, valid until the next call.
  package func read(_ slice: Slice) throws -> UnsafeRawBufferPointer {
    let buffer = try Self.room(for: slice.part.count, in: &plaintext)
    try read(slice, into: buffer)
    return buffer.readOnly
  }

  package func read(_ slice: Slice, into buffer: UnsafeMutableRawBufferPointer) throws {
    let sectors = slice.sectors
    // Sectors from an earlier read may have been reused since.
    if sectors.clamped(to: loadedSectors) == sectors, open(slice, into: buffer) { return }
    do { try load(withReadAhead(sectors)) } catch { try load(sectors) }
    guard open(slice, into: buffer) else { throw StorageError.contentDamaged }
  }

  /// Buffers start small, since clearing huge pages costs more than reading a small file does.
  private static func room(for count: Int, in buffer: inout PageBuffer) throws
    -> UnsafeMutableRawBufferPointer
  {
    if count > buffer.bytes.count { buffer = try PageBuffer(count: Layout.laneSize) }
    return buffer[0..<count]
  }

  /// While reads follow each other, each fetches more, so packed files cost few disk requests.
  private func withReadAhead(_ sectors: Range<Int>) -> Range<Int> {
    let isSequential = (loadedSectors.lowerBound...loadedSectors.upperBound + 1).contains(
      sectors.lowerBound)
    let count = max(sectors.count, isSequential ? 4 * loadedSectors.count : 0)
    return Range(start: sectors.lowerBound, count: count).clamped(
      to: Lane.slot(holding: sectors.lowerBound))
  }

  private func load(_ sectors: Range<Int>) throws {
    loadedSectors = 0..<0
    let buffer = try Self.room(for: sectors.count * Layout.sectorSize, in: &ciphertext)
    try lane.file.read(into: buffer, at: lane.offset(ofSector: sectors.lowerBound))
    loadedSectors = sectors
  }

  private func open(_ slice: Slice, into buffer: UnsafeMutableRawBufferPointer) -> Bool {
    let runStart = slice.run.address - loadedSectors.lowerBound * Layout.sectorSize
    return Run.chunks(holding: slice.part).allSatisfy { index in
      let whole = slice.run.plaintext(ofChunk: index)
      let wanted = whole.clamped(to: slice.part)
      let target = buffer.part(
        Range(start: wanted.lowerBound - slice.part.lowerBound, count: wanted.count))
      let body = Range(start: runStart + index * Layout.sealedChunkSize, count: whole.count)
      let tag = ciphertext[Range(start: body.upperBound, count: BulkCipher.tagSize)]
      let output = wanted == whole ? target : chunk[0..<whole.count]
      guard
        cipher.open(
          ciphertext[body].readOnly, tag: tag.readOnly, into: output, key: slice.run.key,
          nonce: index)
      else { return false }
      if wanted != whole {
        let part = Range(start: wanted.lowerBound - whole.lowerBound, count: wanted.count)
        target.copyMemory(from: chunk[part].readOnly)
      }
      return true
    }
  }
}
