import Platform
import VaultStorage

/// What an import did.
public struct ImportReport: Sendable {
  /// Files and links that were stored.
  public internal(set) var added = 0
  public internal(set) var addedBytes = 0
  /// Files and links that the vault had already, with the same content.
  public internal(set) var unchanged = 0
  /// Items that got another name, because theirs was taken.
  public internal(set) var renamed: [(wanted: VaultPath, given: VaultPath)] = []
  public package(set) var skipped: [Skipped] = []
}

/// Puts items into a vault from any source, and commits them in batches.
///
/// Content is written without the vault's lock. Names are settled in the commit, so imports can
/// run side by side.
package final class Importer {
  /// Called once the item is durable, with its place, or with the reason why it was left out.
  package typealias Completion = (Result<Item, any Error>) -> Void

  /// A folder of the import, which the vault may or may not have yet.
  package final class Folder {
    fileprivate let parent: Folder?
    fileprivate let wanted: Item
    /// What the vault had when the import reached it, or got in a commit since.
    fileprivate var known: Item?
    fileprivate var checkedInBatch = -1
    /// Whether there can be anything in it to compare with.
    fileprivate var isOld: Bool

    fileprivate init(parent: Folder?, wanted: Item, known: Item?) {
      (self.parent, self.wanted, self.known, isOld) = (parent, wanted, known, known != nil)
    }

    package var path: VaultPath { (known ?? wanted).path }
  }

  private struct Entry {
    var item: Item
    let folder: Folder
    var content: StagedContent?
    /// A stream can only be compared with what is there once it has been written.
    var needsComparing = false
    let completion: Completion?
  }

  private static let batchBytes = 128 << 20
  private static let batchItems = 25_000

  package let destination: Folder
  package var report = ImportReport()
  /// When the next items count as added, if not now.
  var addedTime: Timestamp?
  private let catalog: Catalog
  private let replacing: Bool
  private let job: Job
  private let writer: ContentWriter
  private var comparer: ContentComparer?
  private var folders: [Folder]
  private var entries: [Entry] = []
  private var pendingBytes = 0
  private var batchNumber = 0

  /// Runs `body` with an importer into `path`, which is made if it is missing, and commits the
  /// last batch.
  package static func run(
    into vault: Vault, at path: VaultPath, replacing: Bool, expectedBytes: Int, job: Job,
    _ body: (Importer) throws -> Void
  ) throws -> ImportReport {
    let importer = try Importer(vault, path, replacing, expectedBytes, job)
    defer { importer.writer.close() }
    try body(importer)
    try importer.commit()
    return importer.report
  }

  private init(
    _ vault: Vault, _ path: VaultPath, _ replacing: Bool, _ expectedBytes: Int, _ job: Job
  ) throws {
    try vault.lane.file.checkWritable()
    let known = try vault.catalog.read { try vault.catalog.find(path) }
    if let known, known.kind != .folder { throw ItemError.notAFolder(path) }
    destination = Folder(
      parent: nil, wanted: Item(new: .folder, at: path, attributes: .newFolder), known: known)
    (catalog, folders, self.replacing, self.job) = (vault.catalog, [destination], replacing, job)
    writer = ContentWriter(volume: vault.volume, expectedBytes: expectedBytes, job: job)
  }

  /// Merges with a folder of the same name.
  package func addFolder(_ name: [UInt8], in parent: Folder, attributes: Item.Attributes) throws
    -> Folder
  {
    let wanted = Item(new: .folder, at: try path(name, in: parent), attributes: attributes)
    let folder = Folder(
      parent: parent, wanted: wanted, known: try namesake(of: wanted, in: parent) { _ in true })
    folders.append(folder)
    try commitIfFull()
    return folder
  }

  package func addLink(
    _ name: [UInt8], to target: [UInt8], in folder: Folder, attributes: Item.Attributes,
    completion: Completion? = nil
  ) throws {
    let item = Item(
      new: .link, at: try path(name, in: folder), attributes: attributes, linkTarget: target)
    if let same = try namesake(of: item, in: folder, where: { $0.linkTarget == target }) {
      return keep(same, completion)
    }
    try append(Entry(item: item, folder: folder, completion: completion))
  }

  /// Adds a file that workers read in parallel. A failure of `source` goes to `completion`.
  package func addFile(
    _ name: [UInt8], size: Int, from source: any ContentSource, in folder: Folder,
    attributes: Item.Attributes, completion: Completion? = nil
  ) throws {
    guard size <= Limits.itemSize else { throw ItemError.tooLarge }
    let item = Item(new: .file, at: try path(name, in: folder), size: size, attributes: attributes)
    let same = try namesake(of: item, in: folder) { candidate in
      var isSame = false
      do {
        try source.withReader { isSame = try hasContent(candidate, sameAs: $0) }
      } catch _ where !job.isCancelled {
        return false
      }
      return isSame
    }
    if let same {
      job.advance(size)
      return keep(same, completion)
    }
    try append(
      Entry(
        item: item, folder: folder, content: writer.add(length: size, from: source),
        completion: completion))
  }

  /// Adds a stream, up to its end or `size`. `read` fills a buffer, unless the stream ends. With
  /// `extents`, the stream holds only those parts of the file, and the rest is holes.
  @inline(never)  // Swift 6.3's optimizer crashes when it inlines this.
  package func addStream(
    _ name: [UInt8], size: Int? = nil, extents: [Range<Int>]? = nil, in folder: Folder,
    attributes: Item.Attributes,
    completion: Completion? = nil, read: (UnsafeMutableRawBufferPointer) throws -> Int
  ) throws {
    let path = try path(name, in: folder)
    guard size ?? 0 <= Limits.itemSize else { throw ItemError.tooLarge }
    let content =
      if let size, let extents {
        try writer.add(length: size, extents: extents, reading: read)
      } else {
        try writer.add(limit: size ?? Limits.itemSize + 1, reading: read)
      }
    guard content.length <= Limits.itemSize else { throw ItemError.tooLarge }
    let item = Item(new: .file, at: path, size: content.length, attributes: attributes)
    try append(
      Entry(
        item: item, folder: folder, content: content, needsComparing: true, completion: completion))
  }

  /// Adds a file of this or another vault, with its holes.
  func addCopy(
    of file: Item, from vault: Vault, reader: ContentReader, as name: [UInt8], in folder: Folder,
    attributes: Item.Attributes, completion: Completion? = nil
  ) throws {
    let slices = try vault.catalog.read { try vault.catalog.slices(of: file.id) }
    var length = 0
    let packed = slices.map { slice in
      defer { length += slice.part.count }
      return Slice(position: length, run: slice.run, part: slice.part)
    }
    try addStream(
      name, size: file.size, extents: slices.map { $0.extent.clamped(to: 0..<file.size) }.merged(),
      in: folder,
      attributes: attributes, completion: completion,
      read: ContentStream(slices: packed, range: 0..<length, reader: reader).read)
  }

  /// Makes all that was added durable.
  package func commit() throws {
    guard !entries.isEmpty || !folders.isEmpty else { return }
    try writer.flush()
    try entries.removeAll { try !isWorthStoring($0) }
    let batch = entries
    try job.check()
    batchNumber += 1
    let stored = try catalog.write {
      for folder in folders { _ = try resolve(folder) }
      return try batch.map(store)
    }
    writer.release()
    destination.isOld = true
    (folders, entries, pendingBytes) = ([], [], 0)
    for (entry, item) in zip(batch, stored) {
      report.added += 1
      report.addedBytes += entry.content?.length ?? 0
      entry.completion?(.success(item))
    }
  }

  private func path(_ name: [UInt8], in folder: Folder) throws -> VaultPath {
    try job.check()
    try VaultPath.check(name: name)
    guard folder.path.names.count < Limits.depth else { throw ItemError.tooDeep }
    return folder.path.appending(name)
  }

  private func append(_ entry: Entry) throws {
    var entry = entry
    entry.item.added = addedTime ?? entry.item.added
    entries.append(entry)
    pendingBytes += entry.item.size
    try commitIfFull()
  }

  private func commitIfFull() throws {
    if pendingBytes >= Self.batchBytes || entries.count + folders.count >= Self.batchItems {
      try commit()
    }
  }

  private func keep(_ existing: Item, _ completion: Completion?) {
    report.unchanged += 1
    completion?(.success(existing))
  }

  private func isWorthStoring(_ entry: Entry) throws -> Bool {
    guard let content = entry.content else { return true }
    if let failure = content.failure {
      entry.completion?(.failure(failure))
      return false
    }
    guard entry.needsComparing else { return true }
    let same = try namesake(of: entry.item, in: entry.folder) { candidate in
      let staged = ContentStream(
        slices: content.slices, range: 0..<content.length, reader: try lazyComparer().stagedReader)
      return try hasContent(candidate) { buffer, _ in _ = try staged.read(into: buffer) }
    }
    if let same { keep(same, entry.completion) }
    return same == nil
  }

  /// An item of this kind and size that an earlier import left under this name or a numbered one.
  private func namesake(of item: Item, in folder: Folder, where matches: (Item) throws -> Bool)
    throws -> Item?
  {
    guard folder.isOld, let parent = folder.known else { return nil }
    for number in 0... {
      let name = VaultPath.alternative(number, to: item.path.name, isFolder: item.kind == .folder)
      guard let other = try catalog.read({ try catalog.child(name, of: parent) }) else { break }
      // A file that is to be replaced is kept only if nothing about it would change.
      let isToBeReplaced = replacing && item.kind != .folder && other.kind != .folder
      let isAlike = other.kind == item.kind && other.size == item.size
      if isAlike, !isToBeReplaced || other.attributes == item.attributes, try matches(other) {
        return other
      }
      if isToBeReplaced { break }
    }
    return nil
  }

  private func hasContent(_ item: Item, sameAs read: ContentSource.Read) throws -> Bool {
    let slices = try catalog.read { try catalog.slices(of: item.id) }
    return try lazyComparer().isSame(slices, size: item.size, as: read)
  }

  private func lazyComparer() throws -> ContentComparer {
    let made = try comparer ?? ContentComparer(lane: catalog.volume.lane, job: job)
    comparer = made
    return made
  }

  /// Looks the folder up again in each batch, since another command may have moved or removed it.
  private func resolve(_ folder: Folder) throws -> Item {
    if folder.checkedInBatch == batchNumber, let known = folder.known { return known }
    let item =
      try folder.parent.map { parent in
        try settle(folder.wanted, in: resolve(parent), reporting: folder.known == nil) {
          $0.kind == .folder
        }
      } ?? catalog.makeFolders(folder.wanted.path)
    (folder.known, folder.checkedInBatch) = (item, batchNumber)
    return item
  }

  private func store(_ entry: Entry) throws -> Item {
    let parent = try resolve(entry.folder)
    var isReplacing = false
    var item = try settle(entry.item, in: parent, reporting: true) {
      isReplacing = replacing && $0.kind != .folder
      return isReplacing
    }
    if isReplacing {
      try catalog.replace(item, with: entry.item)
      item = try catalog.child(item.path.name, of: parent) ?? item
    }
    try catalog.insert(entry.content?.slices ?? [], of: item.id)
    return item
  }

  /// Inserts the item under the first name that is free, or returns one there that `serves`.
  private func settle(_ wanted: Item, in parent: Item, reporting: Bool, serves: (Item) -> Bool)
    throws -> Item
  {
    var (item, number) = (wanted, 0)
    if !wanted.path.names.dropLast().elementsEqual(parent.path.names) {
      item.path = parent.path.appending(wanted.path.name)
    }
    while try !catalog.insert(&item, in: parent) {
      if let other = try catalog.child(item.path.name, of: parent), serves(other) {
        item = other
        break
      }
      number += 1
      item.path = parent.path.appending(
        VaultPath.alternative(number, to: wanted.path.name, isFolder: wanted.kind == .folder))
    }
    if reporting, number > 0 {
      report.renamed.append((parent.path.appending(wanted.path.name), item.path))
    }
    return item
  }
}
