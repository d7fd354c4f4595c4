import LockPolicy
import Platform
import VaultStorage

/// What a vault's owner has chosen. It is kept inside the vault.
public struct Settings: Equatable, Sendable {
  /// Shown where files could land in the wrong vault. Empty for none.
  public var label = ""
  /// How long the agent keeps the vault open while nothing happens.
  public var timeout = IdleTimer.standardLimit
  /// Whether it remembers which files were opened lately. Turning it off forgets them.
  public var keepsRecents = true

  public init() {}

  package func check() throws {
    guard label.utf8.count <= Limits.labelLength else {
      throw StoreError.badSetting("A label has at most \(Limits.labelLength) bytes.")
    }
    try Self.check(timeout: timeout)
  }

  package static func check(timeout: Duration) throws {
    guard IdleTimer.limits.contains(timeout) else {
      throw StoreError.badSetting("A timeout lies between 1s and 24h.")
    }
  }
}

extension Vault {
  public func settings() throws -> Settings {
    try catalog.read {
      var settings = Settings()
      if case .text(let label) = try catalog.setting("label") { settings.label = label }
      if case .integer(let seconds) = try catalog.setting("timeout") {
        settings.timeout = .seconds(seconds)
      }
      settings.keepsRecents = try catalog.setting("recents") != .integer(0)
      return settings
    }
  }

  public func changeSettings(_ change: (inout Settings) throws -> Void) throws {
    try catalog.write {
      var settings = try settings()
      try change(&settings)
      try settings.check()
      try catalog.set("label", to: .text(settings.label))
      try catalog.set("timeout", to: .integer(settings.timeout.secondsRoundedUp))
      try catalog.set("recents", to: .integer(settings.keepsRecents ? 1 : 0))
      guard !settings.keepsRecents else { return }
      try catalog.database.run("DELETE FROM properties WHERE name = ?", .text(Property.opened.name))
    }
  }
}

extension Catalog {
  /// `.null` if it was never set.
  package func setting(_ name: String) throws -> SQLValue {
    try database.first("SELECT value FROM settings WHERE name = ?", .text(name)) { $0.value(0) }
      ?? .null
  }

  package func set(_ name: String, to value: SQLValue) throws {
    try database.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", .text(name), value)
  }
}
