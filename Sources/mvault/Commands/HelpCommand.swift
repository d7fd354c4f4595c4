extension Command {
  static let help = Command(
    name: "help", summary: "show all commands, or one with examples", operands: ["[COMMAND...]"],
    examples: ["help", "help pin change"], place: .caller
  ) { context in
    let words = context.operands.map(\.text)
    let commands = Command.all.filter { $0.words.starts(with: words) }
    guard !commands.isEmpty else { throw Arguments.unknown(words, among: Command.all) }
    let text = words.isEmpty ? Help.overview : commands.map(Help.page).joined(separator: "\n")
    try context.output(["help": text] as JSON, lines: [String(text.dropLast())])
  }
}
