import Platform

/// Why a reader or tool failed on one item.
package enum MediaError: ExplainedError, Codable, Equatable {
  case missing(package: String)
  /// It is not of a kind that the operation takes, which is named: "a picture".
  case wrongKind(needs: String)
  case unreadable(String)
  case needsPassword
  case wrongPassword
  /// Past a stated limit, which is named.
  case pastLimit(String)
  case noSuch(String, count: Int)
  case badRequest(String, hint: String)
  case crashed
  case timedOut
  /// A fault of this machine and not of the item.
  case system(String, hint: String?)

  /// Whether trying the same content again would end the same way.
  package var isAboutContent: Bool {
    switch self {
    case .wrongKind, .unreadable, .needsPassword, .pastLimit, .crashed, .timedOut: true
    default: false
    }
  }

  /// A worker's words may come from the file, so they are made safe for a terminal.
  package var explanation: Explanation {
    func safe(_ text: String) -> String { text.utf8.prefix(300).printable }
    let takeOut = "The item itself is unchanged; 'mvault get' copies it out."
    return switch self {
    case .missing(let package):
      Explanation(
        .failed, "this needs \(safe(package)), which is not installed",
        hint: "Install it: sudo apt install \(safe(package))")
    case .wrongKind(let needs):
      Explanation(.failed, "it is not \(safe(needs))", hint: "'mvault info' shows its type.")
    case .unreadable(let cause):
      Explanation(.failed, "its content cannot be read: \(safe(cause))", hint: takeOut)
    case .needsPassword:
      Explanation(
        .failed, "it has a password of its own",
        hint:
          "Run this on a terminal, or give the password as the line after the PIN with --pin-fd.")
    case .wrongPassword:
      Explanation(.failed, "that is not its password", hint: "Try again.")
    case .pastLimit(let limit):
      Explanation(.failed, "it is past the limit of \(safe(limit))", hint: takeOut)
    case .noSuch(let noun, let count):
      Explanation(
        .failed, "there is no such \(safe(noun)): it has \(count.counting(safe(noun)))",
        hint: "Numbers start at 1.")
    case .badRequest(let problem, let hint): Explanation(.usage, safe(problem), hint: safe(hint))
    case .crashed:
      Explanation(.failed, "its reader crashed or ran out of memory", hint: takeOut)
    case .timedOut: Explanation(.failed, "its reader took too long, and was stopped", hint: takeOut)
    case .system(let problem, let hint): Explanation(.failed, safe(problem), hint: hint.map(safe))
    }
  }
}

/// What the readers refuse to go past.
package enum MediaLimits {
  /// The address space of one worker.
  package static let workerMemory = 4 << 30
  /// A picture, PDF or sound that is read as a whole.
  package static let fileSize = 1 << 30
  package static let pixels = 300_000_000
  /// One page of a comic, or one message with its attachments.
  package static let partSize = 256 << 20
  package static let archiveEntries = 200_000
  /// An archive may unpack to this many times its size, or to `smallExpansion` if that is more.
  package static let expansion = 200
  package static let smallExpansion = 256 << 20
  /// The text that is taken from one item, and a JSON file or table that is laid out.
  package static let textSize = 64 << 20
  /// The different words of one item that `find` searches, in bytes.
  package static let searchedWords = 8 << 20
}
