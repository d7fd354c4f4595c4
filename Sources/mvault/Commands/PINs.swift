import Platform
import VaultManager

extension Command {
  static let pinChange = Command(
    name: "pin change", summary: "replace a PIN", options: [.allowWeakPIN],
    secrets: "the PIN, the new PIN",
    details: "It takes a moment whatever the vault holds. Other PINs stay as they are.",
    examples: ["pin change"]
  ) { context in
    let authorization = try context.authorize("Current PIN")
    try authorization.changePIN(
      to: context.readNewPIN("New PIN"), allowWeak: context.has(.allowWeakPIN))
    context.console.remark("The PIN is changed.")
  }

  static let pinAdd = Command(
    name: "pin add", summary: "give the vault one more PIN", options: [.allowWeakPIN],
    secrets: "the PIN, the new PIN",
    details: "A vault keeps no list of its PINs, and does not log this.", examples: ["pin add"]
  ) { context in
    let authorization = try context.authorize("Current PIN", logging: false)
    try authorization.addPIN(context.readNewPIN("New PIN"), allowWeak: context.has(.allowWeakPIN))
    context.console.remark("Both PINs now open this vault.")
  }

  static let pinRemove = Command(
    name: "pin remove", summary: "remove another PIN of the vault",
    secrets: "a PIN to keep, the PIN to remove",
    examples: ["pin remove"]
  ) { context in
    try context.authorize("PIN to keep").removePIN(context.readCurrentPIN("PIN to remove"))
    context.console.note("The PIN is removed. If it was a duress PIN, that is disarmed.")
  }

  static let pinRevokeOthers = Command(
    name: "pin revoke-others", summary: "make one PIN the vault's only one",
    secrets: "the PIN to keep",
    details: "Use it when someone may know another PIN of this vault.",
    examples: ["pin revoke-others"]
  ) { context in
    try context.authorize("PIN to keep").revokeOtherPINs()
    context.console.note(
      "No other PIN opens this vault now. Any duress PIN that opened it is disarmed.")
  }
}
