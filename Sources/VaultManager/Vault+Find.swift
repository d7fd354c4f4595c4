import Platform
import VaultStorage

extension Vault {
  public func find(_ query: Query, job: Job = Job()) throws -> [Item] {
    var items: [Item] = []
    try find(query, job: job) { items.append($0) }
    return items
  }

  /// As `find`, without holding all items in memory. Returns how many there are on all pages.
  @discardableResult
  public func find(_ query: Query, job: Job = Job(), _ visit: (Item) throws -> Void) throws -> Int {
    saveRecents()
    return try Search(vault: self, query: query, job: job).run(visit)
  }

  /// Examines the files of unknown type for someone who is waiting, unless there are too many to
  /// finish: those are for the background. False if any are left.
  package func examineFewFiles(within patience: Duration = .seconds(2), job: Job) throws -> Bool {
    guard try !hasUnexaminedFiles(beyond: isReadOnly ? 0 : 3000) else { return false }
    return try isReadOnly || examineFiles(job: job, until: .now + patience)
  }

  fileprivate func hasUnexaminedFiles(beyond count: Int) throws -> Bool {
    let query = """
      SELECT 1 FROM shelves CROSS JOIN items ON id >= number << ?1 AND id < (number + 1) << ?1
      WHERE examined = 0 AND NOT EXISTS (SELECT 1 FROM details WHERE item = id) AND kind = 0
      LIMIT 1 OFFSET ?2
      """
    return try catalog.read {
      try catalog.database.first(query, .integer(Shelves.randomBits), .integer(count)) { _ in true }
        ?? false
    }
  }
}

/// One run of a query: take candidates from the narrowest index, test each in full, and sort.
private final class Search {
  private let vault: Vault
  private let catalog: Catalog
  private let query: Query
  private let job: Job
  private let words: [SearchText]
  private let resolver: ItemResolver

  init(vault: Vault, query: Query, job: Job) {
    (self.vault, catalog, self.query, self.job) = (vault, vault.catalog, query, job)
    words = SearchText(Array(query.text.utf8)).words.sorted { $0.bytes.count > $1.bytes.count }
    resolver = ItemResolver(catalog: catalog)
  }

  func run(_ visit: (Item) throws -> Void) throws -> Int {
    if !words.isEmpty { try vault.indexNotes() }
    var results = SortedIDs()
    let ids = try catalog.read(candidates)
    // A file that is examined alone costs as much as 30 that are examined with all the others.
    if !query.categories.isEmpty, !vault.isReadOnly, try vault.hasUnexaminedFiles(beyond: 0) {
      let wanted = try catalog.read { try ids.count { try catalog.details(of: $0) == nil } }
      if wanted > 16, try !vault.hasUnexaminedFiles(beyond: 30 * wanted) {
        try vault.examineFiles(job: job)
      }
    }
    for id in ids {
      try job.check()
      try catalog.read {
        guard let item = try resolver.item(id: id), try isWanted(item) else { return }
        results.append(id, key: try sortKey(of: item))
      }
    }
    try results.forEachTie(in: query.page, reversed: query.isReversed) { ids, part in
      try job.check()
      var items = try catalog.read { try ids.compactMap(resolver.item) }
      if items.count > 1 {
        items = items.map {
          (key: SearchText($0.path.bytes).naturalSortKey + [0] + $0.path.bytes, item: $0)
        }
        .sorted { $0.key.lexicographicallyPrecedes($1.key) != query.isReversed }.map(\.item)
      }
      try items[part.clamped(to: items.indices)].forEach(visit)
    }
    return results.count
  }

  private func candidates() throws -> [Int] {
    let folder = try catalog.folder(at: query.folder)
    if !words.isEmpty { return try candidatesForText() }
    if let tag = query.tags.first {
      return try ids("SELECT item FROM tags WHERE caseless = ?", .text(SearchText.caseless(tag)))
    }
    let property: Property? =
      query.isRecent
      ? .opened : query.isFavourite ? .favourite : query.categories == [.note] ? .noteDate : nil
    if let property {
      return try ids("SELECT item FROM properties WHERE name = ?", .text(property.name))
    }
    guard query.isRecursive else {
      return try ids("SELECT id FROM items WHERE parent = ?", .integer(folder.id))
    }
    return try folder.path.isRoot ? ids("SELECT id FROM items") : catalog.ids(below: [folder.id])
  }

