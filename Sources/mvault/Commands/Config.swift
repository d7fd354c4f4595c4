import Platform
import VaultManager

/// A setting as the command line shows and takes it.
private struct Setting: Sendable {
  let name: String
  let help: String
  let read: @Sendable (Vault) throws -> String
  let write: @Sendable (Vault, String, Context) throws -> Void

  static let all = [
    Setting(
      name: "label", help: "a name that add and unlock show", read: { try $0.settings().label },
      write: { vault, text, _ in try vault.changeSettings { $0.label = text } }),
    Setting(
      name: "timeout", help: "how long it stays unlocked when idle, such as 5m",
      read: { try $0.settings().timeout.shortText },
      write: { vault, text, context in
        let timeout = try Quantity.duration(text)
        try vault.changeSettings { $0.timeout = timeout }
        context.session.setTimeout(timeout)
      }),
    Setting(
      name: "recents", help: "on or off: remember which files were opened lately",
      read: { try $0.settings().keepsRecents ? "on" : "off" },
      write: { vault, text, _ in try vault.changeSettings { $0.keepsRecents = try isOn(text) } }),
    Setting(
      name: "report-wrong-pins",
      help: "on or off, for the whole store: whoever unlocks next is told",
      read: { try $0.store.info.reportsWrongPINs() ? "on" : "off" },
      write: { vault, text, _ in try vault.store.info.setReportsWrongPINs(isOn(text)) }),
  ]

  static func named(_ name: String) throws -> Setting {
    guard let setting = all.first(where: { $0.name == name.lowercased() }) else {
      throw CommandError(
        .usage, "there is no setting '\(name.utf8.printable)'",
        hint: "Use one of: \(all.map(\.name).joined(separator: ", ")).")
    }
    return setting
  }

  private static func isOn(_ text: String) throws -> Bool {
    if ["on", "true", "yes", "1"].contains(text.lowercased()) { return true }
    if ["off", "false", "no", "0"].contains(text.lowercased()) { return false }
    throw StoreError.badSetting("Write 'on' or 'off'.")
  }
}

extension Command {
  static let config = Command(
    name: "config", summary: "show or change the vault's settings",
    operands: ["[NAME]", "[VALUE]"], secrets: "the PIN",
    details: "Settings:\n"
      + Setting.all.map { "  \($0.name.padded(to: 18)) \($0.help)" }.joined(separator: "\n"),
    examples: ["config", "config timeout 15m", "config label Private"]
  ) { context in
    let chosen = try context.operands.first.map { try Setting.named($0.text) }
    let vault = try context.vault()
    if context.operands.count == 2 { try chosen?.write(vault, context.operands[1].text, context) }
    let values = try (chosen.map { [$0] } ?? Setting.all).map {
      (name: $0.name, value: try $0.read(vault))
    }
    try context.output(
      Dictionary(uniqueKeysWithValues: values),
      lines: context.operands.count == 2
        ? []
        : values.map { (chosen == nil ? $0.name.padded(to: 19) : "") + $0.value.utf8.printable })
  }
}
