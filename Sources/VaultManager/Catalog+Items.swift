import Platform
import VaultStorage

extension Catalog {
  /// The parent of items that are out of the tree, but whose space is not yet freed.
  package static let limbo = -1
  package static let itemColumns =
    "name, id, kind, size, mode, modified, modified_ns, added, target"
  private static let childQuery = "SELECT \(itemColumns) FROM items WHERE parent = ? AND name = ?"
  private static let childrenQuery =
    "SELECT \(itemColumns) FROM items WHERE parent = ? AND name > ? ORDER BY name LIMIT ?"

  package func child(_ name: [UInt8], of folder: Item) throws -> Item? {
    try database.first(Self.childQuery, .integer(folder.id), .blob(name)) {
      try Item(row: $0, in: folder.path)
    }
  }

  /// Up to `limit` of a folder's items that come after `name`, in byte order.
  package func children(of id: Int, at path: VaultPath, after name: [UInt8] = [], limit: Int) throws
    -> [Item]
  {
    try database.all(Self.childrenQuery, .integer(id), .blob(name), .integer(limit)) {
      try Item(row: $0, in: path)
    }
  }

  package func isEmpty(_ folder: Item) throws -> Bool {
    try children(of: folder.id, at: folder.path, limit: 1).isEmpty
  }

  package func find(_ path: VaultPath) throws -> Item? {
    try path.check()
    var item = Item.root
    for name in path.names {
      guard item.kind == .folder else { throw ItemError.notAFolder(item.path) }
      guard let next = try child(name, of: item) else { return nil }
      item = next
    }
    return item
  }

  package func item(at path: VaultPath) throws -> Item {
    guard let item = try find(path) else { throw ItemError.notFound(path) }
    return item
  }

  package func folder(at path: VaultPath) throws -> Item {
    let item = try item(at: path)
    guard item.kind == .folder else { throw ItemError.notAFolder(path) }
    return item
  }

  /// The folder at `path`, made with those above it where they are missing.
  @discardableResult
  package func makeFolders(_ path: VaultPath) throws -> Item {
    try path.check()
    return try path.names.reduce(Item.root) { parent, name in
      var new = Item(new: .folder, at: parent.path.appending(name), attributes: .newFolder)
      let folder = try insert(&new, in: parent) ? new : child(name, of: parent)
      guard let folder, folder.kind == .folder else { throw ItemError.notAFolder(new.path) }
      return folder
    }
  }

  /// Gives the item its ID. False, with nothing changed, if the name is taken.
  package func insert(_ item: inout Item, in folder: Item) throws -> Bool {
    item.id = try shelves.drawID()
    let modified = item.attributes.modified
    try database.run(
      "INSERT OR IGNORE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", .integer(folder.id),
      .blob(item.path.name), .integer(item.id), .integer(item.kind.rawValue), .integer(item.size),
      .integer(item.attributes.mode), .integer(modified.seconds), .integer(modified.nanoseconds),
      .integer(item.added.seconds), item.kind == .link ? .blob(item.linkTarget) : .null)
    guard database.changedRows == 1 else { return false }
    totalsChange.items += 1
    shelves.count(item.id, as: 1)
    if item.kind == .file { shelves.needsExamining(item.id) }
    try index.change(SearchText(item.path.name), of: item.id, field: .name, adding: true)
    return true
  }

  /// Gives an item new content or a new target, and keeps its identity.
  package func replace(_ old: Item, with new: Item) throws {
    var budget = Int.max
    try removeSlices(of: old.id, budget: &budget)
    try contentChanged(old.id)
    let modified = new.attributes.modified
    try database.run(
      "UPDATE items SET kind = ?, size = ?, mode = ?, modified = ?, modified_ns = ?, target = ? WHERE id = ?",
      .integer(new.kind.rawValue), .integer(new.size), .integer(new.attributes.mode),
      .integer(modified.seconds), .integer(modified.nanoseconds),
      new.kind == .link ? .blob(new.linkTarget) : .null, .integer(old.id))
  }

  package func move(_ item: Item, to parent: Int, as name: [UInt8]) throws {
    guard try unindexName(of: item.id) else { return }
    try index.change(SearchText(name), of: item.id, field: .name, adding: true)
    try database.run(
      "UPDATE items SET parent = ?, name = ? WHERE id = ?", .integer(parent), .blob(name),
      .integer(item.id))
  }

  package func moveToLimbo(_ item: Item) throws {
    try move(item, to: Self.limbo, as: Array(String(item.id).utf8))
  }

  /// The levels of items below a folder.
  func depth(below folder: Item) throws -> Int {
    let query = """
      WITH RECURSIVE below (id, kind, depth) AS (
        VALUES (?, 1, 0)
        UNION ALL SELECT items.id, items.kind, depth + 1 FROM below JOIN items ON parent = below.id
        WHERE below.kind = 1)
      SELECT max(depth) FROM below
      """
    return try database.first(query, .integer(folder.id)) { $0.integer(0) } ?? 0
  }

  /// Deletes an item and all below it, however much that is.
  func purge(_ item: Item) throws {
    var budget = Int.max
    _ = try purge(item, budget: &budget)
  }

  /// Deletes an item and all below it, one row for each unit of `budget`. False if that ran out.
  package func purge(_ item: Item, budget: inout Int) throws -> Bool {
    while item.kind == .folder {
      let children = try children(of: item.id, at: item.path, limit: 256)
      if children.isEmpty { break }
      for child in children where try !purge(child, budget: &budget) { return false }
    }
    try removeSlices(of: item.id, budget: &budget)
    guard budget > 0 else { return false }
    budget -= 1
    guard try unindexName(of: item.id) else { return true }
    try forget(item.id)
    try database.run("DELETE FROM items WHERE id = ?", .integer(item.id))
    totalsChange.items -= 1
    shelves.count(item.id, as: -1)
    return true
  }

  /// Goes by the catalog, since the caller's item may be older. False if it is gone.
  private func unindexName(of id: Int) throws -> Bool {
    let name = try database.first("SELECT name FROM items WHERE id = ?", .integer(id)) {
      $0.blob(0)
    }
    if let name { try index.change(SearchText(name), of: id, field: .name, adding: false) }
    return name != nil
  }
}

extension Item {
  /// Reads `Catalog.itemColumns`. The checks keep a forged catalog from naming a path outside.
  package init(row: Row, in folder: VaultPath) throws {
    let (name, size, nanoseconds) = (row.blob(0), row.integer(3), row.integer(6))
    guard let kind = Kind(rawValue: row.integer(2)), (try? VaultPath.check(name: name)) != nil,
      (0...Limits.itemSize).contains(size), (0..<1_000_000_000).contains(nanoseconds),
      folder.names.count <= Limits.depth
    else { throw StorageError.metadataDamaged }
    let modified = Timestamp(seconds: row.integer(5), nanoseconds: nanoseconds)
    self.init(
      id: row.integer(1), path: folder.appending(name), kind: kind, size: size,
      attributes: Attributes(mode: row.integer(4) & 0o7777, modified: modified),
      added: Timestamp(seconds: row.integer(7)), linkTarget: kind == .link ? row.blob(8) : [])
  }
}
