import Platform
import Synchronization
import VaultStorage

/// What has been learned from a file's content.
public struct Details: Sendable {
  /// The MIME type.
  public let type: String
  public let category: Category
  /// When a photo or film was taken, once a reader has looked.
  public let taken: Timestamp?
}

/// A file with the content that it had when it was looked up, for work outside the vault's lock.
package struct Snapshot: Sendable {
  package let item: Item
  package let slices: [Slice]
}

extension Catalog {
  package func snapshot(of item: Item) throws -> Snapshot {
    Snapshot(item: item, slices: try slices(of: item.id))
  }

  /// Whether the file still has that content, so that what was learned from it may be kept.
  package func isCurrent(_ snapshot: Snapshot) throws -> Bool {
    let size = try database.first("SELECT size FROM items WHERE id = ?", .integer(snapshot.item.id))
    { $0.integer(0) }
    return try size == snapshot.item.size
      && slices(of: snapshot.item.id).elementsEqual(snapshot.slices) {
        $0.extent == $1.extent && $0.run.key == $1.run.key
      }
  }

  /// Nil until the file has been examined.
  package func details(of id: Int) throws -> Details? {
    try database.first("SELECT type, category, taken FROM details WHERE item = ?", .integer(id)) {
      Details(
        type: $0.text(0), category: Category(rawValue: $0.text(1)) ?? .other,
        taken: $0.value(2) == .null ? nil : Timestamp(seconds: $0.integer(2)))
    }
  }
}

/// Reads the start of files. For one thread.
private final class Examiner {
  struct Finding {
    let file: Snapshot
    let details: Details
    var noteText: String?
  }

  private let finder: TypeFinder?
  private let reader: ContentReader
  /// Grows for a long note: room for the longest would cost a huge page for every file.
  private var buffer: PageBuffer

  init(lane: Lane, notesOnly: Bool = false) throws {
    (finder, reader) = (notesOnly ? nil : try TypeFinder(), try ContentReader(lane: lane))
    buffer = try PageBuffer(count: TypeFinder.sampleSize)
  }

  func examine(_ file: Snapshot, isNote: Bool) throws -> Finding {
    let range = 0..<min(file.item.size, isNote ? Limits.noteLength : TypeFinder.sampleSize)
    if range.count > buffer.bytes.count { buffer = try PageBuffer(count: range.count) }
    let sample = buffer[
      0..<(try ContentStream(slices: file.slices, range: range, reader: reader).read(
        into: buffer.bytes))]
    let type = (isNote ? nil : finder?.type(of: sample.readOnly)) ?? "text/plain"
    let category = isNote ? .note : Category(type: type, name: file.item.path.name)
    return Finding(
      file: file, details: Details(type: type, category: category, taken: nil),
      noteText: isNote ? String(decoding: sample, as: UTF8.self) : nil)
  }
}

extension Vault {
  /// An item's type and category. A file is examined the first time that this is asked.
  public func details(of item: Item) throws -> Details {
    guard item.kind == .file else {
      return Details(
        type: item.kind == .folder ? "inode/directory" : "inode/symlink", category: .other,
        taken: nil)
    }
    if let known = try catalog.read({ try catalog.details(of: item.id) }) { return known }
    let (file, isNote) = try catalog.read {
      (try catalog.snapshot(of: item), try catalog.isNote(item.id))
    }
    let finding = try Examiner(lane: lane, notesOnly: isNote).examine(file, isNote: isNote)
    // Only a cache: a full or read-only disk still gets its answer.
    try? catalog.write { try keep(finding) }
    return finding.details
  }

  /// Finds the type of every file that has none yet. Imports leave that for later, to stay fast.
  /// Returns false if it stopped at `deadline`.
  @discardableResult
  package func examineFiles(job: Job, until deadline: ContinuousClock.Instant? = nil) throws -> Bool
  {
    let pool = WorkerPool(width: Thread.coreCount) { [lane] in try Examiner(lane: lane) }
    defer { pool.close() }
    let shelves = try catalog.read {
      try catalog.database.all("SELECT number FROM shelves WHERE examined = 0") { $0.integer(0) }
    }
    for shelf in shelves where (0..<2000).contains(shelf) {
      var ids = try catalog.read { try unexamined(on: shelf) }[...]
      repeat {
        try job.check()
        if let deadline, ContinuousClock.now > deadline { return false }
        let findings = try examine(ids.prefix(1024), in: pool, job: job)
        ids = ids.dropFirst(1024)
        try catalog.write {
          try findings.forEach(keep)
          guard ids.isEmpty, try unexamined(on: shelf).isEmpty else { return }
          try catalog.database.run(
            "UPDATE shelves SET examined = 1 WHERE number = ?", .integer(shelf))
        }
      } while !ids.isEmpty
    }
    return true
  }

  /// In the order of their content, which is the fastest to read.
  private func unexamined(on shelf: Int) throws -> [Int] {
    let ids = Shelves.ids(on: shelf)
    return try catalog.database.all(
      """
      SELECT id FROM items WHERE id BETWEEN ? AND ?
      AND NOT EXISTS (SELECT 1 FROM details WHERE item = id) AND kind = 0
      ORDER BY (SELECT start FROM slices WHERE item = id)
      """, .integer(ids.lowerBound), .integer(ids.upperBound)
    ) { $0.integer(0) }
  }

  private func examine(_ ids: ArraySlice<Int>, in pool: WorkerPool<Examiner>, job: Job) throws
    -> [Examiner.Finding]
  {
    let findings = Mutex<[Examiner.Finding]>([])
    for start in stride(from: ids.startIndex, to: ids.endIndex, by: 64) {
      let files = try catalog.read {
        try ids[start...].prefix(64).compactMap { try catalog.entry(id: $0)?.item }
          .map { (try catalog.snapshot(of: $0), try catalog.isNote($0.id)) }
      }
      try pool.submit { examiner in
        for (file, isNote) in files {
          try job.check()
          // A damaged file is `verify`'s to report, and must not hold up the rest.
          let unknown = Details(type: "application/octet-stream", category: .other, taken: nil)
          let finding =
            (try? examiner.examine(file, isNote: isNote)) ?? .init(file: file, details: unknown)
          findings.withLock { $0.append(finding) }
        }
      }
    }
    try pool.drain()
    return findings.withLock { $0 }
  }

  private func keep(_ finding: Examiner.Finding) throws {
    let (id, details) = (finding.file.item.id, finding.details)
    guard try catalog.isCurrent(finding.file), try catalog.isNote(id) == (details.category == .note)
    else { return }
    try catalog.database.run(
      """
      INSERT OR IGNORE INTO details (item, type, category, dated)
      SELECT id, ?2, ?3, modified FROM items WHERE id = ?1
      """, .integer(id),
      .text(details.type), .text(details.category.rawValue))
    guard let text = finding.noteText else { return }
    try catalog.setText(catalog.note(finding.file.item).title + "\n" + text, of: id, source: "note")
  }
}
