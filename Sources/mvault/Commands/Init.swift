import Platform
import VaultManager

extension Option {
  static let decoy = Option("decoy", "also make a decoy vault, with a PIN of its own")
  static let single = Option("single", "use half the disk, but never have or pass for a decoy")
  static let size = Option("size", value: "SIZE", "set this much room aside now, such as 2G")
  static let label = Option("label", value: "TEXT", "a name that add and unlock show")
  static let decoyLabel = Option("decoy-label", value: "TEXT", "the same, for the decoy")
  static let forNewVault = [decoy, single, size, label, decoyLabel, allowWeakPIN]

  fileprivate static let portable = Option(
    "portable", "open on any machine; needs long passphrases")
  fileprivate static let kdfMemory = Option(
    "kdf-memory", value: "MIB", "Argon2id memory (default 256)")
  fileprivate static let kdfPasses = Option("kdf-passes", value: "N", "Argon2id passes (default 4)")
}

extension Command {
  static let initialize = Command(
    name: "init", summary: "make a store with its first vault",
    options: Option.forNewVault + Option.forBinding + [.portable, .kdfMemory, .kdfPasses],
    secrets: "the PIN, then the decoy PIN with --decoy",
    details: """
      PINs work only together with this machine's TPM, or without one a secret file, so a copy
      of the store alone gives a thief nothing to guess at. On a terminal, init always asks
      about a decoy, so your shell's history need not show that you have one.
      """,
    examples: [
      "init", "init --size 2G --label Private", "init --portable --store /media/usb/store.mvault",
    ],
    place: .caller
  ) { context in
    let (arguments, path) = (context.arguments, context.session.path)
    for other in [Option.keyFile, .tpm] { try arguments.checkExclusive(.portable, other) }
    let cost = try KDFCost(
      memoryMiB: arguments.number(.kdfMemory) ?? KDFCost.standard.memoryMiB,
      passes: arguments.number(.kdfPasses) ?? KDFCost.standard.passes)
    guard !path.exists else { throw StoreError.exists(path: path.description) }
    let binding =
      context.has(.portable) ? .portable : try context.chosenBinding() ?? context.defaultBinding()
    let vault = try context.readNewVault(cost: cost, binding: binding)
    let keys = try context.withProgress("Creating") {
      try Store.create(at: path, vault: vault, binding: binding, cost: cost, job: $0)
    }
    try context.show(keys)
    if case .tpm = binding {
      context.console.note(
        "PINs are bound to this machine's TPM. If it is cleared or replaced, only a recovery key opens a vault."
      )
    }
  }
}

extension Context {
  func readNewVault(cost: KDFCost, binding: Binding) throws -> NewVault {
    try arguments.checkExclusive(.single, .decoy)
    let size = try arguments.text(.size).map(Quantity.bytes) ?? 0
    var vault = NewVault(pin: try readNewPIN("New PIN", portable: binding.isPortable))
    var wantsDecoy = has(.decoy)
    if console.isInteractive {
      console.note(vault.pin.strength(cost: cost, binding: binding))
      if !wantsDecoy, !has(.single) {
        wantsDecoy = try console.askYesOrNo(
          "Add a decoy: a second vault to open if someone forces you?")
      }
    }
    if wantsDecoy { vault.decoyPIN = try readNewPIN("Decoy PIN", portable: binding.isPortable) }
    (vault.isSingle, vault.size, vault.allowWeakPINs) = (has(.single), size, has(.allowWeakPIN))
    (vault.label, vault.decoyLabel) = (
      arguments.text(.label) ?? "", arguments.text(.decoyLabel) ?? ""
    )
    return vault
  }

  func show(_ keys: RecoveryKeys) throws {
    try show(recoveryKeys: [
      ("recoveryKey", "Recovery key", keys.vault),
      ("decoyRecoveryKey", "Decoy's recovery key", keys.decoy),
    ])
  }
}
