import Platform
import VaultManager
import VaultMedia

/// Items and results as pages get them.
extension Vault {
  /// What a list shows of each item.
  func cards(of items: [Item?]) throws -> [JSON?] {
    try catalog.read { try items.map { try $0.map(card) } }
  }

  func card(of item: Item) throws -> JSON {
    // A file that is too damaged to have a type must still be listed.
    let details = try? details(of: item)
    let (title, noteDate) = try catalog.read {
      (
        try catalog.property(.noteTitle, of: item.id).text,
        try catalog.property(.noteDate, of: item.id).integer
      )
    }
    let kind = noteDate != nil ? "note" : details.map { MediaKind(item, $0).rawValue } ?? "other"
    return [
      "id": "\(item.id)", "name": item.path.name.text, "place": item.path.parent.bytes.text,
      "kind": item.kind == .link ? "link" : kind, "title": title, "size": item.size,
      "date": details?.taken?.seconds ?? noteDate ?? item.attributes.modified.seconds,
      "favourite": try isFavourite(item),
    ]
  }
}

extension ImportReport {
  var summary: JSON {
    [
      "added": added, "unchanged": unchanged, "renamed": renamed.count,
      "skipped": skipped.summary,
    ]
  }
}

extension [Skipped] {
  var summary: [JSON] { prefix(200).map { Problem($0.error).json.adding(["path": $0.name]) } }
}
