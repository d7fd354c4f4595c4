import Platform
import VaultManager

extension Command {
  static let move = Command(
    name: "mv", summary: "rename an item, or move items into a folder",
    operands: ["PATH...", "DESTINATION"],
    options: [.replace], secrets: "the PIN",
    examples: ["mv scan.png passport.png", "mv a.jpg b.jpg Photos"]
  ) { context in
    let (sources, destination) = (
      Array(context.vaultPaths.dropLast()), context.vaultPaths[context.operands.count - 1]
    )
    let vault = try context.vault()
    // "Photos/" names a folder, so it must not become a file's new name.
    if context.operands.last?.last == FilePath.separator,
      try vault.item(at: destination).kind != .folder
    {
      throw ItemError.notAFolder(destination)
    }
    try vault.move(vault.expand(sources), to: destination, replacing: context.has(.replace))
  }
}
