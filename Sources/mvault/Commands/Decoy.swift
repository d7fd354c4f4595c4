import Platform
import VaultManager

extension Command {
  static let decoyCreate = Command(
    name: "decoy create", summary: "give a vault a new, empty decoy", options: [.allowWeakPIN],
    secrets: "the PIN, the decoy PIN",
    details: """
      The vault moves into new space beside its decoy, and keeps its PINs and recovery key.
      Its old space stays in the store until 'mvault repack'. Run this inside 'mvault shell',
      so that your shell's history does not show it.
      """,
    examples: ["decoy create"]
  ) { context in
    let authorization = try context.authorize(logging: false)
    let pin = try context.readNewPIN("Decoy PIN")
    try context.session.takeOver(by: context.request)
    let key = try context.withProgress("Moving") {
      try authorization.createDecoy(pin: pin, allowWeak: context.has(.allowWeakPIN), job: $0)
    }
    try context.show(recoveryKeys: [("decoyRecoveryKey", "Decoy's recovery key", key)])
  }
}
