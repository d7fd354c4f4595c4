import CryptoLayer
import LockPolicy
import VaultStorage

/// The way from a PIN to its vault, as the key table has it.
package struct PINMatch: Sendable {
  package let locator: Locator
  package let record: PINRecord
  package let keystone: Keystone
  /// Whether the PIN's record has one version and enough copies.
  let isRecordSound: Bool

  /// Nil for a wrong PIN, and so for one whose keystone was burned or has a new key.
  init?(_ locator: Locator, in table: KeyTable) throws {
    let versions = try table.read(.pinRecord, at: locator).sorted { $0.copies > $1.copies }
    for version in versions {
      var fields = FieldReader(version.content)
      let record = try PINRecord(from: &fields)
      guard let keystone = try table.keystone(.pinKeystone, at: record.keystone) else { continue }
      (self.locator, self.record, self.keystone) = (locator, record, keystone)
      isRecordSound = versions.count == 1 && version.copies >= Layout.minimumCopies
      return
    }
    return nil
  }
}

extension KeyTable {
  /// Any version will do: during a move, the old root leads on to the new one.
  func keystone(_ type: BoxType, at locator: Locator) throws -> Keystone? {
    try read(type, at: locator).max { $0.copies < $1.copies }.map {
      try Keystone(decoding: $0.content)
    }
  }
}

extension RecoveryKey {
  var locator: Locator { Locator(derivedFrom: secret, for: .recoveryRecord) }
}
