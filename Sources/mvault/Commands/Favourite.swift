import Platform
import VaultManager

extension Option {
  fileprivate static let off = Option("off", "take the mark away")
}

extension Command {
  static let favourite = Command(
    name: "favourite", summary: "mark items as favourites", operands: ["PATH..."], options: [.off],
    secrets: "the PIN",
    details: "'mvault find --favourite' lists them.",
    examples: ["favourite passport.pdf", "favourite --off passport.pdf"]
  ) { context in
    let vault = try context.vault()
    try vault.setFavourite(!context.has(.off), vault.expand(context.vaultPaths))
  }
}
