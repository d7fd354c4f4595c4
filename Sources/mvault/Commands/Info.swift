import Platform
import VaultManager

/// What `info` says of one item: fields for JSON, and the same as lines for people.
struct Facts {
  private(set) var json: JSON
  private(set) var lines: [String] = []

  init(json: JSON) { self.json = json }

  /// A nil value is left out of both, and an empty `text` out of the lines.
  mutating func add(_ field: String, _ value: (any Encodable)?, label: String, text: String? = nil)
  {
    guard let value else { return }
    json = json.adding([field: value])
    show(label, text ?? "\(value)")
  }

  mutating func show(_ label: String, _ text: String) {
    if !text.isEmpty { lines.append(label.padded(to: 11) + text.utf8.printable) }
  }
}

extension Command {
  static let info = Command(
    name: "info", summary: "show an item's details and SHA-256", operands: ["PATH..."],
    secrets: "the PIN",
    details: "With --json, several items give an array.", examples: ["info passport.pdf"]
  ) { context in
    let vault = try context.vault()
    let facts = try context.withProgress("Reading") { _ in
      try vault.expand(context.vaultPaths).map {
        try context.facts(of: vault.item(at: $0), in: vault)
      }
    }
    guard facts.count > 1 else { return try context.output(facts[0].json, lines: facts[0].lines) }
    try context.output(facts.map(\.json), lines: Array(facts.map(\.lines).joined(separator: [""])))
  }
}

extension Context {
  fileprivate func facts(of item: Item, in vault: Vault) throws -> Facts {
    let (details, tags, isFavourite) = (
      try vault.details(of: item), try vault.tags(of: item), try vault.isFavourite(item)
    )
    var facts = Facts(json: item.json)
    facts.show("Path", item.path.isRoot ? "/" : item.path.bytes.text)
    facts.add("type", details.type, label: "Type")
    facts.add("category", item.kind == .file ? details.category.rawValue : nil, label: "Kind")
    let size = item.kind == .folder ? try vault.size(of: [item.path]) : item.size
    facts.show("Size", size.asByteCount + (size < 1024 ? "" : " (\(size) bytes)"))
    facts.show("Modified", item.attributes.modified.local)
    facts.add("added", item.added.iso8601, label: "Added", text: item.added.local)
    facts.add("tags", tags, label: "Tags", text: tags.joined(separator: ", "))
    facts.add("favourite", isFavourite, label: "Favourite", text: isFavourite ? "yes" : "")
    guard item.kind == .file else { return facts }
    facts.add(try mediaFacts(of: item, in: vault))
    facts.add("sha256", try vault.sha256(of: item, job: job).hex, label: "SHA-256")
    return facts
  }
}
