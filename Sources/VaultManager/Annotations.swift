import Platform
import VaultStorage

/// What the user has said about one item, in a form that can leave the vault with it.
struct Annotations: Codable {
  /// A path as text where it is text, and otherwise as bytes.
  struct Path: Codable {
    let path: VaultPath

    init(_ path: VaultPath) { self.path = path }

    init(from decoder: any Decoder) throws {
      let value = try decoder.singleValueContainer()
      path =
        try (try? value.decode(String.self)).map { VaultPath($0) }
        ?? VaultPath(bytes: value.decode([UInt8].self))
    }

    func encode(to encoder: any Encoder) throws {
      var value = encoder.singleValueContainer()
      if let text = String(validating: path.bytes, as: UTF8.self) {
        try value.encode(text)
      } else {
        try value.encode(path.bytes)
      }
    }
  }

  /// A property: a number, text or bytes.
  struct Value: Codable {
    let value: SQLValue

    init(_ value: SQLValue) { self.value = value }

    init(from decoder: any Decoder) throws {
      let json = try decoder.singleValueContainer()
      value =
        try (try? .integer(json.decode(Int.self))) ?? (try? .real(json.decode(Double.self)))
        ?? (try? .text(json.decode(String.self))) ?? .blob(json.decode([UInt8].self))
    }

    func encode(to encoder: any Encoder) throws {
      var json = encoder.singleValueContainer()
      switch value {
      case .integer(let number): try json.encode(number)
      case .real(let number): try json.encode(number)
      case .text(let text): try json.encode(text)
      case .blob(let bytes): try json.encode(bytes)
      case .null, .key: try json.encode("")
      }
    }
  }

  let path: Path
  var tags: [String] = []
  var properties: [String: Value] = [:]
  var attachments: [Path] = []
}

extension Vault {
  /// Visits the annotations of the items at or below `paths`, but not when they were opened.
  func forEachAnnotation(within paths: [VaultPath], _ visit: (Annotations) throws -> Void) throws {
    let (roots, resolver, database) = (Set(paths), ItemResolver(catalog: catalog), catalog.database)
    func isWithin(_ path: VaultPath) -> Bool {
      roots.contains(path) || !path.isRoot && isWithin(path.parent)
    }
    let opened = SQLValue.text(Property.opened.name)
    let ids = try catalog.read {
      try database.all(
        "SELECT item FROM tags UNION SELECT item FROM properties WHERE name != ?", opened
      ) { $0.integer(0) }
    }
    for id in ids {
      try catalog.read { () -> Annotations? in
        guard let item = try resolver.item(id: id), isWithin(item.path) else { return nil }
        let properties = try database.all(
          "SELECT name, value FROM properties WHERE item = ? AND name != ?", .integer(id), opened
        ) {
          ($0.text(0), Annotations.Value($0.value(1)))
        }
        let attached =
          try catalog.isNote(id) ? catalog.note(item).attachments.map(\.path).filter(isWithin) : []
        return Annotations(
          path: .init(item.path), tags: try catalog.tags(of: id),
          properties: Dictionary(properties) { $1 },
          attachments: attached.map { .init($0) })
      }.map(visit)
    }
  }

  /// Adds annotations to the items where `place` says that their paths have come to lie. What
  /// an item has already stays.
  func apply(_ annotations: [Annotations], place: (VaultPath) -> VaultPath?) throws {
    func item(at path: Annotations.Path) -> Item? {
      place(path.path).flatMap { $0.isRoot ? nil : try? catalog.find($0) }
    }
    try catalog.write {
      for entry in annotations {
        guard let owner = item(at: entry.path) else { continue }
        for tag in entry.tags.compactMap({ try? Self.checked(tag: $0) }) {
          try catalog.addTag(tag, to: owner.id)
        }
        for (name, value) in entry.properties
        where try catalog.property(Property(name), of: owner.id) == .null {
          let isNoteDate = name == Property.noteDate.name
          guard !isNoteDate || (owner.kind == .file && value.value.integer != nil) else { continue }
          try catalog.set(Property(name), of: owner.id, to: value.value)
          if isNoteDate { try catalog.contentChanged(owner.id) }
        }
        for attached in entry.attachments.compactMap(item) where attached.kind == .file {
          try catalog.attach(attached, to: owner.id)
        }
      }
    }
  }
}

/// Where the items of an import came to lie. It remembers only those that are not where expected.
final class Placements {
  private var exceptions: [VaultPath: VaultPath?] = [:]
  private let expected: (VaultPath) -> VaultPath

  init(expected: @escaping (VaultPath) -> VaultPath) { self.expected = expected }

  /// Nil for an item that was left out.
  func record(_ source: VaultPath, at place: VaultPath?) {
    if place != expected(source) { exceptions.updateValue(place, forKey: source) }
  }

  func place(of source: VaultPath) -> VaultPath? { exceptions[source] ?? expected(source) }
}
