import Platform
import VaultManager

extension Command {
  static let tagAdd = Command(
    name: "tag add", summary: "tag items", operands: ["TAGS", "PATH..."], secrets: "the PIN",
    details: "Commas separate several tags.",
    examples: ["tag add tax passport.pdf", "tag add 'beach, summer' 'Photos/*.jpg'"]
  ) { try $0.changeTags(adding: true) }

  static let tagRemove = Command(
    name: "tag remove", summary: "take tags off items", operands: ["TAGS", "PATH..."],
    secrets: "the PIN",
    examples: ["tag remove tax passport.pdf"]
  ) { try $0.changeTags(adding: false) }

  static let tagList = Command(
    name: "tag ls", summary: "list the tags in use", secrets: "the PIN", examples: ["tag ls"]
  ) { context in
    let tags = try context.vault().allTags()
    try context.output(
      tags.map { ["tag": $0.name, "items": $0.count] as JSON },
      lines: tags.map {
        "\(String($0.count).padded(to: 7, alignRight: true))  \($0.name.utf8.printable)"
      })
  }
}

extension Context {
  fileprivate func changeTags(adding: Bool) throws {
    let (tags, vault) = (operands[0].commaSeparated, try vault())
    guard !tags.isEmpty else { throw ItemError.badTag }
    try vault.changeTags(
      of: vault.expand(Array(vaultPaths.dropFirst())), adding: adding ? tags : [],
      removing: adding ? [] : tags)
  }
}
