import Platform
import VaultStorage

/// Changes to parts of a file. A slice always holds whole chunks of its run, so no chunk keeps
/// bytes that were overwritten or cut off.
extension Catalog {
  /// With those of the open transaction.
  func itemCount() throws -> Int { try totals().items + totalsChange.items }

  func update(_ id: Int, size: Int, attributes: Item.Attributes) throws {
    try database.run(
      "UPDATE items SET size = ?, mode = ?, modified = ?, modified_ns = ? WHERE id = ?",
      .integer(size),
      .integer(attributes.mode), .integer(attributes.modified.seconds),
      .integer(attributes.modified.nanoseconds), .integer(id))
  }

  func storedBytes(of id: Int) throws -> Int {
    try database.first("SELECT sum(length) FROM slices WHERE item = ?", .integer(id)) {
      $0.integer(0)
    } ?? 0
  }

  /// Undoes a transaction that `Database.begin` left open.
  func abandonTransaction() {
    // A write that fails drops what the catalog buffers beside the database.
    try? write { throw LiveTree.Stale() }
    database.rollBack()
  }

  /// Where the chunk starts that holds `position`. In a hole, that is the position itself.
  func chunkStart(of id: Int, at position: Int) throws -> Int {
    try slices(of: id, overlapping: position..<position + 1).first?.chunk(at: position).lowerBound
      ?? position
  }

  /// Sorted ranges of a file, each grown to take in the chunks that it touches. One also takes in
  /// a short run that ends where it starts, or each small append would cost a row and a sector.
  func widenedToChunks(_ ranges: [Range<Int>], of id: Int) throws -> [Range<Int>] {
    var widened: [Range<Int>] = []
    for range in ranges where range.upperBound > widened.last?.upperBound ?? 0 {
      var (low, high) = (range.lowerBound, range.upperBound)
      for slice in try slices(of: id, overlapping: max(0, low - 1)..<high) {
        let chunks = slice.extent.clamped(to: range)
        if !chunks.isEmpty {
          low = min(low, slice.chunk(at: chunks.lowerBound).lowerBound)
          high = max(high, slice.chunk(at: chunks.upperBound - 1).upperBound)
        } else if slice.run.length < Layout.chunkSize {
          low = slice.position
        }
      }
      widened.append(low..<high)
    }
    return widened.merged()
  }

  /// Makes holes of ranges that start and end between chunks. Chunks whose run lives on, and with
  /// it their key, are listed as scraps and stay in use. Returns whether there were any.
  func cut(_ ranges: [Range<Int>], from id: Int) throws -> Bool {
    var dropped: [Slice] = []
    for range in ranges {
      for slice in try slices(of: id, overlapping: range) {
        // Overwriting a chunk that a slice still needs would lose content.
        let ends = [range.lowerBound, range.upperBound].filter(slice.extent.contains)
        guard ends.allSatisfy({ slice.chunk(at: $0).lowerBound == $0 }) else {
          throw StorageError.catalog("a cut inside a chunk")
        }
        try remove(slice, of: id)
        let sides = [0..<range.lowerBound, range.upperBound..<Int.max]
        try insert(sides.compactMap(slice.clamped), of: id)
        dropped += [slice.clamped(to: range)].compactMap { $0 }
      }
    }
    let scraps = try dropped.filter { try holdsPart(of: $0.run) }.map(\.sectors)
    for sectors in scraps {
      try database.run(
        "INSERT INTO scraps VALUES (?, ?)", .integer(sectors.lowerBound), .integer(sectors.count))
      try volume.mark(sectors, used: true)
    }
    return !scraps.isEmpty
  }

  func scraps() throws -> [Range<Int>] {
    try database.all("SELECT sector, count FROM scraps") { row in
      let (sector, count) = (row.integer(0), row.integer(1))
      guard (0..<1 << 40).contains(sector), count > 0,
        count <= Layout.slotSectors - sector % Layout.slotSectors
      else { throw StorageError.metadataDamaged }
      return Range(start: sector, count: count)
    }
  }

  /// They must have been overwritten, durably.
  func free(scraps: [Range<Int>]) throws {
    for sectors in scraps {
      try database.run("DELETE FROM scraps WHERE sector = ?", .integer(sectors.lowerBound))
      if database.changedRows == 1 { try volume.mark(sectors, used: false) }
    }
  }

  private func holdsPart(of run: Run) throws -> Bool {
    try database.first(
      "SELECT 1 FROM slices WHERE start >= ? AND start < ? AND key = ?", .integer(run.address),
      .integer(run.address + Layout.sealedSize(ofRun: run.length)), .key(run.key)
    ) { _ in true } ?? false
  }
}

extension Slice {
  /// Which of the item's content the chunk at `position` holds.
  fileprivate func chunk(at position: Int) -> Range<Int> {
    let start = position - (position - self.position + part.lowerBound) % Layout.chunkSize
    return Range(start: start, count: Layout.chunkSize).clamped(to: extent)
  }
}

extension Vault {
  /// Overwrites and frees the chunks that fell out of use. They stay listed until that is durable.
  func shredScraps() throws {
    let scraps = try catalog.read { try catalog.scraps() }
    guard !scraps.isEmpty else { return }
    try lane.shred(scraps)
    try catalog.write(mayUseHeadroom: true) { try catalog.free(scraps: scraps) }
  }
}
