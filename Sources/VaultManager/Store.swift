import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// A store file, held under its lock. The PIN that is given chooses which vault opens.
///
/// Unchecked: `keyLock` guards `vaults` and the key table.
public final class Store: @unchecked Sendable {
  private struct OpenVault { weak var vault: Vault? }

  public let info: StoreInfo
  package let environment: StoreEnvironment
  package let area: RowArea
  let identity: FileStatus.Identity
  let keyLock = Monitor(recursive: true)
  private let fileDisk: FileDisk
  private var vaults: [OpenVault] = []

  /// Opens the store, read-only if it cannot be written. Throws if another process keeps it busy.
  public convenience init(
    at path: FilePath, readOnly: Bool = false, environment: StoreEnvironment = StoreEnvironment()
  )
    throws
  {
    try self.init(at: path, readOnly: readOnly, environment: environment) {
      try Header(readingFrom: $0, name: path.description)
    }
    guard try file.disk.size() > Layout.rowsOffset else { throw StorageError.cutShort }
    area.repairTail()
  }

  init(
    at path: FilePath, readOnly: Bool, environment: StoreEnvironment,
    header: (any Disk) throws -> Header
  ) throws {
    fileDisk = try Self.openDisk(at: path, readOnly: readOnly)
    guard try fileDisk.file.lock(waiting: environment.patience) else { throw StoreError.busy }
    identity = try fileDisk.file.status().identity
    let disk = environment.disk(fileDisk)
    area = RowArea(file: StoreFile(disk: disk, header: try header(disk)))
    info = StoreInfo(
      path: path, device: DeviceState(header: area.file.header, environment: environment))
    self.environment = environment
  }

  deinit { close() }

  /// Closes every vault of this store, and lets other processes have it.
  public func close() {
    for vault in keyLock.withLock({ vaults.compactMap(\.vault) }) { vault.close() }
    file.stopWriting(because: StorageError.readOnly)
    fileDisk.dropCache()
    fileDisk.file.unlock()
  }

  /// Opens the vault that this PIN belongs to, and notes that in the vault's log.
  public func unlock(_ pin: PIN) throws -> Vault {
    let vault = try authorize(pin).vault
    vault.recordUnlock()
    return vault
  }

  /// Opens the vault that this PIN belongs to, with the right to change its keys. Logs nothing.
  public func authorize(_ pin: PIN) throws -> Authorization { try open(lookUp(pin)) }

  package var file: StoreFile { area.file }
  package var table: KeyTable { KeyTable(file: file) }

  /// Finds a PIN's vault and burns nothing. It counts as a wrong PIN unless `isWanted`.
  package func lookUp(_ pin: PIN, where isWanted: (PINMatch) -> Bool = { _ in true }) throws
    -> PINMatch
  {
    let stretch = try info.device.prepareStretch()
    return try info.device.gate.attempt {
      try match(stretch(pin)).flatMap { isWanted($0) ? $0 : nil }
    }
  }

  package func match(_ locator: Locator) throws -> PINMatch? {
    try keyLock.withLock { try PINMatch(locator, in: table) }
  }

  /// The one path for every PIN, duress or not: burn, open, finish what a crash left.
  package func open(_ match: PINMatch) throws -> Authorization {
    try keyLock.withLock {
      attemptUpkeep { try table.erase(match.record.burnCells) }
      let vault = try vault(at: match.keystone)
      var record = match.record
      attemptUpkeep { record = try Keyring(vault).maintain(after: match) }
      return Authorization(vault: vault, locator: match.locator, record: record)
    }
  }

  /// The open vault that the keystone names. There is never more than one object for a vault.
  package func vault(at keystone: Keystone) throws -> Vault {
    try keyLock.withLock {
      vaults.removeAll { $0.vault?.isClosed ?? true }
      if let open = vaults.compactMap(\.vault).first(where: {
        $0.volume.masterKey == keystone.masterKey
      }) {
        return open
      }
      let vault = try Vault(store: self, volume: Volume(opening: keystone, in: area))
      vaults.append(OpenVault(vault: vault))
      if file.isWritable {
        try? vault.purgeLimbo()
        try? vault.shredScraps()
      }
      return vault
    }
  }

  /// As `vault(at:)`, but those that are not open yet are opened read-only, and so not mended.
  func untouchedVaults(at keystones: [Keystone]) throws -> [Vault] {
    let readOnly = RowArea(file: StoreFile(disk: file.disk, header: file.header))
    readOnly.file.stopWriting(because: StorageError.readOnly)
    var open = keyLock.withLock { vaults.compactMap(\.vault) }.filter { !$0.isClosed }
    return try keystones.map { keystone in
      if let known = open.first(where: { $0.volume.masterKey == keystone.masterKey }) {
        return known
      }
      open.append(try Vault(store: self, volume: Volume(opening: keystone, in: readOnly)))
      return open[open.count - 1]
    }
  }

  /// The locator for a PIN that is about to be set. Checking that it is free is a guess.
  func locator(forNew pin: PIN, allowWeak: Bool, mayBelongTo vault: Vault? = nil) throws -> Locator
  {
    try pin.checkFit(portable: info.isPortable, allowWeak: allowWeak)
    try file.checkWritable()
    let stretch = try info.device.prepareStretch()
    try info.device.gate.spendFromBudget()
    let locator = try stretch(pin)
    if let owner = try match(locator), owner.keystone.masterKey != vault?.volume.masterKey {
      throw StoreError.pinInUse
    }
    return locator
  }

  /// The store, and all without which it cannot be opened.
  var filesNeededToUnlock: Set<FileStatus.Identity> {
    var paths = [environment.stateFolder, info.device.folder, info.device.recordPath]
    if case .keyFile(let path)? = try? info.binding() { paths.append(path) }
    return Set([identity] + paths.compactMap { try? $0.status(followingLink: true).identity })
  }

  func isNeededToUnlock(_ status: FileStatus?) -> Bool {
    status.map { filesNeededToUnlock.contains($0.identity) } ?? false
  }

  static func openDisk(at path: FilePath, readOnly: Bool) throws -> FileDisk {
    guard let disk = try unlessMissing({ try FileDisk(path, readOnly: readOnly) }) else {
      throw StoreError.missing(path: path.description)
    }
    guard try disk.file.status().kind == .file else {
      throw StorageError.notAStore(path: path.description)
    }
    return disk
  }

  /// A store that cannot be written still opens, read-only, in the same way for every PIN.
  private func attemptUpkeep(_ body: () throws -> Void) {
    guard file.isWritable else { return }
    do { try body() } catch { file.stopWriting(because: error) }
  }
}

extension Vault {
  /// Logs an unlock. Returns the wrong PINs since the last one, if the store reports them.
  @discardableResult
  package func recordUnlock() -> Int {
    let gate = store.info.device.gate
    let failures = (try? gate.peek().unreportedFailures) ?? 0
    if failures > 0 {
      record(.wrongPINs, "\(failures)")
      try? gate.update {
        $0.unreportedFailures = $0.unreportedFailures.map { max(0, $0 - failures) }
      }
    }
    record(.unlock)
    return failures
  }
}
