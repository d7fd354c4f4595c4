import Platform
import VaultManager

extension Command {
  static let create = Command(
    name: "create", summary: "add an independent vault, such as a partner's",
    options: Option.forNewVault,
    secrets: "the new PIN, then the decoy PIN with --decoy",
    details: "It needs no other vault's PIN, and no other vault can see into it.",
    examples: ["create", "create --single --size 500M"]
  ) { context in
    let info = try context.storeInfo()
    try info.checkReady()
    let vault = try context.readNewVault(cost: info.cost, binding: info.binding())
    try context.show(
      context.withProgress("Creating") { try context.session.store().createVault(vault, job: $0) })
  }
}
