import VaultStorage

/// Hands out item IDs. An ID is a shelf's number and 52 random bits. Items that come together
/// share a shelf, so they share pages of the catalog and its indexes, and yet no ID counts anything.
final class Shelves {
  static let randomBits = 52
  private static let capacity = 8192

  private let database: Database
  /// The shelf that this transaction fills.
  private var open: (number: Int, room: Int)?
  private var changes: [Int: (items: Int, needsExamining: Bool)] = [:]

  init(database: Database) { self.database = database }

  static func number(of id: Int) -> Int { id >> randomBits }

  static func ids(on shelf: Int) -> ClosedRange<Int> {
    shelf << randomBits...(shelf << randomBits | (1 << randomBits - 1))
  }

  /// An ID on the lowest shelf that has room.
  func drawID() throws -> Int {
    if open?.room ?? 0 <= 0 {
      try flush()
      let query = """
        SELECT number, ?1 - items FROM shelves WHERE items < ?1
        UNION ALL SELECT next, ?1 FROM (SELECT 0 AS next UNION ALL SELECT number + 1 FROM shelves)
        WHERE next NOT IN (SELECT number FROM shelves) ORDER BY 1 LIMIT 1
        """
      open = try database.first(query, .integer(Self.capacity)) { ($0.integer(0), $0.integer(1)) }
    }
    return Int.random(in: Self.ids(on: open?.number ?? 0).clamped(to: 1...Int.max))
  }

  func count(_ id: Int, as change: Int) {
    changes[Self.number(of: id), default: (0, false)].items += change
    if change > 0 { open?.room -= change }
  }

  /// Notes that the shelf holds a file whose type is not known.
  func needsExamining(_ id: Int) {
    changes[Self.number(of: id), default: (0, false)].needsExamining = true
  }

  func flush() throws {
    for (number, change) in changes {
      try database.run(
        """
        INSERT INTO shelves VALUES (?1, ?2, ?3)
        ON CONFLICT DO UPDATE SET items = items + ?2, examined = min(examined, ?3)
        """, .integer(number), .integer(change.items), .integer(change.needsExamining ? 0 : 1))
      if change.items <= 0 {
        try database.run("DELETE FROM shelves WHERE number = ? AND items = 0", .integer(number))
      }
    }
    changes = [:]
  }

  func discardChanges() { (open, changes) = (nil, [:]) }
}
