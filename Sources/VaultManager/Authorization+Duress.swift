import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// What a duress PIN does to the vault that it is armed against.
public enum DuressEffect: Sendable {
  /// Its PINs stop working. The recovery key brings it back.
  case burnsPINs
  /// So does its recovery key, unless a recovery blob comes with it.
  case permanent
}

extension Authorization {
  /// Adds to `decoy` a PIN that burns this vault's PINs whenever it is used. Nothing is logged.
  ///
  /// `otherPINs` are the PINs of both vaults, from which no typing slip may lead to the new one.
  public func armDuressPIN(
    _ pin: PIN, opening decoy: Authorization, effect: DuressEffect = .burnsPINs,
    unlike otherPINs: [PIN], allowWeak: Bool = false
  ) throws {
    guard decoy.vault !== vault else { throw StoreError.sameVault }
    guard !otherPINs.contains(where: pin.isOneSlip) else { throw StoreError.duressPINTooClose }
    let keys = try withKeyring { $0.keys }
    let burns = [
      keys.pinKeystone.seed, effect == .permanent ? keys.recoveryKeystone.seed : .random(),
    ]
    try decoy.addPIN(pin, burns: burns, allowWeak: allowWeak)
  }

  /// What this PIN would do to this vault, or nil for nothing. Asking burns nothing.
  public func duressEffect(of pin: PIN) throws -> DuressEffect? {
    effect(of: try store.lookUp(pin))
  }

  /// Turns a duress PIN into an ordinary PIN of the vault that it opens.
  public func disarmDuressPIN(_ pin: PIN) throws {
    let match = try store.lookUp(pin)
    guard effect(of: match) != nil else { throw StoreError.notArmed }
    try withKeyring { _ in
      try Keyring(store.vault(at: match.keystone))
        .addPIN(at: match.locator, PINRecord(keystone: match.record.keystone), besides: [])
    }
  }

  /// Moves the vault into a new pair, beside a new empty twin that `pin` opens, and returns the
  /// twin's recovery key. The vault keeps its PINs, recovery key and blobs. It is closed after.
  public func createDecoy(pin: PIN, allowWeak: Bool = false, job: Job = Job()) throws -> RecoveryKey
  {
    try store.file.checkRoom(for: Store.bytesForCopy(of: vault, single: false))
    let decoyLocator = try store.locator(forNew: pin, allowWeak: allowWeak)
    return try withKeyring { old in
      let (moved, twin) = try store.inNewPair(single: false) { lane in
        let volume = try Volume(new: lane, masterKey: vault.volume.masterKey, keys: old.keys)
        return (
          try store.makeVault(on: volume, copying: vault, job: job),
          try store.draftVault(in: lane.twin)
        )
      }
      vault.close()
      defer { moved.close() }
      try moved.volume.publish(replacing: vault.volume)
      let keyring = Keyring(moved)
      try keyring.heal(.pinKeystone, at: old.keys.pinKeystone, avoiding: Set(record.burnCells))
      try keyring.heal(
        .recoveryKeystone, at: old.keys.recoveryKeystone, avoiding: Set(record.burnCells))
      try keyring.finishMove(job: job)
      return try twin.publish(pins: [decoyLocator])
    }
  }

  private func effect(of match: PINMatch) -> DuressEffect? {
    let keys = Keyring(vault).keys
    guard match.record.burns[0] == keys.pinKeystone.seed else { return nil }
    return match.record.burns[1] == keys.recoveryKeystone.seed ? .permanent : .burnsPINs
  }
}
