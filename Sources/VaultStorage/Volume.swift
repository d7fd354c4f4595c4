import CryptoLayer
import LockPolicy
import Platform

/// One vault's lane as a copy-on-write store: two block trees under a root.
///
/// Unchecked: callers hold `monitor` around everything but `lane` and `masterKey`.
package final class Volume: @unchecked Sendable {
  /// The distance in sectors between a block's copies, where space allows.
  private static let copyDistance = 256

  package let lane: Lane
  package let masterKey: Key<Master>
  package let monitor = Monitor(recursive: true)
  package private(set) var root: Root
  package let catalog: BlockTree
  let allocator: Allocator
  let cipher = BulkCipher()
  /// False while a vault is being built. Until its first root is written, it does not exist.
  private var isPublished: Bool

  private init(lane: Lane, masterKey: Key<Master>, root: Root, isPublished: Bool) {
    (self.lane, self.masterKey, self.root, self.isPublished) = (lane, masterKey, root, isPublished)
    catalog = BlockTree(top: root.catalog, lane: lane, cipher: cipher)
    let usage = BlockTree(top: root.usage, lane: lane, cipher: cipher)
    allocator = Allocator(usage: usage, usedSectors: root.usedSectors, lane: lane)
  }

  /// An empty vault in a new lane.
  package convenience init(new lane: Lane, masterKey: Key<Master>, keys: VaultKeys) throws {
    self.init(
      lane: lane, masterKey: masterKey, root: Root(seat: lane.seat, keys: keys), isPublished: false)
    for sector in lane.rootSectors {
      try allocator.mark(Range(start: sector, count: 1), used: true)
    }
    try commit()
  }

  /// Opens the vault that a keystone names, and finishes a commit that a crash cut short.
  package convenience init(opening keystone: Keystone, in area: RowArea) throws {
    let masterKey = keystone.masterKey
    var copies = try Root.copies(in: area.file, at: keystone.home, masterKey: masterKey)
    guard var root = copies.first else { throw StorageError.rootDamaged }
    if root.seat.home != keystone.home {
      copies = try Root.copies(in: area.file, at: root.seat.home, masterKey: masterKey)
      root = copies.first ?? root
    }
    self.init(
      lane: try area.lane(at: root.seat), masterKey: masterKey, root: root, isPublished: true)
    if copies.count(where: { $0.generation == root.generation }) < 2, area.file.isWritable {
      do { try writeRoot(root) } catch { area.file.stopWriting(because: error) }
    }
  }

  package var capacitySectors: Int { lane.listedSectors.reduce(0) { $0 + $1.count } }

  /// The sectors that content can take without the pair growing. Negative if some are owed.
  package var freeSectors: Int {
    capacitySectors - allocator.usedSectors - setAside(pendingItems: 0)
  }

  /// How many of the lowest free sectors content leaves to metadata. That keeps the catalog
  /// ahead of the content that it describes, so a store that is cut short still lists the rest.
  func setAside(pendingItems: Int) -> Int {
    // In large steps: each rise appends a row of filler, which content then has to write again.
    let expected = catalog.top.blockCount + (pendingItems + 2048) / 4096 * 512
    let slots = (expected + Layout.slotSectors / 2) / Layout.slotSectors
    return max(640 + slots * Layout.slotSectors, Self.headroom(catalogPages: expected) + 128)
  }

  /// The free sectors that only a removal may use, so that `rm` works on a full disk. Removing one
  /// long text rewrites as many pages as it and its index took, and each page has two copies.
  static func headroom(catalogPages: Int) -> Int { 256 + 2 * min(catalogPages, 4096) }

  package func mark(_ sectors: Range<Int>, used: Bool) throws {
    try allocator.mark(sectors, used: used)
  }

  /// Makes all changes durable at once. If this throws, the caller must `rollBack`.
  package func commit(
    mayUseHeadroom: Bool = false, changing change: (inout Root) -> Void = { _ in }
  )
    throws
  {
    try lane.file.checkWritable()
    if catalog.hasChanges || allocator.usage.hasChanges {
      try allocator.usage.trim()
      try placeBlocks()
      let headroom = mayUseHeadroom ? 0 : Self.headroom(catalogPages: catalog.top.blockCount)
      let missing = try allocator.lowestFree(headroom).reduce(headroom) { $0 - $1.count }
      if missing > 0 { try grow(bySectors: missing) }
      let writer = try BlockWriter(lane: lane, cipher: cipher)
      for tree in [catalog, allocator.usage] { try tree.seal(with: writer) }
      try writer.flush()
      try lane.file.sync()
    }
    var next = root
    (next.catalog, next.usage) = (catalog.top, allocator.usage.top)
    next.usedSectors = allocator.usedSectors
    next.generation += 1
    change(&next)
    if isPublished { try writeRoot(next) }
    root = next
    allocator.endTransaction(usedSectors: root.usedSectors)
  }

  package func rollBack() {
    catalog.revert(to: root.catalog)
    allocator.usage.revert(to: root.usage)
    allocator.endTransaction(usedSectors: root.usedSectors)
  }

  /// Writes the first root of a new vault.
  package func publish() throws {
    try writeRoot(root)
    isPublished = true
  }

  /// Makes this copy the vault, by putting its root where the old root was. Before that no root
  /// leads here, so a crash leaves no second vault for a recovery blob to find.
  package func publish(replacing old: Volume) throws {
    (root.generation, root.keys) = (old.root.generation + 1, old.root.keys)
    root.abandoned = old.lane.seat
    try old.writeRoot(root)
    try publish()
  }

  private func writeRoot(_ root: Root) throws {
    guard try lane.owns(sector: lane.rootSectors[0]) else { throw StorageError.rowNotOwned }
    try root.write(to: lane.file, at: lane.home, masterKey: masterKey)
  }

  /// The map of used sectors lives in sectors that it maps, so this goes round until it is still.
  private func placeBlocks() throws {
    var isStill = false
    while !isStill {
      isStill = true
      for tree in [catalog, allocator.usage] {
        for sectors in tree.takeReplacedSectors().map({ Range(start: $0, count: 1) }).merged() {
          try allocator.mark(sectors, used: false)
          isStill = false
        }
        if try tree.place(using: allocateCopies) { isStill = false }
      }
    }
  }

  private func allocateCopies(count: Int) throws -> [[Int]] {
    let first = try allocate(count, preferablyFrom: 0)
    let start = max(first[0] + Self.copyDistance, first[count - 1])
    return zip(first, try allocate(count, preferablyFrom: start)).map { [$0, $1] }
  }

  private func allocate(_ count: Int, preferablyFrom start: Int) throws -> [Int] {
    var sectors = try allocator.take(count, from: start)
    while true {
      sectors += try allocator.take(count - sectors.count)
      guard sectors.count < count else { return sectors }
      try grow(bySectors: count - sectors.count)
    }
  }

  private func grow(bySectors count: Int) throws {
    try lane.area.growth.append(
      count.dividedRoundingUp(by: lane.sectorsPerRow), to: lane.pair, job: Job())
  }
}
