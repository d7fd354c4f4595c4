import Platform
import VaultManager

extension Option {
  fileprivate static let parents = Option("parents", letter: "p", "do not mind if it exists")
}

extension Command {
  static let makeFolder = Command(
    name: "mkdir", summary: "make folders, and any missing above them", operands: ["PATH..."],
    options: [.parents], secrets: "the PIN", examples: ["mkdir documents/tax"]
  ) { context in
    try context.vault().makeFolders(context.vaultPaths, mayExist: context.has(.parents))
  }
}
