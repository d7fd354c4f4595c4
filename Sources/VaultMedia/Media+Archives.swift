import MediaWorker
import Platform
import VaultManager
import VaultStorage

extension Media {
  /// An archive's entries in its own order. `encoding` is that of names which are not UTF-8.
  package func entries(of item: Item, encoding: String? = nil, job: Job = Job()) throws
    -> [ArchiveEntry]
  {
    try ask(ListArchive(encoding: encoding), .init(content: snapshot(of: item)), job: job)
  }

  /// Unpacks an archive into `folder`, or else a folder of its name beside it. Entries that lead
  /// outside are in the report's `skipped`. An archive past the limits is refused before any work.
  package func unpack(
    _ item: Item, into folder: VaultPath? = nil, encoding: String? = nil, password: String? = nil,
    replacing: Bool = false, job: Job = Job()
  ) throws -> (folder: VaultPath, report: ImportReport) {
    let (file, entries) = (
      try snapshot(of: item), try entries(of: item, encoding: encoding, job: job)
    )
    let total = entries.reduce(0) { $0 + min(max(0, $1.size), Limits.itemSize) }
    try UnpackArchive.check(total, from: item.size)
    if password == nil, entries.contains(where: \.hasPassword) { throw MediaError.needsPassword }
    try vault.checkRoom(for: total)
    job.expect(total)
    let stem = item.path.stem
    let target =
      folder ?? item.path.parent.appending(stem == item.path.name ? stem + " files".utf8 : stem)
    let wanted = entries.indices.filter {
      entries[$0].kind == .file && !entries[$0].isMacOSResidue
        && (try? Unpacker.names(of: entries[$0].path)) != nil
    }
    let conversation = try Conversation(
      UnpackArchive(wanted: Set(wanted), password: password),
      terms: .init(content: file, extraTime: .seconds(total >> 20), team: Team()), media: self,
      job: job)
    let report = try Importer.run(
      into: vault, at: target, replacing: replacing, expectedBytes: total, job: job
    ) {
      let unpacker = try Unpacker(importer: $0, from: conversation, vault: vault)
      for (index, entry) in entries.enumerated() where !entry.isMacOSResidue {
        try unpacker.add(entry, index: index)
      }
    }
    return (target, report)
  }
}

/// An entry that cannot go into the vault.
private enum EntryError: ExplainedError {
  case escapes, special

  var explanation: Explanation {
    Explanation(
      .failed,
      self == .escapes
        ? "it leads outside the archive's folder" : "it is not a file, folder or link",
      hint: "The other entries were unpacked.")
  }
}

/// Feeds an importer with the entries that a worker sends.
private final class Unpacker {
  private let importer: Importer
  private let conversation: Conversation
  private let vault: Vault
  private var folders: [[[UInt8]]: Importer.Folder]
  private var stored: [[[UInt8]]: Item] = [:]
  private var event: Conversation.Event
  private var rest: ArraySlice<UInt8> = []
  /// Hard links state no size, so the copies that they become have a limit of their own.
  private var copyAllowance = 1 << 30

  init(importer: Importer, from conversation: Conversation, vault: Vault) throws {
    (self.importer, self.conversation, self.vault) = (importer, conversation, vault)
    (folders, event) = ([[]: importer.destination], try conversation.next())
  }

  /// Backslashes count as separators here, since Windows would take them so later.
  static func names(of path: String) throws -> [[UInt8]] {
    let bytes = Array(path.utf8)
    let parts = bytes.split { $0 == FilePath.separator || $0 == UInt8(ascii: "\\") }
    let hasDrive = parts.first?.count == 2 && parts.first?.last == UInt8(ascii: ":")
    guard parts.first?.startIndex ?? 0 == 0, !hasDrive, !parts.contains(Array("..".utf8)[...])
    else { throw EntryError.escapes }
    let inside = VaultPath(bytes: bytes)
    try inside.check()
    return inside.names
  }

  func add(_ entry: ArchiveEntry, index: Int) throws {
    do {
      try add(entry, index: index, at: Self.names(of: entry.path))
    } catch let error where error is EntryError || (error as? ItemError)?.isAboutName == true {
      importer.report.skipped.append(Skipped(name: entry.path.utf8.printable, error: error))
      if case .record(let bytes) = event, (try? Channel.decode(bytes)) == index {
        try skipContent()
      }
    }
  }

