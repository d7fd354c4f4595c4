import AgeFormat
import FoundationEssentials
import Platform
import VaultStorage

extension Vault {
  /// Adds all that a tar archive in an opened age file holds, as `add` would. An empty vault
  /// also takes the backup's settings.
  @discardableResult
  public func restore(
    from backup: AgeReader, options: ImportOptions = ImportOptions(), job: Job = Job()
  ) throws -> ImportReport {
    try options.folder.check()
    let wasEmpty = try statistics().items == 0
    return try Importer.run(
      into: self, at: options.folder, replacing: options.replace, expectedBytes: job.totalBytes,
      job: job
    ) { importer in
      do {
        try Restorer(
          vault: self, importer: importer, tar: TarReader(input: backup.next),
          takesSettings: wasEmpty
        ).run()
        // Only its end shows that the file is whole.
        while try !backup.next().isEmpty { try job.check() }
      } catch let error where Explanation(of: error).kind == .damaged {
        try importer.commit()
        throw importer.report.added == 0
          ? error
          : BackupError.incomplete(restored: importer.report.added, cause: Explanation(of: error))
      }
    }
  }
}

private final class Restorer {
  private static let lineLimit = 16 << 20

  private let vault: Vault
  private let importer: Importer
  private let tar: TarReader
  private let takesSettings: Bool
  private let placements: Placements
  /// The folders from the destination down to the latest entry, with their names in the archive.
  private var ancestors: [(name: [UInt8], folder: Importer.Folder)] = []
  private var hardLinks: [TarEntry] = []

  init(vault: Vault, importer: Importer, tar: TarReader, takesSettings: Bool) {
    (self.vault, self.importer, self.tar, self.takesSettings) = (
      vault, importer, tar, takesSettings
    )
    let destination = importer.destination.path
    placements = Placements { VaultPath(names: destination.names + $0.names) }
  }

  func run() throws {
    while let entry = try tar.next() {
      if entry.added?.seconds == 0, entry.path.starts(with: BackupPreamble.entryName) {
        try importer.commit()
        try applyMetadata()
      } else {
        try skippingIfUnfit(entry) { try add(entry) }
      }
    }
    try importer.commit()
    let reader = try ContentReader(lane: vault.lane)
    for link in hardLinks {
      try skippingIfUnfit(link) {
        let (path, target) = (VaultPath(bytes: link.path), VaultPath(bytes: link.target))
        guard let place = placements.place(of: target) else { throw ItemError.notFound(target) }
        let original = try vault.item(at: place)
        guard original.kind == .file else { throw ItemError.notAFile(target) }
        try importer.addCopy(
          of: original, from: vault, reader: reader, as: path.name, in: folder(at: path.parent),
          attributes: link.attributes)
      }
    }
  }

  private func add(_ entry: TarEntry) throws {
    let path = VaultPath(bytes: entry.path)
    try path.check()
    importer.addedTime = entry.added
    defer { importer.addedTime = nil }
    let completion: Importer.Completion = { [placements] in
      placements.record(path, at: try? $0.get().path)
    }
    switch entry.kind {
    case .item(.folder):
      _ = try folder(at: path, attributes: entry.attributes)
    case .item(.link):
      guard (1..<4096).contains(entry.target.count) else {
        throw ItemError.unsupportedKind("link without a valid target")
      }
      try importer.addLink(
        path.name, to: entry.target, in: folder(at: path.parent), attributes: entry.attributes,
        completion: completion)
    case .item(.file):
      try importer.addStream(
        path.name, size: entry.size, extents: entry.extents, in: folder(at: path.parent),
        attributes: entry.attributes,
        completion: completion
      ) { buffer in
        guard try tar.read(into: buffer) == buffer.count else {
          throw BackupError.badArchive("a file is shorter than its entry says")
        }
        return buffer.count
      }
    case .hardLink:
      hardLinks.append(entry)
    case .special:
      throw ItemError.unsupportedKind("device or pipe")
    }
  }

  /// Links are never followed here, so no entry can land outside the destination.
  private func folder(at path: VaultPath, attributes: Item.Attributes = .newFolder) throws
    -> Importer.Folder
  {
    let shared = zip(ancestors, path.names).prefix { $0.name == $1 }.count
    ancestors.removeLast(ancestors.count - shared)
    for name in path.names[shared...] {
      let isLast = ancestors.count == path.names.count - 1
      let parent = ancestors.last?.folder ?? importer.destination
      ancestors.append(
        (
          name,
          try importer.addFolder(name, in: parent, attributes: isLast ? attributes : .newFolder)
        ))
    }
    return ancestors.last?.folder ?? importer.destination
  }

  private func skippingIfUnfit(_ entry: TarEntry, _ body: () throws -> Void) throws {
    do { try body() } catch let error as ItemError where error != .tooMany {
      placements.record(VaultPath(bytes: entry.path), at: nil)
      importer.report.skipped.append(Skipped(name: entry.path.prefix(1000).printable, error: error))
    }
  }

  private func applyMetadata() throws {
    let (decoder, buffer) = (JSONDecoder(), try PageBuffer(count: 1 << 20))
    func decode<Value: Decodable>(_ line: ArraySlice<UInt8>) throws -> Value {
      do { return try decoder.decode(Value.self, from: Data(line)) } catch {
        throw BackupError.badMetadata
      }
    }
    var (rest, hasPreamble): ([UInt8], Bool) = ([], false)
    while case let count = try tar.read(into: buffer.bytes), count > 0 {
      var lines = (rest + buffer[0..<count]).split(
        separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)[...]
      rest = Array(lines.removeLast())
      guard rest.count <= Self.lineLimit else { throw BackupError.badMetadata }
      if !hasPreamble, let first = lines.popFirst() {
        try apply(decode(first))
        hasPreamble = true
      }
      try vault.apply(lines.map(decode), place: placements.place)
    }
  }

  private func apply(_ preamble: BackupPreamble) throws {
    guard preamble.format == BackupPreamble.currentFormat else { throw BackupError.badMetadata }
    guard takesSettings else { return }
    try vault.changeSettings { settings in
      if settings.label.isEmpty { settings.label = preamble.label }
      if settings.timeout == Settings().timeout {
        settings.timeout = .seconds(preamble.timeoutSeconds)
      }
      settings.keepsRecents = settings.keepsRecents && preamble.keepsRecents
    }
  }
}
