import Platform
import VaultManager

extension Command {
  static let travel = Command(
    name: "travel", summary: "burn the vault's PINs until you are home",
    secrets: "the PIN, the recovery key",
    details: """
      After this no PIN opens the vault, even with an image of the disk. Leave the recovery
      key at home: 'mvault recover' with it brings the vault back. Run this inside
      'mvault shell', so that your shell's history does not show it.
      """,
    examples: ["travel"]
  ) { context in
    let authorization = try context.authorize(logging: false)
    let key = try context.readRecoveryKey()
    if context.console.isInteractive {
      try context.confirm("Burn every PIN of \(try authorization.vault.sketch())?")
    }
    try context.session.takeOver(by: context.request)
    try authorization.travel(checking: key)
    context.console.note(
      """
      No PIN opens this vault now. Any duress PIN that opened it is disarmed.
      'mvault recover' and the recovery key bring it back.
      """)
  }
}
