import CSQLite
import CryptoLayer
import Platform

/// The SQLite connection of one vault, whose commits are the volume's.
///
/// Unchecked: `read` and `write` hold the volume's monitor, and statements run only inside them.
package final class Database: @unchecked Sendable {
  private static let settings = """
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA page_size = \(Layout.sectorSize);
    PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; PRAGMA synchronous = OFF;
    PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF; PRAGMA cache_size = -16384;
    PRAGMA max_page_count = \(BlockTree.blockLimit - 1);
    """

  /// Hashing a statement's whole text would cost as much as running a short one.
  private struct Source: Hashable {
    let sql: String
    func hash(into hasher: inout Hasher) { hasher.combine(sql.utf8.count) }
  }

  /// A statement is taken out while it runs, so that a visitor of its rows may run the same text.
  private final class Slot { var idle: OpaquePointer? }

  package let volume: Volume
  private let vfs: PageVFS
  private var connection: OpaquePointer?
  private var statements: [Source: Slot] = [:]
  private var isClosed = false
  private var isPostponing = false
  private var endOpenTransaction: (() -> Void)?
  /// Changes with every `write` and `rollBack`, so that the postponing caller can notice them.
  package private(set) var version = 0

  /// Reads nothing until the first statement.
  package init(volume: Volume) throws {
    self.volume = volume
    vfs = try PageVFS(pages: volume.catalog)
  }

  deinit { disconnect() }

  /// Every later `read` or `write` throws `Closed`.
  package func close() {
    volume.monitor.withLock {
      endOpenTransaction.take()?()
      isClosed = true
      disconnect()
    }
  }

  package struct Closed: ExplainedError {
    package init() {}

    package var explanation: Explanation {
      Explanation(.locked, "the vault was locked", hint: "Unlock it and try again.")
    }
  }

  package func read<Value>(_ body: () throws -> Value) throws -> Value {
    try volume.monitor.withLock {
      guard !isClosed else { throw Closed() }
      if !isPostponing { endOpenTransaction.take()?() }
      return try body()
    }
  }

  /// Runs `body` as one transaction. It is durable if this returns, and undone if this throws.
  /// Inside another `write` it joins that transaction.
  @discardableResult
  package func write<Value>(mayUseHeadroom: Bool = false, _ body: () throws -> Value) throws
    -> Value
  {
    try read {
      if let connection, sqlite3_get_autocommit(connection) == 0 { return try body() }
      try volume.lane.file.checkWritable()
      do {
        try run("BEGIN")
        let value = try body()
        try commit(mayUseHeadroom: mayUseHeadroom)
        version += 1
        return value
      } catch {
        rollBack()
        throw error
      }
    }
  }

  /// As `read`, for the one caller that may leave a transaction open between calls.
  package func postponing<Value>(_ body: () throws -> Value) throws -> Value {
    try volume.monitor.withLock {
      let wasPostponing = isPostponing
      isPostponing = true
      defer { isPostponing = wasPostponing }
      return try read(body)
    }
  }

  /// Opens a transaction inside `postponing`. Before anyone else reads or writes, `end` is called,
  /// which must `commit` or `rollBack`.
  package func begin(end: @escaping () -> Void) throws {
    try run("BEGIN")
    endOpenTransaction = end
  }

  /// If this throws, the caller must `rollBack`.
  package func commit(mayUseHeadroom: Bool) throws {
    endOpenTransaction = nil
    try run("COMMIT")
    if volume.catalog.hasChanges { try volume.commit(mayUseHeadroom: mayUseHeadroom) }
  }

  package func rollBack() {
    // SQLite's cache may hold a commit that the volume refused.
    disconnect()
    volume.rollBack()
    (endOpenTransaction, version) = (nil, version + 1)
  }

  /// Runs several statements that take no arguments.
  package func runScript(_ sql: String) throws {
    try check(sqlite3_exec(connect(), sql, nil, nil, nil))
  }

  package func run(_ sql: String, _ arguments: SQLValue...) throws {
    try step(sql, arguments) { _ in true }
  }

  /// The rows that the last statement inserted, changed or deleted.
  package var changedRows: Int { Int(sqlite3_changes(connection)) }

  package func all<Value>(
    _ sql: String, _ arguments: SQLValue..., as convert: (Row) throws -> Value
  )
    throws -> [Value]
  {
    var values: [Value] = []
    try step(sql, arguments) {
      values.append(try convert($0))
      return true
    }
    return values
  }

  package func first<Value>(
    _ sql: String, _ arguments: SQLValue..., as convert: (Row) throws -> Value
  )
    throws -> Value?
  {
    var value: Value?
    try step(sql, arguments) {
      value = try convert($0)
      return false
    }
    return value
  }

  /// Gives each row to `visit`, until that returns false.
  package func step(_ sql: String, _ arguments: [SQLValue], _ visit: (Row) throws -> Bool) throws {
    let slot = slot(for: Source(sql: sql))
    var prepared = slot.idle.take()
    if prepared == nil { try check(sqlite3_prepare_v2(connect(), sql, -1, &prepared, nil)) }
    guard let statement = prepared else { return }
    defer {
      sqlite3_reset(statement)
      sqlite3_clear_bindings(statement)
      sqlite3_finalize(slot.idle)
      slot.idle = statement
    }
    for (index, argument) in arguments.enumerated() {
      try check(argument.bind(to: statement, at: Int32(index + 1)))
    }
    while true {
      let status = sqlite3_step(statement)
      guard status == SQLITE_ROW else {
        return try check(status == SQLITE_DONE ? SQLITE_OK : status)
      }
      guard try visit(Row(statement: statement)) else { return }
    }
  }

  private func slot(for source: Source) -> Slot {
    if let known = statements[source] { return known }
    let slot = Slot()
    statements[source] = slot
    return slot
  }

  private func connect() throws -> OpaquePointer? {
    if connection == nil {
      let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX
      do {
        try check(sqlite3_open_v2("catalog", &connection, flags, vfs.name.baseAddress))
        try runScript(Self.settings)
      } catch {
        disconnect()
        throw error
      }
    }
    return connection
  }

  private func disconnect() {
    for slot in statements.values { sqlite3_finalize(slot.idle.take()) }
    sqlite3_close_v2(connection.take())
  }

  private func check(_ status: Int32) throws {
    guard status != SQLITE_OK else { return }
    if let failure = vfs.failure.take() { throw failure }
    if [SQLITE_CORRUPT, SQLITE_NOTADB].contains(status) { throw StorageError.metadataDamaged }
    throw StorageError.catalog(String(cString: sqlite3_errmsg(connection)))
  }
}
