import CryptoLayer
import Platform

/// A parent's hold on a metadata block: its key, and the place and tag of both copies.
package struct BlockPointer: Sendable {
  package static let size = 80

  /// The key, then for each copy its sector and its tag.
  package private(set) var bytes: [UInt8]

  package init(bytes: [UInt8]) { self.bytes = bytes }

  /// Stands for a block whose bytes are all alike, which takes no space.
  init(uniform byte: UInt8) { bytes = [byte] + [UInt8](repeating: 0, count: Self.size - 1) }

  /// Seals a block under a fresh key. The copies get different nonces, so they do not look alike.
  init(sealing block: [UInt8], into sectors: [Int], with writer: BlockWriter) throws {
    let key = DataKey.random()
    bytes = key.withBytes(Array.init)
    for (copy, sector) in sectors.enumerated() {
      bytes += sector.littleEndianBytes
      bytes += try writer.seal(block, key: key, copy: copy, sector: sector)
    }
  }

  /// Where the copies are. None for a uniform block, whose two places are equal.
  package var sectors: [Int] {
    let sectors = (0...1).map { copy in
      bytes.withUnsafeBytes {
        Int(littleEndian: $0.loadUnaligned(fromByteOffset: Self.start(of: copy), as: Int.self))
      }
    }
    return sectors[0] == sectors[1] ? [] : sectors
  }

  /// The block, from the first copy that is sound.
  func read(from lane: Lane, cipher: BulkCipher) throws -> [UInt8] {
    guard !sectors.isEmpty else { return [UInt8](repeating: bytes[0], count: Layout.sectorSize) }
    if let block = try? read(copy: 0, from: lane, cipher: cipher) { return block }
    return try read(copy: 1, from: lane, cipher: cipher)
  }

  func read(copy: Int, from lane: Lane, cipher: BulkCipher) throws -> [UInt8] {
    let sector = sectors[copy]
    guard (0..<Lane.sectorLimit).contains(sector) else { throw StorageError.metadataDamaged }
    var block = try lane.file.read(Layout.sectorSize, at: lane.offset(ofSector: sector))
    let isSound = bytes.withUnsafeBytes { pointer in
      block.withUnsafeMutableBytes { block in
        let tag = pointer.part(Range(start: Self.start(of: copy) + 8, count: BulkCipher.tagSize))
        return DataKey(bytes: pointer.part(0..<DataKey.size)).map {
          cipher.open(block.readOnly, tag: tag, into: block, key: $0, nonce: copy)
        }
      }
    }
    guard isSound == true else { throw StorageError.metadataDamaged }
    return block
  }

  private static func start(of copy: Int) -> Int { DataKey.size + copy * (8 + BulkCipher.tagSize) }
}

/// Seals metadata blocks, and joins neighbouring sectors into one write.
final class BlockWriter {
  private static let batchSectors = 256

  private let lane: Lane
  private let cipher: BulkCipher
  private let buffers: [PageBuffer]
  private var pending = [0..<0, 0..<0]

  init(lane: Lane, cipher: BulkCipher) throws {
    (self.lane, self.cipher) = (lane, cipher)
    buffers = try (0...1).map { _ in try PageBuffer(count: Self.batchSectors * Layout.sectorSize) }
  }

  /// Returns the tag.
  func seal(_ block: [UInt8], key: DataKey, copy: Int, sector: Int) throws -> [UInt8] {
    if sector != pending[copy].upperBound || pending[copy].count == Self.batchSectors
      || sector % Layout.slotSectors == 0
    {
      try flush(copy)
      pending[copy] = sector..<sector
    }
    let place = buffers[copy][Range(start: pending[copy].count * block.count, count: block.count)]
    pending[copy] = pending[copy].lowerBound..<sector + 1
    var tag = [UInt8](repeating: 0, count: BulkCipher.tagSize)
    block.withUnsafeBytes { block in
      tag.withUnsafeMutableBytes { cipher.seal(block, into: place, tag: $0, key: key, nonce: copy) }
    }
    return tag
  }

  func flush() throws { for copy in 0...1 { try flush(copy) } }

  private func flush(_ copy: Int) throws {
    guard !pending[copy].isEmpty else { return }
    let bytes = buffers[copy][0..<pending[copy].count * Layout.sectorSize]
    try lane.write(bytes.readOnly, atSector: pending[copy].lowerBound)
    pending[copy] = 0..<0
  }
}
