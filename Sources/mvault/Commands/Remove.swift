import Platform
import VaultManager

extension Option {
  fileprivate static let recursive = Option(
    "recursive", letter: "r", "remove folders with all that is in them")
}

extension Command {
  static let remove = Command(
    name: "rm", summary: "remove items for good", operands: ["PATH..."], options: [.recursive],
    secrets: "the PIN",
    details: "Their keys are destroyed, so there is no undo. The vault reuses their space.",
    examples: ["rm old.txt", "rm -r Photos/2019"]
  ) { context in
    let vault = try context.vault()
    if context.vaultPaths.contains(.root), context.has(.recursive) {
      try context.confirm("Remove everything in this vault?")
    }
    try vault.remove(vault.expand(context.vaultPaths), recursively: context.has(.recursive))
  }
}
