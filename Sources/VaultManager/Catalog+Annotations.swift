import Platform
import VaultStorage

/// Something that the user chose for an item. Backups and `send` carry every property.
package struct Property: Hashable, Sendable {
  package static let favourite = Property("favourite")
  package static let opened = Property("opened")
  package static let noteDate = Property("note.date")
  package static let noteTitle = Property("note.title")

  package let name: String

  package init(_ name: String) { self.name = name }
}

extension Catalog {
  /// Drops all that was learned from a file's content. Call it whenever that changes.
  package func contentChanged(_ id: Int) throws {
    try forgetContent(of: id)
    shelves.needsExamining(id)
  }

  /// Drops all that the catalog says about an item that is being deleted.
  func forget(_ id: Int) throws {
    try forgetContent(of: id)
    for tag in try tags(of: id) { try removeTag(tag, from: id) }
    try database.run("DELETE FROM properties WHERE item = ?", .integer(id))
    try database.run("DELETE FROM attachments WHERE note = ?", .integer(id))
    try database.run("DELETE FROM attachments WHERE item = ?", .integer(id))
  }

  /// Gives an item the tags, properties and attachments of one that it takes the place of.
  package func inheritAnnotations(from old: Int, to new: Int) throws {
    for tag in try tags(of: old) { try addTag(tag, to: new) }
    for copy in [
      "properties SELECT ?2, name, value FROM properties WHERE item = ?1",
      "attachments SELECT ?2, item FROM attachments WHERE note = ?1",
      "attachments SELECT note, ?2 FROM attachments WHERE item = ?1",
    ] {
      try database.run("INSERT OR IGNORE INTO \(copy)", .integer(old), .integer(new))
    }
    if try property(.noteDate, of: old) != .null { try contentChanged(new) }
  }

  package func tags(of id: Int) throws -> [String] {
    try database.all("SELECT name FROM tags WHERE item = ? ORDER BY caseless", .integer(id)) {
      $0.text(0)
    }
  }

  /// A tag that some item has already keeps the spelling that it has there.
  package func addTag(_ tag: String, to id: Int) throws {
    let caseless = SQLValue.text(SearchText.caseless(tag))
    let name =
      try database.first("SELECT name FROM tags WHERE caseless = ?", caseless) { $0.text(0) } ?? tag
    try database.run(
      "INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", .integer(id), caseless, .text(name))
    guard database.changedRows == 1 else { return }
    try index.change(SearchText(Array(name.utf8)), of: id, field: .name, adding: true)
  }

  package func removeTag(_ tag: String, from id: Int) throws {
    let names = try database.all(
      "DELETE FROM tags WHERE item = ? AND caseless = ? RETURNING name", .integer(id),
      .text(SearchText.caseless(tag))
    ) { $0.blob(0) }
    for name in names { try index.change(SearchText(name), of: id, field: .name, adding: false) }
  }

  /// `.null` if it is not set.
  package func property(_ property: Property, of id: Int) throws -> SQLValue {
    try database.first(
      "SELECT value FROM properties WHERE item = ? AND name = ?", .integer(id), .text(property.name)
    ) { $0.value(0) } ?? .null
  }

  /// `.null` removes it.
  package func set(_ property: Property, of id: Int, to value: SQLValue) throws {
    guard value != .null else {
      return try database.run(
        "DELETE FROM properties WHERE item = ? AND name = ?", .integer(id), .text(property.name))
    }
    try database.run(
      "INSERT OR REPLACE INTO properties VALUES (?, ?, ?)", .integer(id), .text(property.name),
      value)
  }

  /// Makes `text` searchable as a part of the item, until its content changes. It replaces any
  /// earlier text from the same source.
  package func setText(_ text: String, of id: Int, source: String) throws {
    try removeText(of: id, source: source)
    let folded = SearchText(Array(text.utf8))
    guard !folded.bytes.isEmpty else { return }
    try database.run(
      "INSERT INTO texts VALUES (?, ?, ?, ?)", .integer(.random(in: 1...Int.max)), .integer(id),
      .text(source), .blob(folded.bytes))
    try index.change(folded, of: id, field: .text, adding: true)
  }

  private func forgetContent(of id: Int) throws {
    try database.run("DELETE FROM details WHERE item = ?", .integer(id))
    try removeDerivatives(of: id)
    try database.run("DELETE FROM digests WHERE item = ?", .integer(id))
    let sources = try database.all("SELECT source FROM texts WHERE item = ?", .integer(id)) {
      $0.text(0)
    }
    for source in sources { try removeText(of: id, source: source) }
  }

  private func removeText(of id: Int, source: String) throws {
    let texts = try database.all(
      "DELETE FROM texts WHERE item = ? AND source = ? RETURNING folded", .integer(id),
      .text(source)
    ) { SearchText(folded: $0.blob(0)) }
    for text in texts { try index.change(text, of: id, field: .text, adding: false) }
  }
}
