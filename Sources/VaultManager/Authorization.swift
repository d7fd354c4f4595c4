import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// A vault together with the PIN that just opened it. Changes to a vault's keys start here.
public struct Authorization: Sendable {
  public let vault: Vault
  let locator: Locator
  let record: PINRecord

  var store: Store { vault.store }

  /// Replaces this PIN. No content is re-encrypted, and a duress PIN stays one.
  public func changePIN(to pin: PIN, allowWeak: Bool = false) throws {
    let new = try store.locator(forNew: pin, allowWeak: allowWeak)
    try withKeyring {
      try $0.addPIN(
        at: new, PINRecord(keystone: $0.keys.pinKeystone, burns: record.burns), besides: [])
      try $0.removePIN(at: locator, keeping: new)
    }
    vault.record(.pinChange, "changed")
  }

  /// Adds one more PIN. Nothing is logged: a second PIN without an entry would be a duress PIN.
  public func addPIN(_ pin: PIN, allowWeak: Bool = false) throws {
    try addPIN(pin, burns: [.random(), .random()], allowWeak: allowWeak)
  }

  /// Removes another PIN of this vault. The PIN of any other vault is simply wrong here.
  public func removePIN(_ pin: PIN) throws {
    let other = try store.lookUp(pin) { $0.keystone.masterKey == vault.volume.masterKey }
    guard other.locator != locator else { throw StoreError.samePIN }
    try withKeyring { try $0.removePIN(at: other.locator, keeping: locator) }
    vault.record(.pinChange, "removed")
  }

  /// Makes this the vault's only PIN.
  public func revokeOtherPINs() throws {
    try withKeyring { try $0.revokePINs(except: locator, burns: record.burns) }
    vault.record(.pinChange, "others revoked")
  }

  /// Replaces the recovery key. Blobs that were exported earlier still work with the old one.
  public func replaceRecoveryKey() throws -> RecoveryKey {
    let key = RecoveryKey.random()
    try withKeyring { try $0.replaceRecoveryKey(with: key, avoiding: Set(record.burnCells)) }
    vault.record(.recovery, "new key")
    return key
  }

  public func recoveryBlob(for key: RecoveryKey) throws -> RecoveryBlob {
    try check(key)
    vault.record(.export, "recovery blob")
    return RecoveryBlob(
      header: store.file.header.encoded, masterKey: vault.volume.masterKey, key: key)
  }

  /// Burns all of the vault's PINs, once `key` is known to bring it back, and closes it.
  public func travel(checking key: RecoveryKey) throws {
    try check(key)
    try withKeyring {
      try $0.restoreRecovery(of: key, entrance: nil)
      try $0.burnPINs(knowing: locator)
    }
    vault.close()
  }

  /// Destroys the vault for good. The keys die first; `job` covers the overwriting after that.
  public func wipe(job: Job = Job()) throws {
    try withKeyring { keyring in
      vault.close()
      try vault.lane.eraseRoots()
      try keyring.burnPINs(knowing: locator)
      try keyring.burnRecovery()
    }
    try vault.lane.wipe(job: job)
  }

  func addPIN(_ pin: PIN, burns: [Seed], allowWeak: Bool) throws {
    let new = try store.locator(forNew: pin, allowWeak: allowWeak)
    try withKeyring {
      try $0.addPIN(
        at: new, PINRecord(keystone: $0.keys.pinKeystone, burns: burns), besides: [locator])
    }
  }

  /// Runs a change of keys, unless this PIN has stopped working since it was typed.
  func withKeyring<Value>(_ body: (Keyring) throws -> Value) throws -> Value {
    try store.keyLock.withLock {
      try vault.catalog.read { try store.file.checkWritable() }
      guard try store.match(locator)?.keystone.masterKey == vault.volume.masterKey else {
        throw AttemptError.wrongPIN(lockout: .zero)
      }
      return try body(Keyring(vault))
    }
  }

  package func check(_ key: RecoveryKey) throws {
    guard try store.entrance(for: key)?.keystone.masterKey == vault.volume.masterKey else {
      throw StoreError.wrongRecoveryKey
    }
  }
}
