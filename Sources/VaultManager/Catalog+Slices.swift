import Platform
import VaultStorage

extension Catalog {
  static let sliceColumns = "position, length, start, skip, run_length, key"
  private static let select = "SELECT \(sliceColumns) FROM slices"
  private static let rangeQuery = """
    \(select) WHERE item = ?1 AND position < ?3
    AND position >= coalesce((SELECT max(position) FROM slices WHERE item = ?1 AND position <= ?2), 0)
    AND position + length > ?2 ORDER BY position LIMIT ?4
    """
  private static let previousQuery = "\(select) WHERE start < ? ORDER BY start DESC LIMIT 1"
  private static let nextQuery = "\(select) WHERE start > ? ORDER BY start LIMIT 1"

  /// The slices that hold any of a range of an item's content, in order.
  package func slices(
    of item: Int, overlapping range: Range<Int> = 0..<Limits.itemSize, limit: Int = .max
  )
    throws -> [Slice]
  {
    try database.all(
      Self.rangeQuery, .integer(item), .integer(range.lowerBound), .integer(range.upperBound),
      .integer(limit), as: Slice.init)
  }

  /// Records slices of an item, `offset` bytes further on than they say, and marks their sectors as used.
  package func insert(_ slices: [Slice], of item: Int, at offset: Int = 0) throws {
    for slice in slices {
      try database.run(
        "INSERT INTO slices VALUES (?, ?, ?, ?, ?, ?, ?)", .integer(slice.start), .integer(item),
        .integer(offset + slice.position), .integer(slice.part.count),
        .integer(slice.part.lowerBound),
        .integer(slice.run.length), .key(slice.run.key))
      try volume.mark(slice.sectors, used: true)
      // A negative ID owns a derivative, which is not the user's content.
      if item >= 0 { totalsChange.bytes += slice.part.count }
    }
  }

  /// Deletes a slice, and frees those of its sectors that its neighbours do not share.
  @discardableResult
  package func remove(_ slice: Slice, of item: Int) throws -> Range<Int> {
    try database.run("DELETE FROM slices WHERE start = ?", .integer(slice.start))
    if item >= 0 { totalsChange.bytes -= slice.part.count }
    let previous = try database.first(Self.previousQuery, .integer(slice.start), as: Slice.init)
    let next = try database.first(Self.nextQuery, .integer(slice.start), as: Slice.init)
    let first = max(slice.sectors.lowerBound, previous?.sectors.upperBound ?? 0)
    let freed = first..<max(first, min(slice.sectors.upperBound, next?.sectors.lowerBound ?? .max))
    try volume.mark(freed, used: false)
    return freed
  }

  func removeSlices(of item: Int, budget: inout Int) throws {
    for slice in try slices(of: item, limit: budget) {
      try remove(slice, of: item)
      budget -= 1
    }
  }

  /// Whether the catalog still has all of this slice, which a reader must ask before it cries damage.
  func stillHolds(_ slice: Slice, of item: Int) throws -> Bool {
    try slices(of: item, overlapping: slice.extent).contains {
      $0.run.key == slice.run.key && slice.part.clamped(to: $0.part) == slice.part
    }
  }
}

extension Slice {
  /// Reads `Catalog.sliceColumns`.
  init(row: Row) throws {
    try self.init(
      position: row.integer(0), length: row.integer(1), start: row.integer(2),
      skip: row.integer(3), runLength: row.integer(4), key: row.key(5))
  }
}
