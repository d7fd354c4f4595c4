import Platform
import VaultStorage

/// A vault as programs use a disk: by item and offset, in many small steps that are committed
/// together later. Names change in a transaction that stays open, and content waits in memory.
///
/// Every commit takes in all steps so far, so a crash leaves the tree as it was at one moment.
/// Any other use of the catalog commits first, so it never sees or ends the open transaction.
///
/// Unchecked: the volume's monitor guards all state. Only `perform`, `upkeep` and `close` take
/// it; every other method must run inside `perform`.
package final class LiveTree: @unchecked Sendable {
  /// How long a cache outside may trust what it was told.
  package static let cacheLifetime = Duration.seconds(1)
  /// With the time that a commit takes, this keeps a change from waiting more than 5 s.
  private static let commitDelay = Duration.seconds(3)
  /// What one step may add to the catalog, generously.
  static let stepCost = 8 * Layout.sectorSize

  package let vault: Vault
  let catalog: Catalog
  let content: LiveContent
  private var items: [Int: LiveItem] = [:]
  private var changed: [LiveItem] = []
  private var oldestChange: ContinuousClock.Instant?
  private var outdated: [Outdated] = []
  private var reportedVersion: Int
  /// The bytes that may still be accepted without a fresh look at the disk.
  private var allowance = 0
  private var isRemovingOnly = true
  /// Why a commit that nobody was waiting for failed.
  private var unreportedLoss: (any Error)?
  /// Changes whenever a folder may have moved.
  var shape = 0
  /// The places that files left for a backup's name, since the last commit or the one before.
  var backups: (recent: [LiveItem.Place: Int], older: [LiveItem.Place: Int]) = ([:], [:])

  package init(_ vault: Vault) throws {
    (self.vault, catalog) = (vault, vault.catalog)
    content = try LiveContent(catalog: catalog)
    reportedVersion = try vault.catalog.read { vault.catalog.database.version }
    let top = LiveItem(.root, parent: Item.root.id, version: reportedVersion)
    (top.references, top.attributes.modified) = (.max / 2, .now)
    items[top.id] = top
  }

  package func perform<Value>(_ body: () throws -> Value) throws -> Value {
    try catalog.database.postponing(body)
  }

  // MARK: Items

  /// An item that was handed out and not yet forgotten.
  package func item(_ id: Int) throws -> LiveItem {
    guard let item = items[id] else { throw Stale() }
    try refresh(item)
    guard !item.isGone || item.kind == .folder else { throw Stale() }
    item.lastUse = .now
    return item
  }

  package func forget(_ id: Int, times: Int) {
    guard let item = items[id] else { return }
    item.references -= times
    dropIfUnused(item)
  }

  /// As `item`, even if it is gone.
  func known(_ id: Int) -> LiveItem? { items[id] }

  /// The one object for an item that was just read from the catalog.
  func live(_ stored: Item, in parent: Int) throws -> LiveItem {
    if let item = items[stored.id] {
      try refresh(item)
      return item
    }
    return LiveItem(stored, parent: parent, version: catalog.database.version)
  }

  package func handOut(_ item: LiveItem) {
    if item.references == 0 { items[item.id] = item }
    item.references += 1
    item.lastUse = .now
  }

  /// What others changed, or a failed commit undid, since the last call.
  package func takeOutdated() throws -> [Outdated] {
    if reportedVersion != catalog.database.version {
      reportedVersion = catalog.database.version
      let horizon = ContinuousClock.now - Self.cacheLifetime * 2
      for item in items.values where item.openCount > 0 || item.lastUse ?? horizon > horizon {
        try refresh(item)
      }
    }
    defer { outdated = [] }
    return outdated
  }

  /// The items of which a cache outside may hold anything that it would use.
  package func cachedItems() -> [Int] {
    let horizon = ContinuousClock.now - Self.cacheLifetime * 2
    return items.values.filter { $0.wasOpened || $0.lastUse ?? horizon > horizon }.map(\.id)
  }

  private func refresh(_ item: LiveItem) throws {
    guard item.version != catalog.database.version, item.id != Item.root.id else { return }
    let before = (place: item.place, size: item.size, attributes: item.attributes)
    if let (stored, parent) = try catalog.entry(id: item.id), stored.kind == item.kind {
      item.adopt(stored, parent: parent)
      item.isGone = false
    } else {
      item.isGone = true
    }
    (item.version, item.isAsLastOpened) = (catalog.database.version, false)
    let hasLeft = item.isGone || item.place != before.place
    if hasLeft || item.openCount > 0 || item.size != before.size
      || item.attributes != before.attributes
    {
      outdated.append(Outdated(id: item.id, formerPlace: hasLeft ? before.place : nil))
    }
  }

  private func dropIfUnused(_ item: LiveItem) {
    if item.references <= 0, !item.isChanged { items[item.id] = nil }
  }

  // MARK: Changes

  /// Runs one step, which may take `cost` more bytes of the vault. The step must not throw for
  /// anything that could have been checked before, since that undoes all since the last commit.
  func change(cost: Int = stepCost, isRemoval: Bool = false, _ step: () throws -> Void) throws {
    try makeRoom(for: cost)
    // With a disk this full each step is committed alone, so that only the one at fault fails.
    let isAlone = allowance < cost
    allowance -= cost
    try undoingOnFailure(losesOthers: !isAlone) {
      if oldestChange == nil {
        try catalog.database.begin { self.commitUnasked() }
        oldestChange = .now
      }
      isRemovingOnly = isRemovingOnly && isRemoval
      try step()
      if content.isFull { try content.stage(changed) }
      if isAlone { try writeOut() }
    }
  }

  /// May commit, which lays content out anew. After this, a `change` of that cost does not.
  func makeRoom(for cost: Int) throws {
    try vault.lane.file.checkWritable()
    guard allowance < cost else { return }
    try commit()
    // Half, since other programs use the disk too.
    allowance = try catalog.volume.sureRoom() / 2
  }

  /// Has the next commit store the item's size, attributes and content.
  func noteChanged(_ item: LiveItem) {
    guard !item.isChanged else { return }
    item.isChanged = true
    changed.append(item)
    if item.references == 0 { items[item.id] = item }
  }

  /// Makes all steps durable. It also throws, once, if earlier ones were lost.
  package func sync(_ item: LiveItem) throws {
    try? commit()
    let (own, other) = (item.failure.take(), unreportedLoss.take())
    if let failure = own ?? other { throw failure }
  }

  /// Puts content that is with the writer into the catalog, where it can be read.
  func recordStaged() throws { try undoingOnFailure { try content.record() } }

  /// Commits what is due and overwrites chunks that fell out of use. Call it a few times a second.
  package func upkeep() throws {
    let scraps = try perform { () -> [Range<Int>] in
      content.readAhead.dropIdle()
      let oldest = [oldestChange, content.oldestScrap].compactMap { $0 }.min()
      guard let oldest, .now - oldest >= Self.commitDelay || oldestChange == nil else { return [] }
      try commit()
      return try content.takeScraps()
    }
    guard !scraps.isEmpty else { return }
    try vault.lane.shred(scraps)
    try perform { try change(isRemoval: true) { try catalog.free(scraps: scraps) } }
  }

  /// Commits, and frees the files that were unlinked while open. No `upkeep` may be running.
  /// It throws only if steps were lost, now or at a commit that nobody has heard of.
  package func close() throws {
    try perform {
      defer { content.close() }
      for item in items.values where item.openCount > 0 { try? closeAll(item) }
      try commit()
      if let loss = unreportedLoss.take() { throw loss }
    }
    // They stay listed, for the next unlock.
    try? vault.shredScraps()
  }

  func commit() throws { if oldestChange != nil { try undoingOnFailure(writeOut) } }

  private func commitUnasked() { try? perform(commit) }

  private func writeOut() throws {
    try content.stage(changed)
    try content.record()
    try catalog.write {
      for item in changed where !item.isGone {
        try catalog.update(item.id, size: item.size, attributes: item.attributes)
        if item.isContentChanged { try catalog.contentChanged(item.id) }
      }
    }
    try catalog.database.commit(mayUseHeadroom: isRemovingOnly)
    endTransaction()
  }

  private func undoingOnFailure(losesOthers: Bool = true, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch {
      if losesOthers, oldestChange != nil {
        unreportedLoss = error
        for item in changed where item.openCount > 0 { item.failure = error }
      }
      content.abandon(changed)
      catalog.abandonTransaction()
      endTransaction()
      throw error
    }
  }

  private func endTransaction() {
    for item in changed {
      (item.isChanged, item.isContentChanged) = (false, false)
      dropIfUnused(item)
    }
    (changed, oldestChange, isRemovingOnly, allowance) = ([], nil, true, 0)
    backups = ([:], backups.recent)
  }
}
