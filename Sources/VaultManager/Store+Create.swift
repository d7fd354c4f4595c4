import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// A vault to be made, and its decoy if it is to have one.
public struct NewVault: Sendable {
  public var pin: PIN
  public var decoyPIN: PIN?
  /// No second lane: half the disk, but it can never have or pass for a decoy.
  public var isSingle = false
  /// Room to set aside at once, in bytes.
  public var size = 0
  public var label = ""
  public var decoyLabel = ""
  public var allowWeakPINs = false

  public init(pin: PIN, decoyPIN: PIN? = nil) { (self.pin, self.decoyPIN) = (pin, decoyPIN) }

  var pins: [PIN] { [pin] + (decoyPIN.map { [$0] } ?? []) }

  /// Returns the bytes of disk that it needs.
  func check(portable: Bool) throws -> Int {
    guard !isSingle || decoyPIN == nil else { throw StoreError.singleHasNoDecoy }
    guard pin != decoyPIN else { throw StoreError.samePIN }
    guard size <= Layout.rowLimit * Layout.laneSize else { throw StorageError.tooLarge }
    for pin in pins { try pin.checkFit(portable: portable, allowWeak: allowWeakPINs) }
    for label in [label, decoyLabel] {
      var settings = Settings()
      settings.label = label
      try settings.check()
    }
    return Layout.rowSize + max(0, size) * (isSingle ? 1 : 2)
  }
}

/// The recovery keys of new vaults. They can be had only this once.
public struct RecoveryKeys: Sendable {
  public let vault: RecoveryKey
  public let decoy: RecoveryKey?

  package init(vault: RecoveryKey, decoy: RecoveryKey?) {
    (self.vault, self.decoy) = (vault, decoy)
  }
}

/// A vault that is built, but that no root or record leads to yet.
struct DraftVault {
  let vault: Vault
  let recoveryKey: RecoveryKey

  func publish(pins: [Locator]) throws -> RecoveryKey {
    defer { vault.close() }
    try vault.volume.publish()
    try vault.store.keyLock.withLock {
      try Keyring(vault).install(recoveryKey: recoveryKey, pins: pins)
    }
    return recoveryKey
  }
}

extension Store {
  /// Makes a store with its first vault. The file appears only when it is complete.
  @discardableResult
  public static func create(
    at path: FilePath, vault: NewVault, binding: Binding = .device, cost: KDFCost = .standard,
    environment: StoreEnvironment = StoreEnvironment(), job: Job = Job()
  ) throws -> RecoveryKeys {
    let bytes = try vault.check(portable: binding.isPortable)
    return try build(at: path, binding: binding, cost: cost, bytes: bytes, environment: environment)
    { store in
      try store.createVault(
        vault, locators: vault.pins.map(store.info.device.prepareStretch()), job: job)
    }
  }

  /// Adds an independent vault, such as a partner's, in a pair of its own.
  @discardableResult
  public func createVault(_ new: NewVault, job: Job = Job()) throws -> RecoveryKeys {
    try file.checkRoom(for: new.check(portable: info.isPortable))
    let locators = try new.pins.map { try locator(forNew: $0, allowWeak: new.allowWeakPINs) }
    return try createVault(new, locators: locators, job: job)
  }

  private func createVault(_ new: NewVault, locators: [Locator], job: Job) throws -> RecoveryKeys {
    let drafts = try inNewPair(single: new.isSingle) { lane in
      let drafts = try [lane, lane.twin].prefix(locators.count).map { try draftVault(in: $0) }
      for (draft, label) in zip(drafts, [new.label, new.decoyLabel]) where !label.isEmpty {
        try draft.vault.changeSettings { $0.label = label }
      }
      try drafts[0].vault.reserve(new.size, job: job)
      try job.check()
      return drafts
    }
    let keys = try zip(drafts, locators).map { try $0.publish(pins: [$1]) }
    return RecoveryKeys(vault: keys[0], decoy: keys.dropFirst().first)
  }

  /// Formats a file under another name, lets `fill` put vaults in it, and then gives it its own.
  static func build<Value>(
    at path: FilePath, binding: Binding, cost: KDFCost, bytes: Int, environment: StoreEnvironment,
    fill: (Store) throws -> Value
  ) throws -> Value {
    guard !path.exists else { throw StoreError.exists(path: path.description) }
    try path.parent.makeFolders()
    let draft = path.addingSuffix(".mvault-incomplete")
    _ = try draft.open([.create, .notThroughLink])
    let header = Header(cost: cost, isPortable: binding.isPortable)
    let store = try Store(at: draft, readOnly: false, environment: environment) { _ in header }
    defer { store.close() }
    // While this waited for the lock, another process may have finished the very same file.
    guard !path.exists else { throw StoreError.exists(path: path.description) }
    let value: Value
    do {
      try store.file.disk.resize(to: 0)
      try store.file.checkRoom(for: Layout.rowsOffset + bytes)
      try store.info.device.install(binding)
      try store.file.format()
      value = try fill(store)
      try store.file.writeHeaders()
      try draft.rename(to: path, replacing: false)
    } catch {
      try? draft.remove()
      try? store.info.device.destroy()
      throw error
    }
    try path.syncParent()
    return value
  }

  /// Gives `build` a lane of a new pair, and takes the rows back if it fails.
  func inNewPair<Value>(single: Bool, _ build: (Lane) throws -> Value) throws -> Value {
    let lane = try area.newLane(single: single)
    do {
      return try build(lane)
    } catch {
      area.discard(lane)
      throw error
    }
  }

  /// A vault with new keys: empty, or holding all that `source` holds.
  func draftVault(in lane: Lane, copying source: Vault? = nil, job: Job = Job()) throws
    -> DraftVault
  {
    let recoveryKey = RecoveryKey.random()
    let volume = try Volume(
      new: lane, masterKey: .random(), keys: VaultKeys(recoveryRecord: recoveryKey.locator.seed))
    return DraftVault(
      vault: try makeVault(on: volume, copying: source, job: job), recoveryKey: recoveryKey)
  }

  func makeVault(on volume: Volume, copying source: Vault?, job: Job) throws -> Vault {
    let vault = try Vault(store: self, volume: volume)
    try vault.catalog.createTables()
    if let source { try vault.catalog.copy(from: source.catalog, job: job) }
    return vault
  }

  static func bytesForCopy(of vault: Vault, single: Bool) throws -> Int {
    let sectors = try vault.catalog.read { vault.volume.capacitySectors - vault.volume.freeSectors }
    return sectors.dividedRoundingUp(by: Layout.slotSectors * (single ? 2 : 1)) * Layout.rowSize
  }
}
