import Platform
import VaultManager

extension Command {
  static let lock = Command(
    name: "lock", summary: "lock the open vault",
    details: "It stops what is running in the vault. If no store is named, it locks them all.",
    examples: ["lock"], place: .everyAgent, outlastsLock: true
  ) { context in
    let loss = context.session.lock(.requested, by: context.request)
    try? context.storeInfo().touch()
    if let loss {
      throw CommandError(
        .failed,
        "the vault is locked, but the latest changes in its mounted folder were lost (\(Explanation(of: loss).problem))",
        hint: "Mend that, mount it again, and save once more from the programs that are still open."
      )
    }
    try context.output(["unlocked": false] as JSON)
  }
}
