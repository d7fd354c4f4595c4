import CryptoLayer
import Platform
import VaultStorage

extension Catalog {
  private static let rowsPerCommit = 20_000

  /// Fills this new catalog with all that `source` holds, with the content under new keys.
  func copy(from source: Catalog, job: Job) throws {
    try source.read {
      // Only these two say where anything is, so every other table is copied as it stands.
      let tables = try source.database.all(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('slices', 'scraps')"
      ) { $0.text(0) }
      for table in tables { try copyRows(of: table, from: source.database, job: job) }
      try write { try database.run("UPDATE totals SET bytes = 0") }
      try copyContent(from: source, job: job)
    }
  }

  private func copyRows(of table: String, from source: Database, job: Job) throws {
    let name = "\"" + table.split(separator: "\"").joined() + "\""
    var rows: [[SQLValue]] = []
    func commit() throws {
      guard let width = rows.first?.count else { return }
      try job.check()
      let sql =
        "INSERT INTO \(name) VALUES (\(repeatElement("?", count: width).joined(separator: ",")))"
      try write { for row in rows { try database.step(sql, row) { _ in true } } }
      rows = []
    }
    try write { try database.run("DELETE FROM \(name)") }
    try source.step("SELECT * FROM \(name)", []) { row in
      rows.append(row.values)
      if rows.count == Self.rowsPerCommit { try commit() }
      return true
    }
    try commit()
  }

  private func copyContent(from source: Catalog, job: Job) throws {
    let bytes = try source.totals().bytes
    job.expect(bytes)
    let reader = try ContentReader(lane: source.volume.lane)
    let writer = ContentWriter(volume: volume, expectedBytes: bytes, job: job)
    defer { writer.close() }
    let query =
      "SELECT \(Self.sliceColumns), item FROM slices WHERE start > ? ORDER BY start LIMIT ?"
    var last = -1
    while true {
      let batch = try source.database.all(query, .integer(last), .integer(Self.rowsPerCommit)) {
        (slice: try Slice(row: $0), item: $0.integer(6))
      }
      guard let end = batch.last else { return }
      last = end.slice.start
      let copies = try batch.map { slice, item in
        let stream = ContentStream(slices: [slice], range: slice.extent, reader: reader)
        do {
          return try writer.add(limit: slice.part.count, reading: stream.read)
        } catch StorageError.contentDamaged where item < 0 {
          // A derivative with a gap is made again when it is next wanted.
          return try writer.add(limit: 0, reading: stream.read)
        } catch StorageError.contentDamaged {
          throw StoreError.damagedItem(try source.item(id: item)?.path ?? .root)
        }
      }
      try writer.flush()
      try write {
        for ((original, item), copy) in zip(batch, copies) {
          try insert(copy.slices, of: item, at: original.position)
        }
      }
      writer.release()
    }
  }
}
