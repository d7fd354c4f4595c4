import AgeFormat
import CryptoLayer
import FoundationEssentials
import LockPolicy
import Platform
import VaultStorage

public enum BackupError: ExplainedError {
  case weakPassphrase
  case badArchive(String)
  case badMetadata
  case damagedItem(VaultPath)
  /// A restore ended early, after this many files were committed.
  case incomplete(restored: Int, cause: Explanation)

  public var explanation: Explanation {
    switch self {
    case .weakPassphrase:
      Explanation(
        .usage,
        "that passphrase is too weak: no device secret guards a backup, so anyone with the file can guess at it",
        hint:
          "Use \(PIN.minimumPortableLength) characters or more without a pattern, such as five random words."
      )
    case .badArchive(let cause):
      Explanation(
        .damaged, "the backup does not hold a whole tar archive (\(cause))",
        hint: "Look inside it with 'age -d FILE | tar t'.")
    case .badMetadata:
      Explanation(
        .failed, "the backup's tags and note details cannot be read",
        hint: "If a newer mvault made it, upgrade.")
    case .damagedItem(let path):
      Explanation(
        .damaged, "\(path) is damaged, so the backup is not whole",
        hint: "Run 'mvault verify' and remove what it names, or back up other paths.")
    case .incomplete(let restored, let cause):
      Explanation(
        cause.kind,
        "\(cause.problem). The restore is incomplete: it kept \(restored.counting("whole file"))",
        hint: cause.hint)
    }
  }
}

/// The first line of a backup's one extra entry. Each further line is an item's `Annotations`.
struct BackupPreamble: Codable {
  static let entryName = Array(".mvault-metadata.jsonl".utf8)
  static let currentFormat = 1

  var format = currentFormat
  let label: String
  let timeoutSeconds: Int
  let keepsRecents: Bool
}

extension AgeLock {
  /// Refuses a passphrase that could be guessed.
  public static func checked(passphrase: SecureBytes) throws -> AgeLock {
    do { try PIN(typed: passphrase).checkFit(portable: true, allowWeak: false) } catch {
      throw BackupError.weakPassphrase
    }
    return .passphrase(passphrase)
  }
}

extension Vault {
  /// Writes a backup to a new file, which has its name only once it is whole and durable.
  /// Returns the number of files and links in it.
  @discardableResult
  public func backUp(
    _ paths: [VaultPath] = [.root], to path: FilePath, lock: AgeLock, replacing: Bool = false,
    job: Job = Job()
  ) throws -> Int {
    guard replacing || !path.exists else { throw ItemError.existsOutside }
    guard !store.isNeededToUnlock(try? path.status()) else { throw ItemError.neededToUnlock }
    let draft = path.parent.appending(".\(Random.bytes(8).hex).incomplete")
    let file = try draft.open(.createNew)
    defer { try? draft.remove() }
    if let available = try file.availableBytes(), case let bytes = try size(of: paths),
      bytes > available
    {
      throw StorageError.notEnoughSpace(needed: bytes, available: available)
    }
    return try backUp(paths, lock: lock, job: job) { bytes in
      try file.write(bytes)
      file.startWriteback()
    } complete: {
      try file.sync()
      try draft.rename(to: path, replacing: replacing)
      try path.syncParent()
    }
  }

  /// Streams a backup: a tar archive in the age format. `complete` makes it durable.
  @discardableResult
  public func backUp(
    _ paths: [VaultPath] = [.root], lock: AgeLock, job: Job = Job(),
    output: @escaping (UnsafeRawBufferPointer) throws -> Void, complete: () throws -> Void = {}
  ) throws -> Int {
    let (tops, start) = (try paths.outermost.map(item(at:)), Timestamp.now)
    job.expect(try size(of: tops.map(\.path)))
    let age = try AgeWriter(lock: lock, output: output)
    defer { age.close() }
    let tar = try TarWriter(output: age.write)
    defer { tar.close() }
    recordExport(of: paths)
    let reader = try ContentReader(lane: lane)
    var count = 0
    for top in tops {
      if top.kind == .folder, !top.path.isRoot { try tar.begin(top, as: top.path.bytes) }
      try forEachItem(in: top.path, recursively: true) { item in
        try job.check()
        try write(item, to: tar, reader: reader, job: job)
        if item.kind != .folder { count += 1 }
      }
    }
    try writeMetadata(within: paths, to: tar)
    try tar.finish()
    try age.finish()
    try complete()
    if paths.contains(.root) {
      try? catalog.write(mayUseHeadroom: true) {
        try catalog.set("backup", to: .integer(start.seconds))
      }
    }
    return count
  }

  private func write(_ listed: Item, to tar: TarWriter, reader: ContentReader, job: Job) throws {
    // Its size and its content must be of one moment.
    guard
      let file = try catalog.read({
        try catalog.entry(id: listed.id).map { try catalog.snapshot(of: $0.item) }
      })
    else { return }
    let (size, extents) = (file.item.size, file.slices.map(\.extent).merged())
    let hasHoles = file.item.kind == .file && size > 0 && extents != [0..<size]
    // No extents at all would mean that the file has no holes.
    try tar.begin(
      file.item, as: listed.path.bytes, extents: hasHoles ? extents + [size..<size] : [])
    guard file.item.kind == .file else { return }
    do {
      try Self.fillingHoles(
        in: 0..<file.item.size, job: job,
        content: { sink in
          guard file.slices.count <= 2 else {
            return try read(file.slices, of: listed.id, job: job, sink: sink)
          }
          try read(file.slices, of: listed.id, with: reader, job: job, sink: sink)
        }, receive: tar.write)
    } catch StorageError.contentDamaged {
      throw BackupError.damagedItem(listed.path)
    }
  }

  private func writeMetadata(within paths: [VaultPath], to tar: TarWriter) throws {
    let settings = try settings()
    var lines: [UInt8] = []
    func append(_ value: some Encodable) throws {
      lines += try JSON.bytes(of: value) + [UInt8(ascii: "\n")]
    }
    try append(
      BackupPreamble(
        label: settings.label, timeoutSeconds: settings.timeout.secondsRoundedUp,
        keepsRecents: settings.keepsRecents))
    try forEachAnnotation(within: paths, append)
    // The vault may hold a file of that name, from a backup that was unpacked by hand.
    var name = BackupPreamble.entryName
    while try catalog.read({ try catalog.child(name, of: .root) }) != nil {
      name.append(UInt8(ascii: "_"))
    }
    var entry = Item(new: .file, at: .root, size: lines.count, attributes: Item.Attributes())
    entry.added = Timestamp(seconds: 0)
    try tar.begin(entry, as: name)
    try lines.withUnsafeBytes(tar.write)
  }
}
