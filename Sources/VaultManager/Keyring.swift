import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// Writes one vault's records in the key table, in an order that a crash cannot break.
/// Callers hold the store's `keyLock`.
struct Keyring {
  private let vault: Vault
  private let table: KeyTable

  init(_ vault: Vault) { (self.vault, table) = (vault, vault.store.table) }

  var keys: VaultKeys { root.keys }
  private var root: Root { vault.volume.monitor.withLock { vault.volume.root } }

  private var keystone: SecureBytes {
    Keystone(masterKey: vault.volume.masterKey, home: vault.lane.home).encoded
  }

  /// Writes all records of a new vault. Its PINs come last, so no PIN opens half a vault.
  func install(recoveryKey: RecoveryKey, pins: [Locator]) throws {
    try table.write(
      table.draft(.pinKeystone, keystone, at: keys.pinKeystone, avoiding: []),
      table.draft(.recoveryKeystone, keystone, at: keys.recoveryKeystone, avoiding: []),
      recoveryRecord(of: recoveryKey, leadingTo: keys.recoveryKeystone))
    for (index, pin) in pins.enumerated() {
      try addPIN(at: pin, PINRecord(keystone: keys.pinKeystone), besides: Array(pins[..<index]))
    }
  }

  /// Writes a PIN's record, and erases the vault's own copies that lie in its burn cells: an
  /// intact one would show that this PIN was never used. `others` are the PINs known now.
  func addPIN(at locator: Locator, _ record: PINRecord, besides others: [Locator]) throws {
    let burnCells = Set(record.burnCells)
    let keys = keys
    let own =
      [keys.pinKeystone.seed, keys.recoveryKeystone.seed, keys.recoveryRecord] + others.map(\.seed)
    try table.erase(own.flatMap { $0.cells() }.filter(burnCells.contains))
    try table.write(table.draft(.pinRecord, record.encoded, at: locator, avoiding: burnCells))
  }

  /// Erases a PIN's record, but not where `kept` may have a copy.
  func removePIN(at locator: Locator, keeping kept: Locator) throws {
    try table.erase(Set(locator.seed.cells()).subtracting(kept.seed.cells()).sorted())
  }

  /// Gives the PIN keystone a new key, which revokes every PIN but the one at `locator`.
  func revokePINs(except locator: Locator, burns: [Seed]) throws {
    let next = Locator(seed: keys.pinKeystone.seed, key: .random())
    let replacement = VaultKeys.Replacement(
      locator: locator, record: PINRecord(keystone: next, burns: burns))
    try changeRoot { $0.keys.replacement = replacement }
    try finish(replacement)
  }

  /// Gives the recovery keystone a new key that only `key` leads to. Until the root has it, the
  /// next unlock puts the old one back, because nobody has seen the new recovery key yet.
  func replaceRecoveryKey(with key: RecoveryKey, avoiding avoided: Set<Int>) throws {
    let old = keys
    let next = Locator(seed: old.recoveryKeystone.seed, key: .random())
    try replaceInHalves(table.draft(.recoveryKeystone, keystone, at: next, avoiding: avoided)) {
      try table.write(recoveryRecord(of: key, leadingTo: next, avoiding: avoided))
    }
    try changeRoot { ($0.keys.recoveryKeystone, $0.keys.recoveryRecord) = (next, key.locator.seed) }
    try table.erase(Set(old.recoveryRecord.cells()).subtracting(key.locator.seed.cells()).sorted())
  }

  /// Rewrites the way in by recovery key. `entrance` is the keystone that the key led to, if any.
  func restoreRecovery(of key: RecoveryKey, entrance: Locator?) throws {
    if let entrance, entrance != keys.recoveryKeystone {
      try changeRoot {
        ($0.keys.recoveryKeystone, $0.keys.recoveryRecord) = (entrance, key.locator.seed)
      }
    }
    try heal(.recoveryKeystone, at: keys.recoveryKeystone, avoiding: [])
    // An old key that came with an old blob stays revoked.
    if key.locator.seed == keys.recoveryRecord {
      try table.write(recoveryRecord(of: key, leadingTo: keys.recoveryKeystone))
    }
  }

  /// After a PIN opened the vault: finishes what a crash cut short, and heals records that have
  /// too few copies. Returns the PIN's record as it is now.
  func maintain(after match: PINMatch) throws -> PINRecord {
    var record = match.record
    let avoided = Set(record.burnCells)
    if let replacement = keys.replacement {
      try finish(replacement)
      if replacement.locator == match.locator { record = replacement.record }
    } else if !match.isRecordSound {
      try table.write(table.draft(.pinRecord, record.encoded, at: match.locator, avoiding: avoided))
    }
    try heal(.pinKeystone, at: keys.pinKeystone, avoiding: avoided)
    try heal(.recoveryKeystone, at: keys.recoveryKeystone, avoiding: avoided)
    try finishMove(job: Job())
    return record
  }

  /// Wipes the lane that the vault has left. Both keystones must name the new one by now.
  func finishMove(job: Job) throws {
    guard let seat = root.abandoned else { return }
    let lane = try vault.store.area.lane(at: seat)
    try lane.eraseRoots()
    // With its roots gone the old lane is noise, so stopping its overwriting loses nothing.
    do { try lane.wipe(job: job) } catch is Job.Cancelled {}
    try changeRoot { $0.abandoned = nil }
  }

  /// Erases the PIN keystone, after which no PIN leads anywhere, and the one record that is known.
  func burnPINs(knowing locator: Locator) throws {
    try table.erase(keys.pinKeystone.seed.cells() + locator.seed.cells())
  }

  func burnRecovery() throws {
    try table.erase(keys.recoveryKeystone.seed.cells() + keys.recoveryRecord.cells())
  }

  /// Rewrites a keystone unless it has one version, which is current, and enough copies.
  func heal(_ type: BoxType, at locator: Locator, avoiding avoided: Set<Int>) throws {
    let (versions, content) = (try table.read(type, at: locator), keystone)
    if versions.count == 1, versions[0].content == content,
      versions[0].copies >= Layout.minimumCopies
    {
      return
    }
    try table.write(table.draft(type, content, at: locator, avoiding: avoided))
  }

  private func finish(_ replacement: VaultKeys.Replacement) throws {
    let record = replacement.record
    try replaceInHalves(
      table.draft(.pinKeystone, keystone, at: record.keystone, avoiding: Set(record.burnCells))
    ) {
      try addPIN(at: replacement.locator, record, besides: [])
    }
    try changeRoot { ($0.keys.pinKeystone, $0.keys.replacement) = (record.keystone, nil) }
  }

  /// Half of the copies answer to the old key until the new one has a record that leads to it.
  private func replaceInHalves(_ draft: KeyTable.Draft, writeLeadingRecord: () throws -> Void)
    throws
  {
    try table.write(draft.firstHalf)
    try writeLeadingRecord()
    try table.write(draft.secondHalf)
  }

  private func recoveryRecord(
    of key: RecoveryKey, leadingTo keystone: Locator, avoiding avoided: Set<Int> = []
  )
    -> KeyTable.Draft
  {
    let content = FieldWriter.record(size: Layout.recordSize, keystone.write)
    return table.draft(.recoveryRecord, content, at: key.locator, avoiding: avoided)
  }

  private func changeRoot(_ change: (inout Root) -> Void) throws {
    try vault.catalog.read { try vault.volume.commit(mayUseHeadroom: true, changing: change) }
  }
}
