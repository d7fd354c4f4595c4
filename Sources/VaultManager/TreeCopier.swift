import Platform
import VaultStorage

/// Feeds a walk of this machine's files to an importer, and removes the sources if asked.
final class TreeCopier {
  private typealias Place = (name: [UInt8], folder: Importer.Folder)

  private let importer: Importer
  private let move: Bool
  /// The folders from the destination down to the current entry.
  private var ancestors: [Importer.Folder]
  private var topNames: Set<[UInt8]> = []
  private var sourceFolders: [FilePath] = []
  private var changedFiles: [(path: FilePath, place: Place)] = []

  init(importer: Importer, move: Bool) {
    (self.importer, self.move, ancestors) = (importer, move, [importer.destination])
  }

  func copy(_ entry: SourceEntry) throws {
    // The second source of one name must be able to see the first.
    if entry.depth == 0, !topNames.insert(entry.name).inserted { try importer.commit() }
    ancestors.removeLast(ancestors.count - 1 - entry.depth)
    let (path, folder) = (entry.path, ancestors[entry.depth])
    guard let status = unlessSkipped(path, entry.status.get) else { return }
    let source = SourceFile(path: path, status: status)
    switch status.kind {
    case .folder:
      ancestors.append(
        try importer.addFolder(entry.name, in: folder, attributes: status.attributes))
      if move { sourceFolders.append(path) }
    case .link:
      guard let target = unlessSkipped(path, path.linkTarget) else { return }
      try importer.addLink(entry.name, to: target, in: folder, attributes: status.attributes) {
        [unowned self] in settle($0, of: source)
      }
    case _ where status.size == 0:
      // Files in /proc have content and no size.
      try copyAsStream(path, to: (entry.name, folder))
    default:
      try importer.addFile(
        entry.name, size: status.size, from: source, in: folder, attributes: status.attributes
      ) {
        [unowned self] result in
        if case .failure(ItemError.changedWhileRead) = result {
          changedFiles.append((path, (entry.name, folder)))
        } else {
          settle(result, of: source)
        }
      }
    }
  }

  func finish() throws {
    try importer.commit()
    for (path, place) in changedFiles { try copyAsStream(path, to: place) }
    try importer.commit()
    // A folder that still holds a skipped file stays, and that file is reported already.
    for folder in sourceFolders.reversed() { try? folder.removeEmptyFolder() }
  }

  /// Reads to the end of the file, whatever its size was said to be.
  private func copyAsStream(_ path: FilePath, to place: Place) throws {
    guard let file = unlessSkipped(path, { try SourceFile.open(path) }),
      let status = unlessSkipped(path, file.status)
    else { return }
    guard status.kind == .file else { return skip(path, ItemError.changedWhileRead) }
    let source = SourceFile(path: path, status: status)
    var readFailure: (any Error)?
    do {
      try importer.addStream(
        place.name, in: place.folder, attributes: status.attributes,
        completion: { [unowned self] in settle($0, of: source) },
        read: { buffer in
          do {
            let count = try file.read(into: buffer)
            // Part old and part new is no copy of anything. A file that only grows is fine.
            let now = count < buffer.count ? try file.status() : status
            guard now.size > status.size || now.isUnchanged(since: status) else {
              throw ItemError.changedWhileRead
            }
            return count
          } catch {
            readFailure = error
            throw error
          }
        })
    } catch _ where readFailure != nil {
      readFailure.map { skip(path, $0) }
    }
  }

  private func settle(_ result: Result<Item, any Error>, of source: SourceFile) {
    unlessSkipped(source.path) {
      _ = try result.get()
      guard move else { return }
      guard try source.path.status().isUnchanged(since: source.status) else {
        throw ItemError.changedWhileRead
      }
      try source.path.remove()
    }
  }

  @discardableResult
  private func unlessSkipped<Value>(_ path: FilePath, _ body: () throws -> Value) -> Value? {
    do { return try body() } catch { skip(path, error) }
    return nil
  }

  private func skip(_ path: FilePath, _ error: any Error) {
    importer.report.skipped.append(Skipped(name: path.description, error: error))
  }
}

extension FileStatus {
  fileprivate var attributes: Item.Attributes { Item.Attributes(mode: mode, modified: modified) }
}
