import FoundationEssentials
import Platform
import VaultManager

/// What the lock screen must know. It lies outside the store, and is the same for every vault.
package struct Appearance: Codable, Equatable, Sendable {
  package enum Language: String, Codable, Sendable { case auto, en, ar }
  package enum Theme: String, Codable, Sendable { case auto, light, dark }

  package var language = Language.auto
  package var theme = Theme.auto
  /// Whether the lock screen and the launcher pass for a calculator.
  package var isDisguised = false

  package static var current: Appearance {
    (try? JSONDecoder().decode(Self.self, from: Data(path.open().readBytes(upTo: 4096))))
      ?? Appearance()
  }

  package static func change(_ change: (inout Appearance) throws -> Void) throws {
    let old = current
    var new = old
    try change(&new)
    if new.isDisguised != old.isDisguised { try disguiseLauncher(new.isDisguised) }
    if new != old { try write(JSON.bytes(of: new), to: path) }
  }

  private static var path: FilePath {
    Host.configFolder.appending(
      "mvault/app.json")
  }

  /// A desktop entry of the user's own hides the installed one of the same name.
  private static func disguiseLauncher(_ isOn: Bool) throws {
    let data = Host.dataFolder
    let entry = data.appending("applications/mvault.desktop")
    let icon = data.appending("icons/hicolor/scalable/apps/mvault-calculator.svg")
    // An install under ~/.local has its own entry at that very place.
    let kept = path.parent.appending("launcher")
    let original = try unlessMissing { try (isOn ? entry : kept).open().content() }
    if let original { try write(original, to: isOn ? kept : entry) }
    guard isOn else {
      for file in [original == nil ? entry : kept, icon] { try unlessMissing(file.remove) }
      return
    }
    // The Desktop Entry Specification escapes twice: for the argument, and then for the value.
    let program = try FilePath("/proc/self/exe").linkTarget().text.map {
      ["\"": #"\\""#, "`": #"\\`"#, "$": #"\\$"#, "\\": #"\\\\"#, "%": "%%", "\n": #"\n"#][$0]
        ?? "\($0)"
    }
    let text = """
      [Desktop Entry]
      Type=Application
      Name=Calculator
      Name[ar]=الحاسبة
      Icon=mvault-calculator
      Exec="\(program.joined())" ui
      Categories=Utility;Calculator;
      StartupWMClass=mvault

      """
    try write(Pages.content(of: "calculator.svg") ?? [], to: icon)
    try write(Array(text.utf8), to: entry)
  }

  private static func write(_ bytes: [UInt8], to path: FilePath) throws {
    try path.parent.makeFolders()
    try path.writeAtomically(bytes, replacing: true)
  }
}
