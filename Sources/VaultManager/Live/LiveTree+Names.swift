import Platform
import VaultStorage

extension LiveTree {
  /// What a rename does if the new name is taken.
  package enum Clash { case replace, refuse, exchange }

  package func child(_ name: [UInt8], of folder: LiveItem) throws -> LiveItem? {
    try VaultPath.check(name: name)
    return try catalog.child(name, of: folder.item).map { try live($0, in: folder.id) }
  }

  /// Up to `limit` of a folder's items that come after `name`, in byte order.
  package func children(of folder: LiveItem, after name: [UInt8], limit: Int) throws -> [LiveItem] {
    try catalog.children(of: folder.id, at: .root, after: name, limit: limit).map {
      try live($0, in: folder.id)
    }
  }

  package func parentID(of item: LiveItem) -> Int { item.isUnlinked ? item.id : item.parent }

  package func create(
    _ kind: Item.Kind, named name: [UInt8], in folder: LiveItem, mode: Int, linkTarget: [UInt8] = []
  ) throws -> LiveItem {
    try VaultPath.check(name: name)
    var new = Item(
      new: kind, at: VaultPath(names: [name]), attributes: Item.Attributes(mode: mode & 0o7777),
      linkTarget: linkTarget)
    guard !folder.isGone else { throw ItemError.notFound(new.path) }
    guard try depth(of: folder) < Limits.depth else { throw ItemError.tooDeep }
    guard try catalog.itemCount() < Limits.itemCount else { throw ItemError.tooMany }
    var isNew = false
    try change {
      isNew = try catalog.insert(&new, in: folder.item)
      guard isNew else { return }
      try inheritFromBackup(new, at: LiveItem.Place(folder: folder.id, name: name))
      touch(folder)
    }
    guard isNew else { throw ItemError.exists(new.path) }
    return try live(new, in: folder.id)
  }

  package func remove(_ name: [UInt8], from folder: LiveItem, isFolder: Bool) throws {
    let item = try existing(name, in: folder)
    try checkRemovable(item, asFolder: isFolder)
    try change(isRemoval: true) {
      try unlink(item)
      touch(folder)
    }
  }

  package func rename(
    _ name: [UInt8], in source: LiveItem, to newName: [UInt8], in target: LiveItem, onClash: Clash
  ) throws {
    let (item, other) = (try existing(name, in: source), try child(newName, of: target))
    let (from, to) = (item.place, LiveItem.Place(folder: target.id, name: newName))
    guard from != to else { return }
    guard !target.isGone, other != nil || onClash != .exchange else {
      throw ItemError.notFound(VaultPath(names: [newName]))
    }
    try checkMove(of: item, into: target)
    if let other {
      switch onClash {
      case .refuse: throw ItemError.exists(other.item.path)
      case .replace: try checkRemovable(other, asFolder: item.kind == .folder)
      case .exchange: try checkMove(of: other, into: source)
      }
    }
    try change {
      if let other, other.kind == .file, item.kind == .file, onClash == .replace {
        try catalog.inheritAnnotations(from: other.id, to: item.id)
      }
      if let other {
        if onClash == .exchange { try catalog.moveToLimbo(other.item) } else { try unlink(other) }
      } else {
        try inheritFromBackup(item.item, at: to)
      }
      try move(item, to: to)
      if let other, onClash == .exchange { try move(other, to: from) }
      // Editors put the old file aside under a longer name, such as "a.txt~", and make a new one.
      if item.kind == .file, newName.starts(with: name) { backups.recent[from] = item.id }
      [source, target].forEach(touch)
    }
  }

  package func setAttributes(_ attributes: Item.Attributes, of item: LiveItem) throws {
    guard attributes != item.attributes else { return }
    try change {
      item.attributes = attributes
      noteChanged(item)
    }
  }

  /// Frees an item that is out of the tree and not open.
  func purge(_ item: LiveItem) throws {
    content.discard(item)
    try catalog.purge(item.item)
    item.isGone = true
  }

  private func existing(_ name: [UInt8], in folder: LiveItem) throws -> LiveItem {
    guard let item = try child(name, of: folder) else {
      throw ItemError.notFound(VaultPath(names: [name]))
    }
    return item
  }

  private func touch(_ folder: LiveItem) {
    folder.attributes.modified = .now
    noteChanged(folder)
  }

  /// An open file waits in limbo, where the next opening of the vault finds it after a crash.
  private func unlink(_ item: LiveItem) throws {
    guard item.openCount > 0 else { return try purge(item) }
    try catalog.moveToLimbo(item.item)
    (item.parent, item.item.path) = (Catalog.limbo, VaultPath(String(item.id)))
  }

  private func move(_ item: LiveItem, to place: LiveItem.Place) throws {
    try catalog.move(item.item, to: place.folder, as: place.name)
    (item.parent, item.item.path) = (place.folder, VaultPath(names: [place.name]))
    if item.kind == .folder { shape += 1 }
  }

  private func inheritFromBackup(_ item: Item, at place: LiveItem.Place) throws {
    guard item.kind == .file, let old = backups.recent[place] ?? backups.older[place],
      old != item.id
    else { return }
    try catalog.inheritAnnotations(from: old, to: item.id)
  }

  private func checkRemovable(_ item: LiveItem, asFolder: Bool) throws {
    let path = item.item.path
    guard asFolder == (item.kind == .folder) else {
      throw asFolder ? ItemError.notAFolder(path) : ItemError.notAFile(path)
    }
    if asFolder, try !catalog.isEmpty(item.item) { throw ItemError.notEmpty(path) }
  }

  private func checkMove(of item: LiveItem, into folder: LiveItem) throws {
    guard folder.id != item.parent else { return }
    var names = try depth(of: folder) + 1
    if item.kind == .folder {
      let path = try self.path(of: item.id)
      guard try !self.path(of: folder.id).isWithin(path) else { throw ItemError.intoItself(path) }
      if names > path.names.count { names += try catalog.depth(below: item.item) }
    }
    guard names <= Limits.depth else { throw ItemError.tooDeep }
  }

  private func path(of id: Int) throws -> VaultPath { try catalog.item(id: id)?.path ?? .root }

  private func depth(of folder: LiveItem) throws -> Int {
    let shape = shape + catalog.database.version
    if folder.depth.shape != shape {
      folder.depth = (try path(of: folder.id).names.count, shape)
    }
    return folder.depth.names
  }
}