  /// The items that hold the rarest word themselves, and all in folders whose names hold it.
  private func candidatesForText() throws -> [Int] {
    var rarest: (word: SearchText, ranges: [Range<Int>])?
    for word in words.prefix(8) where rarest?.ranges.count ?? .max > 100 {
      let ranges = try catalog.index.candidates(for: word)
      if ranges.count < rarest?.ranges.count ?? .max { rarest = (word, ranges) }
    }
    guard let (word, ranges) = rarest else { return [] }
    var (found, folders): ([Int], [Int]) = ([], [])
    for range in ranges {
      try job.check()
      let bounds = [SQLValue.integer(range.lowerBound), .integer(range.upperBound)]
      try catalog.database.step("SELECT id, kind, name FROM items WHERE id >= ? AND id < ?", bounds)
      { row in
        found.append(row.integer(0))
        if row.integer(1) == Item.Kind.folder.rawValue, SearchText(row.blob(2)).contains(word) {
          folders.append(row.integer(0))
        }
        return true
      }
    }
    found = (found + (try catalog.ids(below: folders))).sorted()
    return found.indices.filter { $0 == 0 || found[$0] != found[$0 - 1] }.map { found[$0] }
  }

  private func ids(_ sql: String, _ arguments: SQLValue...) throws -> [Int] {
    var ids: [Int] = []
    try catalog.database.step(sql, arguments) {
      ids.append($0.integer(0))
      return true
    }
    return ids
  }

  private func isWanted(_ item: Item) throws -> Bool {
    let depth = item.path.names.count - query.folder.names.count
    guard item.path.isWithin(query.folder), query.isRecursive ? depth > 0 : depth == 1 else {
      return false
    }
    if let sizes = query.sizes, item.kind != .file || !sizes.contains(item.size) { return false }
    for (isAsked, property) in [(query.isFavourite, Property.favourite), (query.isRecent, .opened)]
    {
      if isAsked, try catalog.property(property, of: item.id) == .null { return false }
    }
    if !query.tags.isEmpty {
      let tags = try catalog.tags(of: item.id).map(SearchText.caseless)
      guard query.tags.map(SearchText.caseless).allSatisfy(tags.contains) else { return false }
    }
    if query.dates != Int.min...Int.max, try !query.dates.contains(date(of: item)) { return false }
    guard try holdsWords(item) else { return false }
    guard !query.categories.isEmpty else { return true }
    do {
      return try item.kind == .file && query.categories.contains(vault.details(of: item).category)
    } catch StorageError.contentDamaged {
      return query.categories.contains(.other)
    }
  }

  private func holdsWords(_ item: Item) throws -> Bool {
    var missing = words
    func strike(_ text: SearchText) -> Bool {
      missing.removeAll(where: text.contains)
      return !missing.isEmpty
    }
    guard !missing.isEmpty, strike(SearchText(item.path.bytes)) else { return true }
    for tag in try catalog.tags(of: item.id) where !strike(SearchText(Array(tag.utf8))) {
      return true
    }
    try catalog.database.step("SELECT folded FROM texts WHERE item = ?", [.integer(item.id)]) {
      strike(SearchText(folded: $0.blob(0)))
    }
    return missing.isEmpty
  }

  private func date(of item: Item) throws -> Int {
    if query.order == .taken, let taken = try catalog.details(of: item.id)?.taken {
      return taken.seconds
    }
    return try catalog.property(.noteDate, of: item.id).integer ?? item.attributes.modified.seconds
  }

  private func sortKey(of item: Item) throws -> [UInt8] {
    let number: Int? =
      switch query.order {
      case .name: nil
      case .date, .taken: try date(of: item)
      case .size: item.size
      case .added: item.added.seconds
      case .opened: try catalog.property(.opened, of: item.id).integer ?? 0
      }
    let head = number.map { withUnsafeBytes(of: ($0 ^ .min).bigEndian, Array.init) } ?? []
    return head + SearchText(item.path.name).naturalSortKey
  }
}

extension Catalog {
  /// The IDs of everything inside these folders, at any depth.
  func ids(below folders: [Int]) throws -> [Int] {
    var (found, waiting, seen): ([Int], [Int], Set<Int>) = ([], folders, Set(folders))
    while let folder = waiting.popLast() {
      try database.step("SELECT id, kind FROM items WHERE parent = ?", [.integer(folder)]) { row in
        found.append(row.integer(0))
        if row.integer(1) == Item.Kind.folder.rawValue, seen.insert(row.integer(0)).inserted {
          waiting.append(row.integer(0))
        }
        return true
      }
    }
    return found
  }
}

extension SQLValue {
  package var integer: Int? { if case .integer(let value) = self { value } else { nil } }
  package var text: String? { if case .text(let value) = self { value } else { nil } }
}
