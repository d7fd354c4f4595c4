import Platform
import VaultStorage

extension Vault {
  /// The items that paths name. One that is not there as it stands is taken as a pattern, with
  /// `*`, `?`, `[...]`, and `**` for any depth. Throws if one matches nothing.
  public func expand(_ patterns: [VaultPath]) throws -> [VaultPath] {
    func isPattern(_ name: [UInt8]) -> Bool { name.contains(where: "*?[".utf8.contains) }
    var (paths, seen): ([VaultPath], Set<VaultPath>) = ([], [])
    for pattern in patterns {
      var matches: [VaultPath] = []
      var visited: Set<[Int]> = []
      func descend(from item: Item, names: ArraySlice<[UInt8]>) throws {
        guard let name = names.first else {
          return item.path.isRoot ? () : matches.append(item.path)
        }
        guard item.kind == .folder else { return }
        if name == Array("**".utf8), names.count > 1 {
          guard visited.insert([item.id, names.count]).inserted else { return }
          try descend(from: item, names: names.dropFirst())
          try forEachChild(of: item) { try descend(from: $0, names: names) }
        } else if let child = try catalog.read({ try catalog.child(name, of: item) }) {
          try descend(from: child, names: names.dropFirst())
        } else if isPattern(name) {
          try forEachChild(of: item) {
            if $0.path.name.fits(pattern: name) { try descend(from: $0, names: names.dropFirst()) }
          }
        }
      }
      try pattern.check()
      if pattern.names.contains(where: isPattern) {
        try descend(from: .root, names: pattern.names[...])
        guard !matches.isEmpty else { throw ItemError.notFound(pattern) }
      } else {
        matches = [pattern]
      }
      paths += matches.filter { seen.insert($0).inserted }
    }
    return paths
  }

  public func tags(of item: Item) throws -> [String] {
    try catalog.read { try catalog.tags(of: item.id) }
  }

  /// Every tag in use, with the number of its items.
  public func allTags() throws -> [(name: String, count: Int)] {
    try catalog.read {
      try catalog.database.all("SELECT name, count(*) FROM tags GROUP BY caseless") {
        ($0.text(0), $0.integer(1))
      }
    }
  }

  /// Tags that differ only in case are one tag.
  public func changeTags(
    of paths: [VaultPath], adding added: [String] = [], removing removed: [String] = []
  ) throws {
    let (added, removed) = (try added.map(Self.checked(tag:)), try removed.map(Self.checked(tag:)))
    try annotate(paths) { id in
      for tag in removed { try catalog.removeTag(tag, from: id) }
      for tag in added { try catalog.addTag(tag, to: id) }
    }
  }

  public func isFavourite(_ item: Item) throws -> Bool {
    try catalog.read { try catalog.property(.favourite, of: item.id) != .null }
  }

  public func setFavourite(_ isFavourite: Bool, _ paths: [VaultPath]) throws {
    try annotate(paths) {
      try catalog.set(.favourite, of: $0, to: isFavourite ? .integer(1) : .null)
    }
  }

  /// Puts a file among the recently opened, unless the settings say not to. So that reading
  /// waits for no disk, it is saved later: at the latest when the vault is closed.
  public func markOpened(_ item: Item) {
    guard item.kind == .file else { return }
    unsavedRecents.withLock {
      $0 = $0.suffix(Limits.recentCount - 1) + [(item.id, Timestamp.now.seconds)]
    }
  }

  package var hasUnsavedRecents: Bool { unsavedRecents.withLock { !$0.isEmpty } }

  package func saveRecents() {
    let opened = unsavedRecents.withLock { recents in
      defer { recents = [] }
      return recents
    }
    guard !opened.isEmpty, (try? settings().keepsRecents) == true else { return }
    let name = SQLValue.text(Property.opened.name)
    try? catalog.write {
      for (id, time) in opened {
        // As in the log: whole seconds, then a count within the second.
        try catalog.database.run(
          """
          INSERT OR REPLACE INTO properties SELECT id, ?2,
            (SELECT max(?3 * 1000, coalesce(max(value) + 1, 0)) FROM properties WHERE name = ?2)
          FROM items WHERE id = ?1
          """, .integer(id), name, .integer(time))
      }
      try catalog.database.run(
        """
        DELETE FROM properties WHERE name = ?1 AND value <=
          (SELECT value FROM properties WHERE name = ?1 ORDER BY value DESC LIMIT 1 OFFSET ?2)
        """, name, .integer(Limits.recentCount))
    }
  }

  /// The tag without the spaces around it.
  package static func checked(tag: String) throws -> String {
    let tag = tag.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    guard (1...Limits.tagLength).contains(tag.utf8.count) else { throw ItemError.badTag }
    return tag
  }

  private func annotate(_ paths: [VaultPath], _ change: (_ id: Int) throws -> Void) throws {
    guard !paths.contains(.root) else { throw ItemError.isRoot }
    try catalog.write { for path in paths { try change(catalog.item(at: path).id) } }
  }
}
