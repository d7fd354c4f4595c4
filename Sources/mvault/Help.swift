/// The help, made from the commands' own declarations.
enum Help {
  static let introduction =
    "mvault keeps files in private vaults. The PIN that you type chooses which one opens."
  static let exitStatuses = """
    0 done, 1 failed, 2 bad usage, 3 wrong PIN or key, 4 locked out,
    5 damaged data, 6 locked with no way to ask for a PIN.
    """

  static var overview: String {
    let groups = Command.groups.map {
      "\($0.title):\n" + table($0.commands.map { ($0.name, $0.summary) }, width: 19)
    }
    return """
      \(introduction)

      Usage: mvault COMMAND [OPTIONS]

      \(groups.joined(separator: "\n"))
      Options for every command:
      \(table(of: Option.global))
      Exit status: \(exitStatuses)

      'mvault help COMMAND' gives details and examples.

      """
  }

  static func page(of command: Command) -> String {
    var parts = [
      "Usage: \(command.usage) [OPTIONS]\n",
      command.summary.asSentence + "\n",
    ]
    if !command.details.isEmpty { parts.append(command.details + "\n") }
    parts.append("Options:\n" + table(of: command.options + Option.global))
    if let secrets = command.secrets { parts.append("Lines for --pin-fd: \(secrets).\n") }
    parts.append("Examples:\n" + command.examples.map { "  mvault \($0)\n" }.joined())
    return parts.joined(separator: "\n")
  }

  private static func table(of options: [Option]) -> String {
    table(options.map { ($0.spelling, $0.help) }, width: 21)
  }

  private static func table(_ rows: [(String, String)], width: Int) -> String {
    rows.map { "  \($0.padded(to: width)) \($1)\n" }.joined()
  }
}

extension Option {
  /// As "-o, --out DIR".
  var spelling: String {
    (letter.map { "-\($0), " } ?? "") + "--\(name)" + (valueName.map { " \($0)" } ?? "")
  }
}

extension String {
  var asSentence: String { prefix(1).uppercased() + dropFirst() + "." }

  func padded(to width: Int, alignRight: Bool = false) -> String {
    let spaces = String(repeating: " ", count: max(0, width - count))
    return alignRight ? spaces + self : self + spaces
  }
}
