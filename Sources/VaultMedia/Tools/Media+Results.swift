import MediaWorker
import Platform
import VaultManager

extension Media {
  /// The most files that one tool takes at a time.
  package static let inputLimit = 400

  /// Adds new files to a folder. None replaces a file that is there.
  func store(
    in folder: VaultPath, modified: Timestamp = .now, job: Job,
    _ produce: (_ add: (_ name: [UInt8], _ content: [UInt8]) throws -> Void) throws -> Void
  ) throws -> (items: [Item], report: ImportReport) {
    var (items, count): ([Int: Item], Int) = ([:], 0)
    // The importer's own progress would count these bytes a second time.
    let report = try Importer.run(
      into: vault, at: folder, replacing: false, expectedBytes: 0, job: Job()
    ) { importer in
      try produce { name, content in
        try job.check()
        var rest = content[...]
        count += 1
        let note: Importer.Completion = { [count] in items[count] = try? $0.get() }
        try importer.addStream(
          name, size: content.count, in: importer.destination,
          attributes: Item.Attributes(modified: modified), completion: note
        ) { buffer in
          rest.prefix(buffer.count).withUnsafeBytes { buffer.copyMemory(from: $0) }
          rest = rest.dropFirst(buffer.count)
          return buffer.count
        }
      }
      try job.check()
    }
    return (items.sorted { $0.key < $1.key }.map(\.value), report)
  }

  /// Adds one new file, as "name (1).ext" if the path is taken.
  func store(_ content: [UInt8], as path: VaultPath, modified: Timestamp = .now, job: Job) throws
    -> Item
  {
    guard !path.isRoot else { throw ItemError.isRoot }
    let stored = try store(in: path.parent, modified: modified, job: job) {
      try $0(path.name, content)
    }
    guard let item = stored.items.first else { throw ItemError.changedWhileRead }
    return item
  }

  /// Where a tool's result goes: to `output`, into it if that is a folder, or beside `source`.
  func destination(_ output: VaultPath?, for source: VaultPath, adding tail: String) throws
    -> VaultPath
  {
    let name = source.name(endingIn: tail)
    guard let output else { return source.parent.appending(name) }
    let isFolder = try vault.catalog.read { try vault.catalog.find(output)?.kind } == .folder
    return isFolder ? output.appending(name) : output
  }

  static func check(inputs: Int, bytes: Int) throws {
    guard (1...inputLimit).contains(inputs), bytes <= MediaLimits.fileSize else {
      throw MediaError.badRequest(
        "a tool takes 1 to \(inputLimit) files, of \(MediaLimits.fileSize.asByteCount) in all",
        hint: "Do it in parts, and merge those.")
    }
  }
}

extension VaultPath {
  /// The last name with `tail` in place of its ending, shortened if that is too long.
  func name(endingIn tail: String) -> [UInt8] {
    let stem = stem
    var end = min(stem.count, Limits.nameLength - tail.utf8.count)
    while end < stem.count, end > 0, UTF8.isContinuation(stem[end]) { end -= 1 }
    return stem[..<end] + Array(tail.utf8)
  }
}
