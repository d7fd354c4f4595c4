import CryptoLayer
import Platform

/// An immutable stretch of content under a key of its own, sealed in chunks, within one slot.
package struct Run: Sendable {
  /// Where it starts, in bytes from the lane's sector 0.
  package let address: Int
  /// The length of its plaintext.
  package let length: Int
  package let key: DataKey

  package init(address: Int, length: Int, key: DataKey) {
    (self.address, self.length, self.key) = (address, length, key)
  }

  /// The chunks that hold any of the plaintext in `range`.
  static func chunks(holding range: Range<Int>) -> Range<Int> {
    range.lowerBound / Layout.chunkSize..<range.upperBound.dividedRoundingUp(by: Layout.chunkSize)
  }

  /// How far into a run the ciphertext of the plaintext at `offset` lies.
  package static func sealedOffset(of offset: Int) -> Int {
    offset + offset / Layout.chunkSize * BulkCipher.tagSize
  }

  func plaintext(ofChunk chunk: Int) -> Range<Int> {
    chunk * Layout.chunkSize..<min(length, (chunk + 1) * Layout.chunkSize)
  }

  /// The addresses of the sealed chunks that hold any of the plaintext in `range`.
  package func addresses(holding range: Range<Int>) -> Range<Int> {
    let chunks = Self.chunks(holding: range)
    let end = min(chunks.upperBound * Layout.sealedChunkSize, Layout.sealedSize(ofRun: length))
    return address + chunks.lowerBound * Layout.sealedChunkSize..<address + end
  }
}

/// A part of a run that is a part of an item's content. Content that no slice covers is zeros.
package struct Slice: Sendable {
  /// Where in the item it starts.
  package var position: Int
  package let run: Run
  /// Which of the run's plaintext it is.
  package let part: Range<Int>

  package init(position: Int, run: Run, part: Range<Int>) {
    (self.position, self.run, self.part) = (position, run, part)
  }

  /// Checks numbers that come from a catalog.
  package init(position: Int, length: Int, start: Int, skip: Int, runLength: Int, key: DataKey?)
    throws
  {
    guard let key, (1...Layout.slotSize).contains(runLength), (0..<runLength).contains(skip),
      (1...runLength - skip).contains(length), (0..<1 << 62).contains(position),
      (Run.sealedOffset(of: skip)..<Lane.sectorLimit * Layout.sectorSize).contains(start)
    else { throw MalformedRecord() }
    let run = Run(address: start - Run.sealedOffset(of: skip), length: runLength, key: key)
    guard run.address % Layout.slotSize + Layout.sealedSize(ofRun: runLength) <= Layout.slotSize
    else { throw MalformedRecord() }
    self.init(position: position, run: run, part: Range(start: skip, count: length))
  }

  /// The address of its first byte, which no other slice shares.
  package var start: Int { run.address + Run.sealedOffset(of: part.lowerBound) }
  /// Which of the item's content it is.
  package var extent: Range<Int> { Range(start: position, count: part.count) }
  package var sectors: Range<Int> { Layout.sectors(holding: run.addresses(holding: part)) }

  /// What lies of it in a range of the item's content.
  package func clamped(to range: Range<Int>) -> Slice? {
    let kept = extent.clamped(to: range)
    guard !kept.isEmpty else { return nil }
    let skip = part.lowerBound + kept.lowerBound - position
    return Slice(position: kept.lowerBound, run: run, part: Range(start: skip, count: kept.count))
  }
}
