import Platform
import VaultStorage

/// A vault's tables. Every method must run inside `read` or `write`.
///
/// Unchecked: the volume's monitor guards `totalsChange`.
package final class Catalog: @unchecked Sendable {
  private static let schema = """
    CREATE TABLE items (
      parent INTEGER NOT NULL, name BLOB NOT NULL, id INTEGER NOT NULL UNIQUE,
      kind INTEGER NOT NULL, size INTEGER NOT NULL, mode INTEGER NOT NULL,
      modified INTEGER NOT NULL, modified_ns INTEGER NOT NULL, added INTEGER NOT NULL, target BLOB,
      PRIMARY KEY (parent, name)) WITHOUT ROWID;
    CREATE TABLE slices (
      start INTEGER PRIMARY KEY, item INTEGER NOT NULL, position INTEGER NOT NULL,
      length INTEGER NOT NULL, skip INTEGER NOT NULL, run_length INTEGER NOT NULL,
      key BLOB NOT NULL, UNIQUE (item, position));
    CREATE TABLE totals (items INTEGER NOT NULL, bytes INTEGER NOT NULL);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    CREATE TABLE log (time INTEGER PRIMARY KEY, event TEXT NOT NULL, detail TEXT NOT NULL);
    INSERT INTO totals VALUES (0, 0);
    """

  package let database: Database
  var totalsChange = (items: 0, bytes: 0)

  init(volume: Volume) throws { database = try Database(volume: volume) }

  package var volume: Volume { database.volume }

  func createTables() throws { try write { try database.runScript(Self.schema) } }

  package func read<Value>(_ body: () throws -> Value) throws -> Value { try database.read(body) }

  /// One transaction: durable if this returns, undone if it throws.
  @discardableResult
  package func write<Value>(mayUseHeadroom: Bool = false, _ body: () throws -> Value) throws
    -> Value
  {
    try database.write(mayUseHeadroom: mayUseHeadroom) {
      defer { totalsChange = (0, 0) }
      let value = try body()
      let (items, bytes) = totalsChange
      if items != 0 || bytes != 0 {
        try database.run(
          "UPDATE totals SET items = items + ?, bytes = bytes + ?", .integer(items), .integer(bytes)
        )
        if items > 0, try totals().items > Limits.itemCount { throw ItemError.tooMany }
      }
      return value
    }
  }

  /// The number of items, and the bytes of stored content.
  package func totals() throws -> (items: Int, bytes: Int) {
    try database.first("SELECT items, bytes FROM totals") { ($0.integer(0), $0.integer(1)) } ?? (
      0, 0
    )
  }
}
