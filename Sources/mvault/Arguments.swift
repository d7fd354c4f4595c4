import Platform

/// A parsed command line. Operands and values stay bytes, since they may be names.
struct Arguments: Sendable {
  let command: Command
  private(set) var operands: [[UInt8]] = []
  private var values: [Option: [[UInt8]]] = [:]

  init(parsing words: [[UInt8]], commands: [Command] = Command.all) throws {
    let words =
      words.first?.text == "--version" ? [Array("version".utf8)] + words.dropFirst() : words
    var rest: ArraySlice<[UInt8]>
    (command, rest) = try Self.findCommand(in: words, among: commands)
    while let word = rest.popFirst() {
      if word.text == "--" {
        operands += rest
        break
      }
      if word.isOption { try take(word, from: &rest) } else { operands.append(word) }
    }
    guard has(.help) || command.operandCount.contains(operands.count) else {
      let isShort = operands.count < command.operandCount.lowerBound
      // A stray word is not repeated: it may be a PIN.
      throw misuse(
        isShort ? "\(command.operands[operands.count]) is missing" : "too many arguments")
    }
  }

  func has(_ option: Option) -> Bool { values[option] != nil }
  func bytes(_ option: Option) -> [UInt8]? { values[option]?.last }
  func text(_ option: Option) -> String? { bytes(option)?.text }
  /// Every value of an option that may be repeated.
  func all(_ option: Option) -> [[UInt8]] { values[option] ?? [] }

  func number(_ option: Option) throws -> Int? {
    try text(option).map {
      guard let number = Int($0), number >= 0 else {
        throw misuse("--\(option.name) needs a whole number")
      }
      return number
    }
  }

  /// Throws if more than one of the options was given.
  func checkExclusive(_ options: Option...) throws {
    let given = options.filter(has).map { "--\($0.name)" }
    if given.count > 1 { throw misuse("\(given.joined(separator: " and ")) do not go together") }
  }

  func misuse(_ problem: String) -> CommandError {
    CommandError(
      .usage, problem, hint: "Usage: \(command.usage). See 'mvault help \(command.name)'.")
  }

  /// The command whose name the words start with, global options aside, and the other words.
  private static func findCommand(in words: [[UInt8]], among commands: [Command]) throws -> (
    Command, ArraySlice<[UInt8]>
  ) {
    var (places, index): ([Int], Int) = ([], 0)
    while index < words.count, places.count < 2, words[index].text != "--" {
      let takesValue = Option.global.contains {
        $0.valueName != nil && words[index].text == "--\($0.name)"
      }
      if !words[index].isOption { places.append(index) }
      index += takesValue ? 2 : 1
    }
    let named = places.map { words[$0].text }
    let wantsHelp = words.contains { ["--help", "-h"].contains($0.text) }
    let wanted = named.isEmpty ? [wantsHelp ? "help" : "welcome"] : named
    guard
      let command = commands.filter({ wanted.starts(with: $0.words) }).max(by: {
        $0.name.count < $1.name.count
      })
    else {
      if wantsHelp, let help = commands.first(where: { $0.name == "help" }) {
        return (help, places.map { words[$0] }[...])
      }
      throw unknown(wanted, among: commands)
    }
    let own = places.prefix(command.words.count)
    return (command, words.enumerated().filter { !own.contains($0.offset) }.map(\.element)[...])
  }

  static func unknown(_ words: [String], among commands: [Command]) -> CommandError {
    let first = words.first ?? ""
    let family = commands.filter { $0.words[0] == first }.map(\.name)
    guard family.isEmpty else {
      let named = words.prefix(2).joined(separator: " ").utf8.printable
      return CommandError(
        .usage, words.count > 1 ? "'\(named)' is not a command" : "'\(first)' needs a second word",
        hint: "Use one of: \(family.joined(separator: ", ")).")
    }
    let guess = nearest(to: first, among: commands.map { $0.words[0] }).map {
      "Did you mean '\($0)'? "
    }
    return CommandError(
      .usage, "'\(first.utf8.prefix(40).printable)' is not a command",
      hint: "\(guess ?? "")See 'mvault help'.")
  }

  private static func nearest(to word: String, among known: [String]) -> String? {
    guard word.count < 40 else { return nil }
    let distances = known.map { ($0, Array($0).difference(from: Array(word.lowercased())).count) }
    return distances.filter { $1 <= min(3, $0.count - 1) }.min { $0.1 < $1.1 }?.0
  }

  private mutating func take(_ word: [UInt8], from rest: inout ArraySlice<[UInt8]>) throws {
    let known = command.options + Option.global
    guard word.starts(with: "--".utf8) else {
      for letter in word.text.dropFirst() {
        guard let option = known.first(where: { $0.letter == letter }) else {
          throw misuse("-\(String(letter).utf8.printable) is not an option of '\(command.name)'")
        }
        try set(option, to: nil, or: &rest)
      }
      return
    }
    let parts = word.dropFirst(2).split(
      separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
    let name = Array(parts[0])
    guard let option = known.first(where: { $0.name == name.text }) else {
      let guess = Self.nearest(to: name.text, among: known.map(\.name)).map {
        " (did you mean --\($0)?)"
      }
      throw misuse(
        "--\(name.prefix(40).printable) is not an option of '\(command.name)'\(guess ?? "")")
    }
    try set(option, to: parts.dropFirst().first.map(Array.init), or: &rest)
  }

  private mutating func set(
    _ option: Option, to attached: [UInt8]?, or rest: inout ArraySlice<[UInt8]>
  ) throws {
    guard let valueName = option.valueName else {
      guard attached == nil else { throw misuse("--\(option.name) takes no value") }
      values[option] = []
      return
    }
    guard let value = attached ?? rest.popFirst() else {
      throw misuse("--\(option.name) needs \(valueName)")
    }
    values[option, default: []].append(value)
  }
}

extension [UInt8] {
  fileprivate var isOption: Bool { count > 1 && first == UInt8(ascii: "-") }
}
