import CryptoLayer
import Platform

/// The sizes and places of format 1, in the words of docs/format.md.
package enum Layout {
  package static let formatVersion = 1
  package static let sectorSize = 4096

  package static let headerOffsets = [0, 15 * sectorSize]

  package static let keyTableOffset = 16 * sectorSize
  package static let cellCount = 131_072
  package static let cellSize = 128
  package static let recordSize = cellSize - SealedBox.overhead
  package static let recordPositions = 20
  package static let minimumCopies = 16

  package static let rowsOffset = keyTableOffset + cellCount * cellSize
  package static let laneSize = 4 << 20
  package static let rowSize = 2 * laneSize
  package static let rowLimit = 1 << 24
  /// A lane's sectors after its stamp.
  package static let slotSectors = laneSize / sectorSize - 1
  package static let slotSize = slotSectors * sectorSize
  /// The most rows that may be appended and not yet synced.
  package static let windowRows = 32

  package static let sealedChunkSize = 65536
  package static let chunkSize = sealedChunkSize - BulkCipher.tagSize

  package static func offset(ofRow row: Int, lane: Int = 0) -> Int {
    rowsOffset + row * rowSize + lane * laneSize
  }

  /// The bytes that a run of `length` takes once it is sealed.
  package static func sealedSize(ofRun length: Int) -> Int {
    length + length.dividedRoundingUp(by: chunkSize) * BulkCipher.tagSize
  }

  /// The longest run that fits in `sealedSize` bytes.
  static func runLength(fitting sealedSize: Int) -> Int {
    let (chunks, rest) = sealedSize.quotientAndRemainder(dividingBy: sealedChunkSize)
    return chunks * chunkSize + max(0, rest - BulkCipher.tagSize)
  }

  /// The sectors that hold any of `bytes`.
  package static func sectors(holding bytes: Range<Int>) -> Range<Int> {
    bytes.lowerBound / sectorSize..<bytes.upperBound.dividedRoundingUp(by: sectorSize)
  }
}

/// What a sealed box is. It is authenticated with the box, so none can pass for another.
package enum BoxType: UInt8 {
  case pinRecord = 1
  case pinKeystone, recoveryRecord, recoveryKeystone, root, stamp
}
