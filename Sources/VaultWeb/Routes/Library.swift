import Platform
import VaultManager
import VaultMedia

/// Lists of items, and what is known of one.
extension Route {
  static let library = [
    Route("list") { try Listing($0).page() },
    Route("count") { try Listing($0).count() },
    Route("ids") { try Listing($0).ids().map(String.init) },
    Route("cards") { try $0.vault.cards(of: $0.items()) },
    Route("examine") { call in
      ["isDone": try call.vault.examineFiles(job: call.job, until: .now + .milliseconds(400))]
        as JSON
    },
    Route("tags") { try $0.vault.allTags().map { ["name": $0.name, "count": $0.count] as JSON } },
    Route("folders") { call in
      var folders: [Item] = []
      let parent = try call.vault.item(at: call.folder())
      try call.vault.forEachChild(of: parent) { if $0.kind == .folder { folders.append($0) } }
      return try call.vault.cards(of: Book.naturallySorted(folders, by: \.path.name))
    },
    Route("trail") { call in
      let (vault, path) = (try call.vault, try call.item().path)
      return try vault.cards(
        of: path.names.indices.map {
          try vault.item(at: VaultPath(names: Array(path.names[...$0])))
        })
    },
    Route("info") { call in
      let (vault, item) = (try call.vault, try call.item())
      return [
        "type": try vault.details(of: item).type, "tags": try vault.tags(of: item),
        "size": item.kind == .folder ? try vault.size(of: [item.path]) : item.size,
        "modified": item.attributes.modified.seconds, "added": item.added.seconds,
        "target": item.kind == .link ? item.linkTarget.text : nil,
        "facts": (try? call.media.facts(of: item, job: call.job)) ?? MediaFacts(),
      ] as JSON
    },
    Route("sha256") { try $0.vault.sha256(of: $0.item(), job: $0.job).hex },
    action("opened") { try $0.vault.markOpened($0.item()) },
  ]

  static let organising = [
    Route("folder/new") { call in
      let (vault, path) = (try call.vault, try call.folder().appending(call.name()))
      try vault.makeFolders([path], mayExist: false)
      return try vault.card(of: vault.item(at: path))
    },
    action("rename") { call in
      let (vault, path) = (try call.vault, try call.item().path)
      let new = try path.parent.appending(call.name())
      try vault.catalog.write {
        // `move` would take a folder of that name for the destination.
        guard try new == path || vault.catalog.find(new) == nil else { throw ItemError.exists(new) }
        if new != path { try vault.move([path], to: new) }
      }
    },
    action("move") { try $0.vault.move($0.paths().outermost, to: $0.folder()) },
    action("remove") { call in
      let paths = try call.paths()
      guard !paths.contains(.root) else { throw ItemError.isRoot }
      try call.vault.remove(paths.outermost, recursively: true)
    },
    action("tag") { call in
      try call.vault.changeTags(
        of: call.paths(), adding: call.fields.optional("add") ?? [],
        removing: call.fields.optional("remove") ?? [])
    },
    action("favourite") { try $0.vault.setFavourite($0.fields.flag("isOn"), $0.paths()) },
    Route("send") { call in
      let (vault, paths) = (try call.vault, try call.paths().outermost)
      let options = ImportOptions(move: try call.fields.flag("moves"))
      let other = try call.session.recipient(call.pin(0), from: vault)
      return try vault.send(paths, to: other, options: options, job: call.job).summary
    },
    action("room") { try $0.vault.checkRoom(for: $0.fields.number("bytes")) },
  ]
}

/// What one view of the library holds. The plain gallery comes from its index. Anything else is
/// searched for once, and the visit keeps the result for the pages that follow.
private struct Listing {
  private static let pageLimit = 500

  private let call: Call
  private let vault: Vault
  private let category: VaultManager.Category?
  private let showsScans: Bool
  private var query: Query

  init(_ call: Call) throws {
    let fields = call.fields
    (self.call, vault) = (call, try call.vault)
    (category, showsScans) = (try fields.choice("category"), try fields.flag("isScan"))
    query = Query(try fields.optional("text") ?? "")
    query.folder = try call.folder()
    query.isRecursive = try fields.optional("folder", as: String.self) == nil || !query.text.isEmpty
    query.categories = Set([category].compactMap { $0 })
    query.tags = try fields.optional("tag").map { [$0] } ?? []
    (query.isFavourite, query.isRecent) = (
      try fields.flag("isFavourite"), try fields.flag("isRecent")
    )
    query.order = try fields.choice("order") ?? .taken
    query.isReversed = try fields.optional("isReversed") ?? true
  }

  /// Whether nothing but the kind narrows it.
  private var isEverything: Bool {
    query.isRecursive && query.text.isEmpty && query.tags.isEmpty && !query.isFavourite
      && !query.isRecent && !showsScans
  }

  /// A store that cannot be written cannot bring new files into the index.
  private var isGallery: Bool {
    isEverything && query.order == .taken && query.isReversed && !vault.isReadOnly
  }

  func page() throws -> JSON {
    let (start, limit) = (
      try call.fields.number("start"), min(try call.fields.number("limit"), Self.pageLimit)
    )
    guard isGallery else {
      let (ids, resolver) = (try ids(), ItemResolver(catalog: vault.catalog))
      let items = try vault.catalog.read {
        try ids.dropFirst(start).prefix(limit).map(resolver.item)
      }
      return ["items": try vault.cards(of: items), "count": ids.count]
    }
    let after = try call.fields.optional("after", as: [String].self)?.compactMap { Int($0) }
    let cursor = after.flatMap { $0.count == 2 ? GalleryPage.Cursor(date: $0[0], id: $0[1]) : nil }
    let page = try vault.gallery(
      of: category, after: cursor ?? .start, skip: cursor == nil ? start : 0, limit: limit)
    return [
      "items": try vault.cards(of: page.items), "end": page.end.map { ["\($0.date)", "\($0.id)"] },
      "isSorting": try vault.hasUnexaminedFiles(),
    ]
  }

  func count() throws -> Int { try isGallery ? vault.galleryCount(of: category) : ids().count }

  func ids() throws -> [Int] {
    guard !isGallery else { return try vault.galleryIDs(of: category) }
    let (name, visit): (String, Visit) = (try call.fields.value("listing"), try call.visit)
    if let kept = visit.desk.withLock({ $0.listings.first { $0.name == name } }) { return kept.ids }
    let ids = try search()
    visit.desk.withLock { $0.listings = $0.listings.suffix(3) + [(name, ids)] }
    return ids
  }

  private func search() throws -> [Int] {
    if showsScans { return try call.media.scans().map(\.id) }
    // Without a package that a reader needs, names are still found.
    if !query.text.isEmpty, !vault.isReadOnly {
      _ = try? call.media.study(.text, until: .now + .milliseconds(200), job: call.job)
    }
    var (folders, files): ([Int], [Int]) = ([], [])
    try vault.find(query, job: call.job) {
      if $0.kind == .folder { folders.append($0.id) } else { files.append($0.id) }
    }
    return isEverything ? files : folders + files
  }
}
