import Platform

extension Volume {
  /// The content that fits in the rows for which the disk has room. Nil if the disk does not say.
  package func roomToGrow() throws -> Int? {
    try lane.file.disk.availableBytes().map {
      $0 / Layout.rowSize * lane.sectorsPerRow * Layout.sectorSize
    }
  }

  /// Bytes that surely fit, in pieces of any size. It stops counting once they are plenty.
  package func sureRoom() throws -> Int {
    let (plenty, chunkSectors) = (1 << 30, Layout.sealedChunkSize / Layout.sectorSize)
    guard let growth = try roomToGrow() else { return plenty }
    let kept = setAside(pendingItems: 0) + Self.headroom(catalogPages: catalog.top.blockCount)
    var room = growth - kept * Layout.sectorSize
    var position = 0
    while room < plenty, let free = try allocator.nextFree(from: position) {
      room += free.count / chunkSectors * Layout.sealedChunkSize
      position = free.upperBound
    }
    return max(0, room)
  }
}

extension Lane {
  /// Overwrites stretches of sectors, each within one slot, with random bytes, and syncs.
  package func shred(_ stretches: [Range<Int>]) throws {
    let places = try stretches.filter { try owns(sector: $0.lowerBound) }.map {
      Range(start: offset(ofSector: $0.lowerBound), count: $0.count * Layout.sectorSize)
    }
    try file.overwrite(places.merged(), job: Job())
  }
}
