import CryptoLayer
import Platform
import Synchronization
import VaultStorage

/// One open vault. Any number of threads may use it at once.
public final class Vault: Sendable {
  public struct Statistics: Equatable, Sendable {
    /// Files, folders and links.
    public let items: Int
    /// The content of all files.
    public let usedBytes: Int
    /// The vault's share of the store.
    public let capacityBytes: Int
    /// What can be added before the store grows.
    public let freeBytes: Int
  }

  package let store: Store
  package let catalog: Catalog
  /// The device number of the folder on which it is mounted, or 0.
  package let mountedDevice = Atomic<UInt>(0)
  let companions = Mutex<[any VaultCompanion]>([])
  let unsavedRecents = Mutex<[(id: Int, time: Int)]>([])

  init(store: Store, volume: Volume) throws {
    self.store = store
    catalog = try Catalog(volume: volume)
  }

  package var volume: Volume { catalog.volume }
  package var lane: Lane { volume.lane }

  public var isReadOnly: Bool { !lane.file.isWritable }
  public var isClosed: Bool { (try? catalog.read {}) == nil }

  /// Changes with every commit.
  package var version: Int { volume.monitor.withLock { volume.root.generation } }

  /// Ends all use of the vault. Its keys are wiped with the last reference to it.
  public func close() {
    saveRecents()
    catalog.database.close()
    for companion in companions.withLock({ $0 }) { companion.vaultClosed() }
  }

  public func statistics() throws -> Statistics {
    try catalog.read {
      let (items, bytes) = try catalog.totals()
      return Statistics(
        items: items, usedBytes: bytes, capacityBytes: volume.capacitySectors * Layout.sectorSize,
        freeBytes: max(0, volume.freeSectors) * Layout.sectorSize)
    }
  }

  /// Grows the store until `bytes` more fit in the vault. It leaves no record.
  public func reserve(_ bytes: Int, job: Job = Job()) throws {
    try lane.grow(byRows: rowsMissing(for: bytes), job: job)
  }

  /// Throws, before any work is done, if the disk has no room for this much more content.
  package func checkRoom(for bytes: Int) throws {
    try lane.file.checkRoom(for: rowsMissing(for: bytes) * Layout.rowSize)
  }

  private func rowsMissing(for bytes: Int) throws -> Int {
    guard bytes <= Layout.rowLimit * Layout.rowSize else { throw StorageError.tooLarge }
    guard bytes > 0 else { return 0 }
    let sectors = Layout.sectors(holding: 0..<Layout.sealedSize(ofRun: bytes)).count
    return max(0, sectors - (try catalog.read { volume.freeSectors })).dividedRoundingUp(
      by: lane.sectorsPerRow)
  }
}
