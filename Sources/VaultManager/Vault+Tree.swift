import Platform
import VaultStorage

extension Vault {
  private static let rowsPerRemoval = 40_000

  public func item(at path: VaultPath) throws -> Item {
    try catalog.read { try catalog.item(at: path) }
  }

  /// A folder's items in byte order, each folder followed by its own if `recursively`. For a
  /// file or link, that item alone.
  public func list(_ path: VaultPath = .root, recursively: Bool = false) throws -> [Item] {
    var items: [Item] = []
    try forEachItem(in: path, recursively: recursively) { items.append($0) }
    return items
  }

  /// As `list`, without holding all items in memory.
  public func forEachItem(in path: VaultPath, recursively: Bool, _ visit: (Item) throws -> Void)
    throws
  {
    func descend(into folder: Item) throws {
      try forEachChild(of: folder) { item in
        try visit(item)
        if recursively, item.kind == .folder { try descend(into: item) }
      }
    }
    let top = try item(at: path)
    if top.kind == .folder { try descend(into: top) } else { try visit(top) }
  }

  /// `visit` runs without the vault's lock.
  package func forEachChild(of folder: Item, _ visit: (Item) throws -> Void) throws {
    var (last, pageSize): ([UInt8], Int) = ([], 512)
    while true {
      let page: [Item]
      do {
        page = try catalog.read {
          try catalog.children(of: folder.id, at: folder.path, after: last, limit: pageSize)
        }
      } catch StorageError.metadataDamaged where pageSize > 1 {
        // Go on in small steps, to reach all that lies before the damage.
        pageSize = 1
        continue
      }
      try page.forEach(visit)
      guard page.count == pageSize, let end = page.last else { return }
      last = end.path.name
    }
  }

  /// The items that `paths` stand for when each is taken under its last name. The top folder,
  /// which has none, stands for all that is in it.
  package func forEachSelected(by paths: [VaultPath], _ visit: (Item) throws -> Void) throws {
    for item in try paths.map(item(at:)) {
      if item.path.isRoot { try forEachChild(of: item, visit) } else { try visit(item) }
    }
  }

  /// The content of the files at and below `paths`, in bytes.
  package func size(of paths: [VaultPath]) throws -> Int {
    guard paths != [.root] else { return try statistics().usedBytes }
    var bytes = 0
    for path in paths {
      try forEachItem(in: path, recursively: true) { item in
        guard item.kind == .file else { return }
        // Only in a large file are holes worth a query.
        bytes +=
          item.size < 1 << 24
          ? item.size : try catalog.read { try catalog.storedBytes(of: item.id) }
      }
    }
    return bytes
  }

  /// Makes folders, and any above them that are missing.
  public func makeFolders(_ paths: [VaultPath], mayExist: Bool = true) throws {
    try catalog.write {
      for path in paths where try !mayExist && catalog.find(path) != nil {
        throw ItemError.exists(path)
      }
      for path in paths { try catalog.makeFolders(path) }
    }
  }

  /// Moves items into `destination` if that is a folder, and otherwise renames the one item.
  public func move(_ paths: [VaultPath], to destination: VaultPath, replacing: Bool = false) throws
  {
    try catalog.write {
      let isInto = try paths.count > 1 || catalog.find(destination)?.kind == .folder
      for path in paths {
        try move(
          catalog.item(at: path), to: isInto ? destination.appending(path.name) : destination,
          replacing: replacing)
      }
    }
  }

  /// Removes all of the items or none. Their keys are gone when this returns.
  public func remove(_ paths: [VaultPath], recursively: Bool = false) throws {
    var doomed: [Item] = []
    try freeing { budget in
      doomed = []
      var items: [Item] = []
      for path in paths {
        let item = try catalog.item(at: path)
        if !recursively, item.kind == .folder, try !catalog.isEmpty(item) {
          throw ItemError.notEmpty(path)
        }
        items += path.isRoot ? try catalog.children(of: item.id, at: path, limit: .max) : [item]
      }
      for item in items where try !catalog.purge(item, budget: &budget) {
        try catalog.moveToLimbo(item)
        doomed.append(item)
      }
    }
    try purge(doomed)
  }

  /// Frees what a crash left in limbo.
  func purgeLimbo() throws {
    try purge(catalog.read { try catalog.children(of: Catalog.limbo, at: .root, limit: .max) })
  }

  /// Frees items that are in limbo, in as many commits as that takes.
  package func purge(_ items: [Item]) throws {
    var left = items[...]
    while !left.isEmpty {
      var done = 0
      try freeing { budget in
        done = try left.prefix { try catalog.purge($0, budget: &budget) }.count
      }
      left = left.dropFirst(done)
    }
  }

  /// A transaction that deletes rows. On a full disk it shrinks until it fits in the headroom.
  private func freeing(_ body: (_ budget: inout Int) throws -> Void) throws {
    var allowed = Self.rowsPerRemoval
    while true {
      do {
        var budget = allowed
        return try catalog.write(mayUseHeadroom: true) { try body(&budget) }
      } catch let error as SystemError where error.isOutOfSpace && allowed > 2 && !isReadOnly {
        allowed = max(2, allowed / 8)
      }
    }
  }

  private func move(_ item: Item, to destination: VaultPath, replacing: Bool) throws {
    guard !item.path.isRoot else { throw ItemError.isRoot }
    guard destination != item.path else { return }
    guard !destination.isWithin(item.path) else { throw ItemError.intoItself(item.path) }
    let folder = try catalog.folder(at: destination.parent)
    if destination.names.count > item.path.names.count, item.kind == .folder,
      try destination.names.count + catalog.depth(below: item) > Limits.depth
    {
      throw ItemError.tooDeep
    }
    if let old = try catalog.find(destination) {
      guard replacing, old.kind != .folder else { throw ItemError.exists(destination) }
      try catalog.purge(old)
    }
    try catalog.move(item, to: folder.id, as: destination.name)
  }
}
