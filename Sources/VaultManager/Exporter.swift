import CryptoLayer
import Platform
import Synchronization
import VaultStorage

/// What `export` wrote.
public struct ExportReport: Sendable {
  /// Files and links.
  public let written: Int
  public let skipped: [Skipped]
}

extension Vault {
  /// Writes items into `folder`, each under its last name, and syncs them. Nothing that is there
  /// is overwritten unless `replacing`, and no link is followed. `substitute` may give other
  /// content for a file; one for which it throws is left out.
  public func export(
    _ paths: [VaultPath], to folder: FilePath, replacing: Bool = false, job: Job = Job(),
    substitute: (@Sendable (Item) throws -> [UInt8]?)? = nil
  )
    throws -> ExportReport
  {
    _ = try paths.map(item(at:))
    try folder.makeFolders()
    let output = try folder.open(.folder)
    // A damaged catalog has no sure size, and is the time to save whatever can be saved.
    let bytes = (try? size(of: paths)) ?? 0
    if !replacing, let available = try output.availableBytes(),
      min(bytes, try size(of: [.root])) > available
    {
      throw StorageError.notEnoughSpace(needed: bytes, available: available)
    }
    job.expect(bytes)
    recordExport(of: paths)
    let exporter = Exporter(vault: self, output: output, replacing: replacing, job: job)
    exporter.substitute = substitute
    return try exporter.run(paths)
  }
}

private final class Exporter {
  /// Up to this many files are synced one by one. For more, one flush of the disk is faster.
  private static let syncLimit = 16

  var substitute: (@Sendable (Item) throws -> [UInt8]?)?
  private let vault: Vault
  private let output: File
  private let replacing: Bool
  private let reader: BulkReader
  private var newFolders: [(path: FilePath, attributes: Item.Attributes)] = []
  private var started = 0
  private let written = Atomic(0)

  init(vault: Vault, output: File, replacing: Bool, job: Job) {
    (self.vault, self.output, self.replacing) = (vault, output, replacing)
    reader = BulkReader(vault: vault, job: job)
  }

  func run(_ paths: [VaultPath]) throws -> ExportReport {
    defer { reader.close() }
    try reader.attempt(.root) {
      try vault.forEachSelected(by: paths) {
        try export($0, into: output, at: FilePath(bytes: Array(".".utf8), base: output))
      }
    }
    let skipped = try reader.finish()
    // Last, because filling a folder changes its time, and its mode may forbid filling it.
    for (path, attributes) in newFolders.reversed() {
      if let folder = try? path.open([.folder, .notThroughLink]) {
        Self.apply(attributes, to: folder)
      }
    }
    if started > Self.syncLimit { try output.syncFileSystem() } else { try output.sync() }
    return ExportReport(written: written.load(ordering: .relaxed), skipped: skipped)
  }

  private func export(_ item: Item, into folder: File, at folderPath: FilePath) throws {
    let target = FilePath(bytes: item.path.name, base: folder)
    started += item.kind == .folder ? Self.syncLimit + 1 : 1
    try reader.attempt(item) {
      switch item.kind {
      case .folder:
        let path = folderPath.appending(item.path.name)
        do {
          try target.makeFolder()
          newFolders.append((path, item.attributes))
        } catch let error as SystemError where error.isTaken {
          guard try target.status().kind == .folder else { throw ItemError.existsOutside }
        }
        let opened = try target.open([.folder, .notThroughLink])
        try vault.forEachChild(of: item) { try export($0, into: opened, at: path) }
      case .link:
        try place(target, inOneStep: true) {
          try $0.makeLink(to: item.linkTarget)
          try? $0.setModified(item.attributes.modified)
        }
      case .file:
        let syncs = started <= Self.syncLimit
        try reader.add(item) { [unowned self] in
          try write(item, content: $0, to: target, syncing: syncs)
        }
      }
    }
  }

  private func write(_ item: Item, content: BulkReader.Content, to target: FilePath, syncing: Bool)
    throws
  {
    let other = try substitute?(item)
    let size = other?.count ?? item.size
    try place(target, inOneStep: size <= Layout.chunkSize) { path in
      let file = try path.open(.createNew)
      do {
        var end = 0
        func put(_ bytes: UnsafeRawBufferPointer, at position: Int) throws {
          try file.write(bytes, at: position)
          end = position + bytes.count
        }
        try other?.withUnsafeBytes { try put($0, at: 0) } ?? content(put)
        if end != size { try file.resize(to: size) }
        // A set-user-ID file from someone else's archive must not come out as this user's.
        Self.apply(
          Item.Attributes(mode: item.attributes.mode & 0o1777, modified: item.attributes.modified),
          to: file)
        if syncing { try file.sync() }
      } catch {
        try? path.remove()
        throw error
      }
    }
  }

  /// Has `create` make the target, or a draft that becomes it, so no half file bears its name.
  private func place(_ target: FilePath, inOneStep: Bool, create: (FilePath) throws -> Void) throws
  {
    do {
      if inOneStep, !replacing {
        try create(target)
      } else {
        guard replacing || !target.exists else { throw ItemError.existsOutside }
        if vault.store.isNeededToUnlock(try? target.status()) { throw ItemError.neededToUnlock }
        let draft = FilePath(bytes: Array(".mvault-\(Random.bytes(8).hex)".utf8), base: target.base)
        try create(draft)
        do {
          try draft.rename(to: target, replacing: replacing)
        } catch {
          try? draft.remove()
          throw error
        }
      }
    } catch let error as SystemError where error.isTaken {
      throw ItemError.existsOutside
    }
    written.add(1, ordering: .relaxed)
  }

  /// Some file systems, such as FAT, cannot keep these. That is no reason to withhold the file.
  private static func apply(_ attributes: Item.Attributes, to file: File) {
    try? file.setMode(attributes.mode)
    try? file.setModified(attributes.modified)
  }
}