  private func add(_ entry: ArchiveEntry, index: Int, at names: [[UInt8]]) throws {
    let attributes = Item.Attributes(
      mode: entry.mode & 0o777 | (entry.kind == .folder ? 0o700 : 0o400),
      modified: Timestamp(seconds: entry.modified))
    if entry.kind == .folder {
      _ = try folder(names, attributes: attributes)
      return
    }
    guard let name = names.last else { throw ItemError.badName("") }
    let parent = try folder(names.dropLast())
    switch (entry.kind, entry.target) {
    case (.file, _):
      guard case .record(let bytes) = event, (try? Channel.decode(bytes)) == index else {
        throw MediaError.crashed
      }
      event = try conversation.next()
      var left = max(0, entry.size)
      if left == 0 { try checkEnd() }
      let note: Importer.Completion = { [weak self] in self?.stored[names] = try? $0.get() }
      try importer.addStream(name, size: left, in: parent, attributes: attributes, completion: note)
      {
        try fill($0)
        left -= $0.count
        if left == 0 { try checkEnd() }
        return $0.count
      }
    case (.link, let target?):
      let steps = VaultPath(target).names
      let climb = steps.prefix(while: FilePath.isDotName).count
      guard !target.isEmpty, !target.hasPrefix("/"), climb < names.count,
        !steps[climb...].contains(where: FilePath.isDotName)
      else { throw EntryError.escapes }
      try importer.addLink(name, to: Array(target.utf8), in: parent, attributes: attributes)
    case (.hardLink, let target?):
      let source = try Self.names(of: target)
      if stored[source] == nil { try importer.commit() }
      guard let original = stored[source] else { throw EntryError.escapes }
      copyAllowance -= original.size
      guard copyAllowance >= 0 else { throw MediaError.pastLimit("1 GiB of hard links") }
      let stream = try vault.stream(of: original, reader: ContentReader(lane: vault.lane))
      try importer.addStream(
        name, size: original.size, in: parent, attributes: attributes, read: stream.read)
    default:
      throw EntryError.special
    }
  }

  private func folder(_ names: [[UInt8]], attributes: Item.Attributes = .newFolder) throws
    -> Importer.Folder
  {
    if let known = folders[names] { return known }
    guard folders.count <= MediaLimits.archiveEntries else {
      throw MediaError.pastLimit("\(MediaLimits.archiveEntries) folders in an archive")
    }
    let made = try importer.addFolder(
      names.last ?? [], in: folder(names.dropLast()), attributes: attributes)
    folders[names] = made
    return made
  }

  private func fill(_ buffer: UnsafeMutableRawBufferPointer) throws {
    var done = 0
    while done < buffer.count {
      if rest.isEmpty {
        guard case .output(let bytes) = event else { throw Self.wrongSize }
        (rest, event) = (bytes[...], try conversation.next())
      }
      let part = rest.prefix(buffer.count - done)
      part.withUnsafeBytes { buffer.part(done..<buffer.count).copyMemory(from: $0) }
      (rest, done) = (rest.dropFirst(part.count), done + part.count)
    }
  }

  /// The next event is the next entry's, so this one passed its checksum.
  private func checkEnd() throws {
    if case .output = event { throw Self.wrongSize }
    guard rest.isEmpty else { throw Self.wrongSize }
  }

  private func skipContent() throws {
    event = try conversation.next()
    while case .output = event { event = try conversation.next() }
  }

  private static let wrongSize = MediaError.unreadable("an entry is not of the size that it states")
}

extension ItemError {
  fileprivate var isAboutName: Bool { if case .badName = self { true } else { self == .tooDeep } }
}

extension VaultPath {
  /// The last name without its ending.
  var stem: [UInt8] {
    guard let dot = name.dropFirst().suffix(6).lastIndex(of: UInt8(ascii: ".")) else { return name }
    let stem = name[..<dot]
    return Array(stem.dropFirst().suffix(4).elementsEqual(".tar".utf8) ? stem.dropLast(4) : stem)
  }
}
