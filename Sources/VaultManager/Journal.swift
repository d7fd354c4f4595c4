import Platform
import VaultStorage

/// A dated entry of the journal. Its text is an ordinary file of the vault.
public struct Note: Sendable {
  public let item: Item
  public let title: String
  public let date: Timestamp
  public let tags: [String]
  /// Photos, voice memos and other files of the vault.
  public let attachments: [Item]
}

/// What to set on a note. What is nil or empty stays as it is.
public struct NoteChange: Sendable {
  public var title: String?
  public var date: Timestamp?
  public var text: String?
  public var addedTags: [String] = []
  public var removedTags: [String] = []
  public var attached: [VaultPath] = []
  public var detached: [VaultPath] = []

  public init(title: String? = nil, text: String? = nil) { (self.title, self.text) = (title, text) }
}

extension Catalog {
  package func isNote(_ id: Int) throws -> Bool { try property(.noteDate, of: id) != .null }

  func note(_ item: Item) throws -> Note {
    guard let date = try property(.noteDate, of: item.id).integer else {
      throw ItemError.notANote(item.path)
    }
    let attached = try database.all(
      "SELECT item FROM attachments WHERE note = ?", .integer(item.id)
    ) { $0.integer(0) }
    return Note(
      item: item, title: try property(.noteTitle, of: item.id).text ?? "",
      date: Timestamp(seconds: date),
      tags: try tags(of: item.id),
      attachments: try attached.compactMap(item(id:)).sorted {
        $0.path.bytes.lexicographicallyPrecedes($1.path.bytes)
      })
  }

  func attach(_ item: Item, to note: Int) throws {
    guard item.kind == .file else { throw ItemError.notAFile(item.path) }
    try database.run(
      "INSERT OR IGNORE INTO attachments VALUES (?, ?)", .integer(note), .integer(item.id))
  }
}

extension Vault {
  public static let journalFolder: VaultPath = "Journal"

  public func note(at path: VaultPath) throws -> Note {
    try catalog.read { try catalog.note(catalog.item(at: path)) }
  }

  public func text(of note: Note) throws -> String {
    String(decoding: try read(note.item.path), as: UTF8.self)
  }

  /// The notes that also meet `query`, newest first.
  public func notes(matching query: Query = Query(), job: Job = Job()) throws -> [Note] {
    var query = query
    (query.categories, query.order, query.isReversed) = ([.note], .date, true)
    let items = try find(query, job: job)
    return try catalog.read { try items.map(catalog.note) }
  }

  /// Makes a note, named by its date and title. Without a title it takes the text's first line.
  @discardableResult
  public func newNote(_ note: NoteChange, in folder: VaultPath = journalFolder) throws -> Note {
    var note = note
    let firstLine = note.text?.drop(while: \.isWhitespace).prefix { !$0.isNewline }.drop {
      "# \u{FEFF}".contains($0)
    }
    let title = note.title ?? String((firstLine ?? "").unicodeScalars.prefix(60))
    let date = note.date ?? .now
    (note.title, note.date, note.text) = (title, date, note.text ?? "")
    let words = title.split {
      $0.isWhitespace || $0.unicodeScalars.contains { $0 == "/" || $0.value < 0x20 }
    }
    let stem = ([date.local.prefix(10)] + words).joined(separator: " ").unicodeScalars.prefix(60)
    let name = Array((String(stem) + ".md").utf8)
    return try save(note) { try newFile(at: folder.appending(name)) }
  }

  /// Changes a note in one step, wherever it has moved since. Its path stays.
  @discardableResult
  public func change(_ note: Note, _ change: NoteChange) throws -> Note {
    try save(change) {
      guard let item = try catalog.item(id: note.item.id) else {
        throw ItemError.notFound(note.item.path)
      }
      return item
    }
  }

  /// Indexes the notes that were restored, sent here or changed as plain files.
  func indexNotes() throws {
    let query = """
      SELECT item FROM properties AS notes WHERE name = ? AND EXISTS (SELECT 1 FROM shelves WHERE examined = 0)
      AND NOT EXISTS (SELECT 1 FROM details WHERE item = notes.item)
      """
    let stale = try catalog.read {
      try catalog.database.all(query, .text(Property.noteDate.name)) { $0.integer(0) }.compactMap(
        catalog.item(id:))
    }
    guard !stale.isEmpty, !isReadOnly else { return }
    try? catalog.write { for item in stale { _ = try? details(of: item) } }
  }

  private func save(_ change: NoteChange, to find: () throws -> Item) throws -> Note {
    guard change.title?.utf8.count ?? 0 <= Limits.titleLength,
      change.text?.utf8.count ?? 0 <= Limits.noteLength
    else { throw ItemError.noteTooLong }
    let writer = ContentWriter(volume: volume, expectedBytes: 0, job: Job())
    defer { writer.close() }
    let content = try change.text.map {
      try writer.add(limit: $0.utf8.count, reading: Array($0.utf8).reader())
    }
    try writer.flush()
    return try catalog.write {
      let old = try find()
      if let content {
        let attributes = Item.Attributes(mode: old.attributes.mode)
        try catalog.replace(
          old, with: Item(new: .file, at: old.path, size: content.length, attributes: attributes))
        try catalog.insert(content.slices, of: old.id)
      }
      if let date = change.date {
        try catalog.set(.noteDate, of: old.id, to: .integer(date.seconds))
      }
      if let title = change.title { try catalog.set(.noteTitle, of: old.id, to: .text(title)) }
      try changeTags(of: [old.path], adding: change.addedTags, removing: change.removedTags)
      for path in change.attached { try catalog.attach(catalog.item(at: path), to: old.id) }
      for path in change.detached {
        try catalog.database.run(
          "DELETE FROM attachments WHERE note = ? AND item = ?", .integer(old.id),
          .integer(catalog.item(at: path).id))
      }
      let item = try catalog.item(at: old.path)
      if change.title != nil { try catalog.contentChanged(item.id) }
      _ = try details(of: item)
      return try catalog.note(item)
    }
  }
}

extension [UInt8] {
  /// A function that fills each buffer with the next bytes, and returns how many there were.
  package func reader() -> (UnsafeMutableRawBufferPointer) -> Int {
    var offset = 0
    return { buffer in
      let part = Range(start: offset, count: Swift.min(buffer.count, count - offset))
      withUnsafeBytes { buffer.copyMemory(from: $0.part(part)) }
      offset = part.upperBound
      return part.count
    }
  }
}
