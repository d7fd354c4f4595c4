extension Command {
  static let manual = Command(
    name: "manual", summary: "print the man page, in roff", examples: ["manual"], place: .caller
  ) { context in
    let head = [
      ".TH MVAULT 1 \"\" \"mvault \(versionNumber)\"", ".SH NAME",
      "mvault \\- private vaults, chosen by PIN", ".SH SYNOPSIS",
      ".B mvault", "COMMAND [OPTIONS]", ".SH DESCRIPTION", Help.introduction.roff, ".SH OPTIONS",
    ]
    let commands = groups.flatMap {
      [".SH \($0.title.uppercased())"] + $0.commands.flatMap(\.manualEntry)
    }
    let tail = [
      ".SH EXIT STATUS", Help.exitStatuses.roff, ".SH FILES", ".TP",
      "$XDG_DATA_HOME/mvault/store.mvault",
      "The store, unless MVAULT_STORE names another.", ".TP", "$XDG_STATE_HOME/mvault/",
      "The device record and the attempt ledger of each store.",
    ]
    let lines = head + Option.global.flatMap(\.manualEntry) + commands + tail
    try context.output(["manual": lines.joined(separator: "\n")] as JSON, lines: lines)
  }

  private var manualEntry: [String] {
    let text = [summary.asSentence, details, secrets.map { "Lines for --pin-fd: \($0)." } ?? ""]
      .filter { !$0.isEmpty }
    return [".SS \(usage.roff)"] + text.map(\.roff) + options.flatMap(\.manualEntry)
      + [".PP", ".EX"] + examples.map { "mvault \($0)".roff } + [".EE"]
  }
}

extension Option {
  fileprivate var manualEntry: [String] { [".TP", "\\fB\(spelling.roff)\\fR", help.roff] }
}

extension String {
  fileprivate var roff: String {
    let escapes: [Character: String] = ["\\": "\\e", "-": "\\-", "'": "\\(aq", "\n": "\n\\&"]
    return "\\&" + map { escapes[$0] ?? String($0) }.joined()
  }
}
