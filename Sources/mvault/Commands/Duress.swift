import Platform
import VaultManager

extension Option {
  fileprivate static let permanent = Option(
    "permanent", "also burn the recovery key; only a blob brings it back")
}

extension Command {
  static let duressSet = Command(
    name: "duress set", summary: "add a PIN that opens the decoy and burns the real PINs",
    options: [.permanent, .allowWeakPIN],
    secrets: "the real PIN, the decoy PIN, the duress PIN",
    details: """
      Once the duress PIN is used, the real PIN is simply wrong, until 'mvault recover'.
      Run this inside 'mvault shell', so that your shell's history does not show it.
      """,
    examples: ["duress set", "duress set --permanent"]
  ) { context in
    try context.checkCanConfirm()
    let realPIN = try context.readCurrentPIN("Real PIN")
    let real = try context.authorize(realPIN, logging: false)
    let decoyPIN = try context.readCurrentPIN("Decoy PIN")
    let decoy = try context.session.store().authorize(decoyPIN)
    guard decoy.vault !== real.vault else { throw StoreError.sameVault }
    let pin = try context.readNewPIN("Duress PIN")
    let effect = context.has(.permanent) ? DuressEffect.permanent : .burnsPINs
    context.console.note(
      """
      The duress PIN will open:     \(try decoy.vault.sketch())
      It will destroy the PINs of:  \(try real.vault.sketch())
      \(effect.wayBack)
      """)
    try context.confirm("Arm it?")
    try real.armDuressPIN(
      pin, opening: decoy, effect: effect, unlike: [realPIN, decoyPIN],
      allowWeak: context.has(.allowWeakPIN))
    context.console.remark("Armed. 'mvault duress check' tests it without setting it off.")
  }

  static let duressCheck = Command(
    name: "duress check", summary: "test a duress PIN without setting it off",
    secrets: "the real PIN, the duress PIN",
    details: "Exits with 0 if it is armed against this vault.", examples: ["duress check"]
  ) { context in
    let real = try context.authorize("Real PIN", logging: false)
    let effect = try real.duressEffect(of: context.readCurrentPIN("Duress PIN"))
    try context.output(
      ["armed": effect != nil, "permanent": effect == .permanent] as JSON,
      lines: [effect.map { "Armed. \($0.wayBack)" } ?? "Not armed against this vault."])
    if effect == nil { context.fail(.failed) }
  }

  static let duressClear = Command(
    name: "duress clear", summary: "turn a duress PIN into an ordinary decoy PIN",
    secrets: "the real PIN, the duress PIN",
    examples: ["duress clear"]
  ) { context in
    try context.authorize("Real PIN", logging: false).disarmDuressPIN(
      context.readCurrentPIN("Duress PIN"))
    context.console.note("The duress PIN is disarmed. It still opens the decoy.")
  }
}

extension DuressEffect {
  fileprivate var wayBack: String {
    switch self {
    case .burnsPINs: "After its use, only the recovery key brings that vault back."
    case .permanent:
      "After its use, only a blob from 'mvault recovery export', with its key, brings that vault back."
    }
  }
}

extension Vault {
  func sketch() throws -> String {
    let sketch = try VaultSketch(self)
    let (label, count, names) = (sketch.label, sketch.items, sketch.names)
    let some = names.prefix(3).joined(separator: ", ") + (names.count > 3 ? ", ..." : "")
    return (label.isEmpty ? "" : "'\(label.utf8.printable)', ") + count.counting("item")
      + (names.isEmpty ? "" : " (\(some))")
  }
}
