import Platform
import VaultStorage

/// How `add` and `send` treat their sources and what is in their way.
public struct ImportOptions: Sendable {
  /// Where the items go. It is made if it is missing.
  public var folder: VaultPath
  /// Replace a file of the same name. Otherwise the new one becomes "name (1)".
  public var replace: Bool
  /// Remove each source once its copy is durable.
  public var move: Bool

  public init(folder: VaultPath = .root, replace: Bool = false, move: Bool = false) {
    (self.folder, self.replace, self.move) = (folder, replace, move)
  }
}

extension Vault {
  /// Copies files and trees into the vault, each under its last name. What cannot be copied is
  /// in the report's `skipped`; the rest is durable.
  @discardableResult
  public func add(_ sources: [FilePath], options: ImportOptions = ImportOptions(), job: Job = Job())
    throws -> ImportReport
  {
    try add(sources.map { ($0, Self.name(of: $0)) }, options: options, job: job)
  }

  /// As `add`, under names of the caller's choosing.
  package func add(_ roots: [(path: FilePath, name: [UInt8])], options: ImportOptions, job: Job)
    throws
    -> ImportReport
  {
    try options.folder.check()
    let protected = options.move ? store.filesNeededToUnlock : [store.identity]
    let tree = SourceTree(
      roots: roots, depthLimit: Limits.depth - options.folder.names.count,
      admit: { [self] status in
        guard !protected.contains(status.identity) else { throw ItemError.neededToUnlock }
        // Such a file would be taken for its own copy, and a move would then remove it.
        guard status.identity.device != mountedDevice.load(ordering: .sequentiallyConsistent) else {
          throw ItemError.inOwnMount
        }
      }, job: job)
    // A tree too large to remember is walked twice.
    var (remembered, count, bytes): ([SourceEntry]?, Int, Int) = ([], 0, 0)
    try tree.walk { entry in
      (count, bytes) = (count + 1, min(bytes + entry.fileSize, 1 << 60))
      guard count <= Limits.itemCount else { throw ItemError.tooMany }
      if count > 50_000 { remembered = nil }
      remembered?.append(entry)
    }
    try checkRoom(for: bytes, lessWhatIsAt: roots.map { options.folder.appending($0.name) })
    job.expect(bytes)
    return try Importer.run(
      into: self, at: options.folder, replacing: options.replace, expectedBytes: bytes, job: job
    ) {
      let copier = TreeCopier(importer: $0, move: options.move)
      try remembered?.forEach(copier.copy) ?? tree.walk(copier.copy)
      try copier.finish()
    }
  }

  /// Stores a stream, up to its end, as the file at `path`.
  @discardableResult
  public func add(stream: File, as path: VaultPath, replace: Bool = false, job: Job = Job()) throws
    -> ImportReport
  {
    try add(path, size: nil, replace: replace, job: job) { try stream.read(into: $0, job: job) }
  }

  /// Stores bytes as the file at `path`, in place of any that is there.
  public func write(_ content: [UInt8], to path: VaultPath) throws {
    if try catalog.read({ try catalog.find(path)?.kind }) == .folder {
      throw ItemError.notAFile(path)
    }
    _ = try add(path, size: content.count, replace: true, job: Job(), read: content.reader())
  }

  /// As `checkRoom(for:)`, for an import that may find some of its files there already.
  package func checkRoom(for bytes: Int, lessWhatIsAt paths: [VaultPath]) throws {
    guard (try? checkRoom(for: bytes)) == nil else { return }
    try checkRoom(for: paths.reduce(bytes) { $0 - ((try? size(of: [$1])) ?? 0) })
  }

  private func add(
    _ path: VaultPath, size: Int?, replace: Bool, job: Job,
    read: (UnsafeMutableRawBufferPointer) throws -> Int
  ) throws -> ImportReport {
    guard !path.isRoot else { throw ItemError.isRoot }
    return try Importer.run(
      into: self, at: path.parent, replacing: replace, expectedBytes: size ?? 0, job: job
    ) {
      try $0.addStream(
        path.name, size: size, in: $0.destination, attributes: Item.Attributes(), read: read)
    }
  }

  private static func name(of path: FilePath) -> [UInt8] {
    if let name = path.lastName, !FilePath.isDotName(name) { return name }
    return (try? path.resolved().lastName) ?? []
  }
}
