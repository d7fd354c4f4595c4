import Platform
import VaultManager

extension Command {
  static let repack = Command(
    name: "repack", summary: "copy chosen vaults into a new, compact store", operands: ["NEW"],
    options: [.decoy, .allowWeakPIN],
    secrets: "each PIN to keep, an empty line, then the decoy PIN with --decoy",
    details: """
      The new store has new keys and new recovery keys, so no old blob opens it. The old store
      is not changed. --decoy gives the first vault a new decoy.
      """,
    examples: ["repack new.mvault"]
  ) { context in
    let (session, path) = (context.session, try context.filePath(context.operands[0]))
    guard !path.exists else { throw StoreError.exists(path: path.description) }
    let info = try context.storeInfo()
    try info.checkReady()
    var pins = [try PIN(typed: context.readSecret("PIN to keep"))]
    while let line = try context.console.readSecret("Another PIN to keep (or Enter to go on)"),
      line.count > 0
    {
      pins.append(try PIN(typed: line))
    }
    let decoyPIN =
      context.has(.decoy) ? try context.readNewPIN("Decoy PIN", portable: info.isPortable) : nil
    let store = try session.store {
      try Store(at: session.path, readOnly: session.isPrivate, environment: session.environment)
    }
    let keys = try context.withProgress("Copying") {
      try store.repack(
        to: path, keeping: pins, decoyPIN: decoyPIN, allowWeak: context.has(.allowWeakPIN), job: $0)
    }
    let each = keys.vaults.enumerated().map {
      (
        $0 == 0 ? "recoveryKey" : "recoveryKey\($0 + 1)", "Recovery key for PIN \($0 + 1)",
        Optional($1)
      )
    }
    try context.show(
      recoveryKeys: each + [("decoyRecoveryKey", "Decoy's recovery key", keys.decoy)],
      adding: context.wantsJSON ? ["recoveryKeys": keys.vaults.map { $0.reveal() }] : [:])
    context.console.note(
      """
      Only the vaults whose PINs you gave were copied to \(path).
      Duress PINs are not armed there, and need setting again.
      The old store is unchanged. When you are sure, 'mvault wipe --all' destroys it.
      """)
  }
}
