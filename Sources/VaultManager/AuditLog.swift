import Platform
import VaultStorage

/// One line of a vault's own audit log.
public struct LogEntry: Equatable, Sendable {
  public enum Event: String, Sendable {
    case unlock, lock, export
    case pinChange = "pin-change"
    case recovery
    case wrongPINs = "wrong-pins"
  }

  public let time: Timestamp
  public let event: Event
  public let detail: String
}

extension Vault {
  private static let nanosecondsPerSecond = 1_000_000_000

  /// The log, oldest entry first.
  public func log() throws -> [LogEntry] {
    try catalog.read {
      try catalog.database.all("SELECT time, event, detail FROM log ORDER BY time") { row in
        let time = Timestamp(seconds: row.integer(0) / Self.nanosecondsPerSecond)
        return LogEntry.Event(rawValue: row.text(1)).map {
          LogEntry(time: time, event: $0, detail: row.text(2))
        }
      }.compactMap { $0 }
    }
  }

  /// Adds an entry if it can: a full or read-only disk must not keep anyone from their files.
  package func record(_ event: LogEntry.Event, _ detail: String = "") {
    // Whole seconds, then a count within the second: finer times would show how long each step took.
    let now = Timestamp.now.seconds &* Self.nanosecondsPerSecond
    try? catalog.write(mayUseHeadroom: true) {
      try catalog.database.run(
        "INSERT INTO log SELECT max(?, coalesce(max(time) + 1, 0)), ?, ? FROM log", .integer(now),
        .text(event.rawValue), .text(detail))
      try catalog.database.run(
        "DELETE FROM log WHERE time <= (SELECT time FROM log ORDER BY time DESC LIMIT 1 OFFSET ?)",
        .integer(Limits.logLength))
    }
  }

  /// Names no item, or the log would keep the names of files that were removed.
  package func recordExport(of paths: [VaultPath]) {
    record(.export, paths.contains(.root) ? "everything" : paths.count.counting("path"))
  }
}
