import Platform
import VaultManager

/// Files on their way from a page into the vault, never whole in memory. The body is a line of JSON
/// that lists them, and then their content, so that many small ones share a commit.
///
/// The server pushes bytes and the importer pulls them, so the importer has a thread, and lends its
/// buffer to the connection's. Unchecked: `monitor` guards the three variables.
final class Upload: @unchecked Sendable {
  private struct Entry: Decodable {
    /// From the destination down. A folder has no size.
    let names: [String]
    let size: Int?
    let modified: Int?
  }

  private static let listLimit = 4 << 20

  private let job: Job
  private let monitor = Monitor()
  private var space = UnsafeMutableRawBufferPointer(start: nil, count: 0)
  private var hasEnded = false
  private var outcome: Result<JSON, any Error>?

  init(length: Int, into visit: Visit, session: Session, job: Job) throws {
    self.job = job
    try Thread.detach {
      let outcome = Result {
        try session.during(visit, job: job) { _ in
          try self.store(length, in: visit.vault, noting: session.noteActivity)
        }
      }
      self.monitor.withLock {
        self.outcome = outcome
        self.monitor.broadcast()
      }
    }
  }

  /// After a failure it drops the rest, since a browser reads no answer until it has sent all.
  func take(_ bytes: UnsafeRawBufferPointer) -> Bool {
    var rest = bytes
    monitor.withLock {
      while !rest.isEmpty {
        monitor.wait { !space.isEmpty || outcome != nil }
        guard outcome == nil else { return }
        let count = min(rest.count, space.count)
        space.copyMemory(from: rest.part(0..<count))
        (space, rest) = (space.part(count..<space.count), rest.part(count..<rest.count))
        if space.isEmpty { monitor.broadcast() }
      }
    }
    return !job.isCancelled
  }

  func finish() throws -> JSON {
    try monitor.withLock {
      hasEnded = true
      monitor.broadcast()
      monitor.wait { outcome != nil }
      return try outcome?.get() ?? [:]
    }
  }

  func abandon() {
    job.cancel()
    _ = try? finish()
  }

  /// Throws if the body ends first: a file that was cut short must not be kept.
  private func fill(_ buffer: UnsafeMutableRawBufferPointer) throws {
    try monitor.withLock {
      space = buffer
      defer { space = buffer.part(0..<0) }
      monitor.broadcast()
      while !monitor.wait(atMost: .milliseconds(20), until: { space.isEmpty || hasEnded }) {
        try job.check()
      }
      guard space.isEmpty else { throw WebError.malformed }
    }
  }

  /// Eight decimal digits give the length of the list.
  private func readList() throws -> (fields: Fields, length: Int) {
    func read(_ count: Int) throws -> [UInt8] {
      var bytes = [UInt8](repeating: 0, count: count)
      try bytes.withUnsafeMutableBytes(fill)
      return bytes
    }
    guard let count = Int(try read(8).text), count > 0 else { throw WebError.malformed }
    guard count <= Self.listLimit else { throw WebError.tooLarge }
    return (try Fields(line: read(count)), 8 + count)
  }

  private func store(_ length: Int, in vault: Vault, noting activity: () -> Void) throws -> JSON {
    let (fields, listLength) = try readList()
    let entries: [Entry] = try fields.value("entries")
    let sizes = entries.compactMap(\.size)
    guard sizes.allSatisfy((0...Limits.itemSize).contains), sizes.reduce(listLength, +) == length
    else { throw WebError.malformed }
    let top = try vault.item(withID: fields.optional("folder") ?? "0").path
    var ids: [String] = []
    let report = try Importer.run(
      into: vault, at: top, replacing: false, expectedBytes: length - listLength, job: job
    ) { importer in
      var folders: [[[UInt8]]: Importer.Folder] = [[]: importer.destination]
      func folder(_ names: [[UInt8]]) throws -> Importer.Folder {
        if let known = folders[names] { return known }
        let made = try importer.addFolder(
          names.last ?? [], in: folder(names.dropLast()), attributes: .newFolder)
        folders[names] = made
        return made
      }
      for entry in entries {
        let names = entry.names.map { Array($0.utf8) }
        try VaultPath(names: names).check()
        guard let size = entry.size else {
          _ = try folder(names)
          continue
        }
        try importer.addStream(
          names.last ?? [], size: size, in: folder(names.dropLast()),
          attributes: Item.Attributes(
            modified: entry.modified.map { Timestamp(seconds: $0) } ?? .now),
          completion: { if let item = try? $0.get() { ids.append("\(item.id)") } },
          read: { buffer in
            activity()
            try fill(buffer)
            return buffer.count
          })
      }
    }
    return report.summary.adding(["ids": ids])
  }
}
