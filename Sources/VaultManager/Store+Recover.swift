import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// A vault that a recovery key has opened, and that now needs a PIN.
public struct Recovery: Sendable {
  public let vault: Vault
  let key: RecoveryKey
  /// The keystone that the key led to. Nil if a blob did the leading.
  let entrance: Locator?

  /// Why this machine cannot try PINs on the store as it is. `finish` then needs a new binding.
  public var deviceProblem: DeviceError? {
    do { _ = try vault.store.info.device.record()?.secret() } catch { return error as? DeviceError }
    return nil
  }

  /// Makes `pin` the vault's only PIN.
  ///
  /// With `binding`, first replaces this machine's device record. No PIN of any vault that was
  /// set under the old one works after that.
  public func finish(pin: PIN, allowWeak: Bool = false, rebindingTo binding: Binding? = nil) throws
  {
    let store = vault.store
    try pin.checkFit(portable: store.info.isPortable, allowWeak: allowWeak)
    try store.file.checkWritable()
    // Before the old record goes: a refusal after that would leave no PIN at all.
    try store.info.device.gate.checkOpen()
    if let binding, !store.info.isPortable { try store.info.device.install(binding) }
    let locator = try store.locator(forNew: pin, allowWeak: allowWeak, mayBelongTo: vault)
    try store.keyLock.withLock {
      if entrance == nil {
        // Only zeros are refilled: the records of other vaults may have survived.
        try store.file.refillZeros(in: 0..<Layout.rowsOffset)
        try store.file.writeHeaders()
      }
      let keyring = Keyring(vault)
      try keyring.restoreRecovery(of: key, entrance: entrance)
      try keyring.revokePINs(except: locator, burns: [.random(), .random()])
      try keyring.finishMove(job: Job())
    }
    vault.record(.pinChange, "set by recovery key")
  }
}

extension Store {
  /// Opens a store whose own headers may be gone, with the header that a blob holds.
  public convenience init(
    rescuing path: FilePath, blob: RecoveryBlob, key: RecoveryKey,
    environment: StoreEnvironment = StoreEnvironment()
  ) throws {
    let saved = try Header(decoding: blob.open(with: key).header)
    try self.init(at: path, readOnly: false, environment: environment) {
      (try? Header(readingFrom: $0, name: path.description)) ?? saved
    }
  }

  /// Finds the vault of a recovery key. With a blob, that needs no key table.
  public func beginRecovery(key: RecoveryKey, blob: RecoveryBlob? = nil, job: Job = Job()) throws
    -> Recovery
  {
    guard let blob else {
      guard let (locator, keystone) = try entrance(for: key) else {
        throw StoreError.wrongRecoveryKey
      }
      return Recovery(vault: try vault(at: keystone), key: key, entrance: locator)
    }
    let (header, masterKey) = try blob.open(with: key)
    guard header == file.header.encoded else { throw StoreError.blobOfOtherStore }
    guard let home = try area.findHome(of: masterKey, job: job) else {
      throw StoreError.blobFindsNothing
    }
    // Only now is it sure that this file is the store, and so may be written to.
    area.repairTail()
    return Recovery(
      vault: try vault(at: Keystone(masterKey: masterKey, home: home)), key: key, entrance: nil)
  }

  func entrance(for key: RecoveryKey) throws -> (locator: Locator, keystone: Keystone)? {
    try keyLock.withLock {
      for version in try table.read(.recoveryRecord, at: key.locator) {
        var fields = FieldReader(version.content)
        let locator = try Locator(from: &fields)
        if let keystone = try table.keystone(.recoveryKeystone, at: locator) {
          return (locator, keystone)
        }
      }
      return nil
    }
  }
}
