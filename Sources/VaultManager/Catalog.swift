import Platform
import VaultStorage

/// A vault's tables. Every method must run inside `read` or `write`.
///
/// Unchecked: the volume's monitor guards `totalsChange`, `shelves` and `index`.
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
    CREATE TABLE scraps (sector INTEGER PRIMARY KEY, count INTEGER NOT NULL);
    CREATE TABLE totals (items INTEGER NOT NULL, bytes INTEGER NOT NULL);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    CREATE TABLE log (time INTEGER PRIMARY KEY, event TEXT NOT NULL, detail TEXT NOT NULL);
    CREATE TABLE shelves (
      number INTEGER PRIMARY KEY, items INTEGER NOT NULL, examined INTEGER NOT NULL);
    CREATE TABLE details (
      item INTEGER PRIMARY KEY, type TEXT NOT NULL, category TEXT NOT NULL, taken INTEGER,
      dated INTEGER NOT NULL, studied INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX details_by_date ON details (dated);
    CREATE INDEX details_by_category_and_date ON details (category, dated);
    CREATE TRIGGER date_by_taken AFTER UPDATE OF taken ON details WHEN new.taken NOT NULL
      BEGIN UPDATE details SET dated = new.taken WHERE item = new.item; END;
    CREATE TRIGGER date_by_change AFTER UPDATE OF modified ON items
      BEGIN UPDATE details SET dated = new.modified WHERE item = new.id AND taken IS NULL; END;
    CREATE TABLE derived (
      item INTEGER NOT NULL, name TEXT NOT NULL, content NOT NULL, size INTEGER NOT NULL,
      PRIMARY KEY (item, name)) WITHOUT ROWID;
    CREATE TABLE digests (item INTEGER PRIMARY KEY, sha256 BLOB NOT NULL);
    CREATE INDEX details_by_category ON details (category, studied);
    CREATE TABLE tags (
      item INTEGER NOT NULL, caseless TEXT NOT NULL, name TEXT NOT NULL,
      PRIMARY KEY (item, caseless)) WITHOUT ROWID;
    CREATE INDEX tags_by_name ON tags (caseless);
    CREATE TABLE properties (
      item INTEGER NOT NULL, name TEXT NOT NULL, value NOT NULL,
      PRIMARY KEY (item, name)) WITHOUT ROWID;
    CREATE INDEX properties_by_name ON properties (name, value);
    CREATE TABLE attachments (
      note INTEGER NOT NULL, item INTEGER NOT NULL, PRIMARY KEY (note, item)) WITHOUT ROWID;
    CREATE INDEX attachments_by_item ON attachments (item);
    CREATE TABLE texts (
      id INTEGER PRIMARY KEY, item INTEGER NOT NULL, source TEXT NOT NULL, folded BLOB NOT NULL,
      UNIQUE (item, source));
    CREATE TABLE grams (
      shelf INTEGER NOT NULL, gram INTEGER NOT NULL, buckets BLOB NOT NULL,
      PRIMARY KEY (shelf, gram)) WITHOUT ROWID;
    INSERT INTO totals VALUES (0, 0);
    """

  package let database: Database
  var totalsChange = (items: 0, bytes: 0)

  let shelves: Shelves
  let index: SearchIndex

  init(volume: Volume) throws {
    database = try Database(volume: volume)
    (shelves, index) = (Shelves(database: database), SearchIndex(database: database))
  }

  package var volume: Volume { database.volume }

  func createTables() throws {
    // Free pages would show how large the catalog once was.
    try read { try database.runScript("PRAGMA auto_vacuum = FULL") }
    try write { try database.runScript(Self.schema) }
  }

  package func read<Value>(_ body: () throws -> Value) throws -> Value { try database.read(body) }

  /// One transaction: durable if this returns, undone if it throws.
  @discardableResult
  package func write<Value>(mayUseHeadroom: Bool = false, _ body: () throws -> Value) throws
    -> Value
  {
    try database.write(mayUseHeadroom: mayUseHeadroom) {
      defer {
        totalsChange = (0, 0)
        shelves.discardChanges()
        index.discardChanges()
      }
      let value = try body()
      try shelves.flush()
      try index.flush()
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
