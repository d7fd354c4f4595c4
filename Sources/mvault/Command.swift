import Platform

/// An option, declared once for the parser, the help and completion.
struct Option: Hashable, Sendable {
  let name: String
  let letter: Character?
  /// What the help calls its value. Nil for a flag.
  let valueName: String?
  let help: String

  init(_ name: String, letter: Character? = nil, value: String? = nil, _ help: String) {
    (self.name, self.letter, valueName, self.help) = (name, letter, value, help)
  }

  static let store = Option("store", value: "PATH", "the store file (or set MVAULT_STORE)")
  static let pinFD = Option("pin-fd", value: "N", "read each secret as one line from descriptor N")
  static let json = Option("json", "print one JSON value")
  static let yes = Option("yes", letter: "y", "confirm a destructive step")
  static let help = Option("help", letter: "h", "show help")
  static let global = [store, pinFD, json, yes, help]

  static let allowWeakPIN = Option("allow-weak-pin", "accept a PIN that is easy to guess")
  static let replace = Option("replace", "replace files of the same name")
}

/// One command: what it takes, what the help says, and what it does.
struct Command: Sendable {
  /// Which process runs it.
  enum Place: Sendable {
    /// The store's agent if there is one, and otherwise the caller.
    case agentIfRunning
    /// The store's agent, which is started if need be.
    case agent
    /// The agent of the store that was named, or if none was, every agent.
    case everyAgent
    case caller
  }

  /// One word or two.
  let name: String
  let summary: String
  /// As the help shows them: "PATH...", "[PATH]". They set how many the parser allows.
  var operands: [String] = []
  var options: [Option] = []
  /// The lines that `--pin-fd` must give.
  var secrets: String?
  var details = ""
  /// Command lines, without the program's name.
  let examples: [String]
  var place = Place.agentIfRunning
  var usesEditor = false
  /// Its few lines show nothing of a vault, so a lock at the same moment need not stop them.
  var outlastsLock = false
  let run: @Sendable (Context) throws -> Void

  var words: [String] { name.split(separator: " ").map(String.init) }
  var usage: String { (["mvault", name] + operands).joined(separator: " ") }

  var operandCount: ClosedRange<Int> {
    let isOpen = operands.contains { $0.hasSuffix("...") || $0.hasSuffix("...]") }
    return operands.count { !$0.hasPrefix("[") }...(isOpen ? .max : operands.count)
  }
}

/// A failure that only the command line knows.
struct CommandError: ExplainedError {
  let explanation: Explanation

  init(_ kind: Explanation.Kind, _ problem: String, hint: String? = nil) {
    explanation = Explanation(kind, problem, hint: hint)
  }
}

extension Explanation.Kind {
  var exitStatus: Int32 {
    switch self {
    case .failed, .cancelled: 1
    case .usage: 2
    case .wrongSecret: 3
    case .lockedOut: 4
    case .damaged: 5
    case .locked: 6
    }
  }
}
