import Platform
import VaultManager

extension Command {
  static let lock = Command(
    name: "lock", summary: "lock the open vault",
    details: "It stops what is running in the vault. If no store is named, it locks them all.",
    examples: ["lock"], place: .everyAgent
  ) { context in
    context.session.lock(.requested, by: context.request)
    try? context.storeInfo().touch()
    try context.output(["unlocked": false] as JSON)
  }
}
