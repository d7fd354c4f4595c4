import CryptoLayer
import Platform

/// One vault's sectors. They are numbered through its lane of every row of the store, whoever
/// owns the row, without the stamps. One lane of one row is a *slot*.
package struct Lane: Sendable {
  static let sectorLimit = Layout.rowLimit * 2 * Layout.slotSectors

  package let area: RowArea
  package let pair: Pair
  package let home: Home

  package var file: StoreFile { area.file }
  package var seat: Seat { Seat(home: home, pairKey: pair.key) }
  package var isSingle: Bool { home.side == .both }
  /// The lane beside this one, for the moment at which twins are made.
  package var twin: Lane {
    Lane(area: area, pair: pair, home: Home(anchor: home.anchor, side: home.side.opposite))
  }

  var slotsPerRow: Int { isSingle ? 2 : 1 }
  package var sectorsPerRow: Int { slotsPerRow * Layout.slotSectors }

  /// The sectors of the pair's listed rows.
  package var listedSectors: [Range<Int>] {
    pair.rows.map { $0.lowerBound * sectorsPerRow..<$0.upperBound * sectorsPerRow }
  }

  var rootSectors: [Int] {
    [home.anchor * sectorsPerRow, home.anchor * sectorsPerRow + Layout.slotSectors - 1]
  }

  /// The sectors of the slot that holds `sector`.
  static func slot(holding sector: Int) -> Range<Int> {
    Range(start: sector - sector % Layout.slotSectors, count: Layout.slotSectors)
  }

  package func offset(ofSector sector: Int) -> Int {
    let (slot, index) = sector.quotientAndRemainder(dividingBy: Layout.slotSectors)
    let lane = isSingle ? slot % 2 : home.side.rawValue
    return Layout.offset(ofRow: slot / slotsPerRow, lane: lane) + (1 + index) * Layout.sectorSize
  }

  func owns(sector: Int) throws -> Bool { try pair.owns(sector / sectorsPerRow) }

  /// Writes within one slot, after checking that its row is still this pair's.
  func write(_ bytes: UnsafeRawBufferPointer, atSector sector: Int) throws {
    precondition(
      bytes.count <= (Self.slot(holding: sector).upperBound - sector) * Layout.sectorSize)
    guard try owns(sector: sector) else { throw StorageError.rowNotOwned }
    try file.write(bytes, at: offset(ofSector: sector))
  }

  /// Appends rows, after making sure that the disk has room for them all.
  package func grow(byRows count: Int, job: Job) throws {
    guard count <= Layout.rowLimit else { throw StorageError.tooLarge }
    try file.checkRoom(for: count * Layout.rowSize)
    job.expect(count * Layout.rowSize)
    try area.growth.append(count, to: pair, job: job)
  }

  /// Destroys the vault in this lane at once: nothing else leads to its blocks.
  package func eraseRoots() throws {
    for sector in rootSectors where try owns(sector: sector) {
      try Random.bytes(Layout.sectorSize).withUnsafeBytes { try write($0, atSector: sector) }
    }
    try file.sync()
  }

  /// Overwrites every sector of the lane, and nothing that the pair shares.
  package func wipe(job: Job) throws {
    let slots = try listedSectors.flatMap {
      stride(from: $0.lowerBound, to: $0.upperBound, by: Layout.slotSectors)
    }.filter(owns)
    job.expect(slots.count * Layout.slotSize)
    try file.overwrite(
      slots.lazy.map { Range(start: offset(ofSector: $0), count: Layout.slotSize) }, job: job)
  }
}
