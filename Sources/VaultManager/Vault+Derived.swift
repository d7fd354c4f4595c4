import Platform
import VaultStorage

/// Something made from a file's content, such as a thumbnail. It dies with that content.
///
/// All but the smallest are sealed like content, as slices of a negative ID that no item has.
package struct Derivative: Sendable {
  fileprivate static let inlineLimit = 512

  package let name: String
  package let size: Int
  fileprivate let source: Source

  fileprivate enum Source {
    case bytes([UInt8])
    case file(File)
  }

  package init(_ name: String, _ bytes: [UInt8]) {
    (self.name, size, source) = (name, bytes.count, .bytes(bytes))
  }

  package init(_ name: String, in file: File) throws {
    (self.name, size, source) = (name, try file.status().size, .file(file))
  }

  fileprivate func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    switch source {
    case .file(let file): return try file.read(into: buffer, at: offset)
    case .bytes(let bytes):
      bytes.withUnsafeBytes {
        buffer.copyMemory(from: $0.part(Range(start: offset, count: buffer.count)))
      }
      return buffer.count
    }
  }
}

/// What a reader learned from one file, to be kept if the file is still the same.
package struct Lesson: Sendable {
  package let file: Snapshot
  package var derivatives: [Derivative] = []
  /// Any other change, which runs in the same transaction.
  package var record: (@Sendable (Catalog) throws -> Void)?

  package init(_ file: Snapshot) { self.file = file }
}

/// Something of another module that lasts as long as a vault is open.
package protocol VaultCompanion: AnyObject, Sendable {
  init()
  func vaultClosed()
}

extension Catalog {
  /// Without a name, all that was made from the item.
  package func removeDerivatives(of id: Int, named name: String? = nil) throws {
    // Most items have none, and asking costs less than a statement that returns rows.
    guard
      try database.first("SELECT 1 FROM derived WHERE item = ?", .integer(id), as: { _ in true })
        == true
    else { return }
    let contents = try database.all(
      "DELETE FROM derived WHERE item = ?1 AND name = coalesce(?2, name) RETURNING content",
      .integer(id), name.map(SQLValue.text) ?? .null
    ) {
      $0.value(0).integer
    }
    for case let content? in contents where content < 0 {
      for slice in try slices(of: content) { try remove(slice, of: content) }
    }
  }
}

extension Vault {
  /// The vault's one companion of this type.
  package func companion<Companion: VaultCompanion>(_: Companion.Type) -> Companion {
    companions.withLock { all in
      if let known = all.lazy.compactMap({ $0 as? Companion }).first { return known }
      let made = Companion()
      all.append(made)
      return made
    }
  }

  /// Keeps the lessons in one commit.
  package func keep(_ lessons: [Lesson], job: Job) throws {
    let large = lessons.flatMap(\.derivatives).filter { $0.size > Derivative.inlineLimit }
    let writer = ContentWriter(
      volume: volume, expectedBytes: large.reduce(0) { $0 + $1.size }, job: job)
    defer { writer.close() }
    let staged = try lessons.map { try $0.derivatives.map { try stage($0, with: writer) } }
    try writer.flush()
    try catalog.write {
      for (lesson, contents) in zip(lessons, staged) {
        let item = lesson.file.item
        guard try item.path.isRoot || catalog.isCurrent(lesson.file) else { continue }
        for (derivative, content) in zip(lesson.derivatives, contents) {
          try insert(derivative, content, of: item.id)
        }
        try lesson.record?(catalog)
      }
    }
  }

  /// Gives a derivative to `receive` in pieces. False, before any of that, if there is none.
  package func readDerivative(
    _ name: String, of item: Item, job: Job, receive: (UnsafeRawBufferPointer) throws -> Void
  ) throws -> Bool {
    let (content, size, slices): (SQLValue, Int, [Slice]) = try catalog.read {
      let row = try catalog.database.first(
        "SELECT content, size FROM derived WHERE item = ? AND name = ?", .integer(item.id),
        .text(name)
      ) { ($0.value(0), $0.integer(1)) }
      guard let (content, size) = row else { return (.null, 0, []) }
      return (content, size, try content.integer.map { try catalog.slices(of: $0) } ?? [])
    }
    if case .blob(let bytes) = content {
      try bytes.withUnsafeBytes(receive)
      return true
    }
    guard !slices.isEmpty, slices.reduce(0, { $0 + $1.part.count }) == size else { return false }
    let reader = try ContentReader(lane: lane)
    do {
      for slice in slices {
        try job.check()
        try receive(reader.read(slice))
      }
    } catch StorageError.contentDamaged {
      try? catalog.write { try catalog.removeDerivatives(of: item.id, named: name) }
      throw ItemError.changedWhileRead
    }
    return true
  }

  /// Nil if there is none, or if it was damaged and so must be made again.
  package func derivative(_ name: String, of item: Item, job: Job) throws -> [UInt8]? {
    var bytes: [UInt8] = []
    do {
      return try readDerivative(name, of: item, job: job) { bytes += $0 } ? bytes : nil
    } catch ItemError.changedWhileRead {
      return nil
    }
  }

  private func stage(_ derivative: Derivative, with writer: ContentWriter) throws -> StagedContent?
  {
    guard derivative.size > Derivative.inlineLimit else { return nil }
    var offset = 0
    return try writer.add(limit: derivative.size) { buffer in
      defer { offset += buffer.count }
      return try derivative.read(into: buffer, at: offset)
    }
  }

  private func insert(_ derivative: Derivative, _ staged: StagedContent?, of id: Int) throws {
    try catalog.removeDerivatives(of: id, named: derivative.name)
    let content: SQLValue
    if let staged {
      let owner = Int.random(in: Int.min..<Catalog.limbo)
      try catalog.insert(staged.slices, of: owner)
      content = .integer(owner)
    } else {
      var bytes = [UInt8](repeating: 0, count: derivative.size)
      _ = try bytes.withUnsafeMutableBytes { try derivative.read(into: $0, at: 0) }
      content = .blob(bytes)
    }
    try catalog.database.run(
      "INSERT INTO derived VALUES (?, ?, ?, ?)", .integer(id), .text(derivative.name), content,
      .integer(derivative.size))
  }
}
