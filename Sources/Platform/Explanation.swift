/// An error in the words that users read: what failed, then the next step.
public struct Explanation: Sendable, CustomStringConvertible {
  /// The class of failure, from which each interface picks its exit code, `errno` or status.
  public enum Kind: Sendable {
    case failed, usage, wrongSecret, lockedOut, damaged, locked, cancelled
  }

  public let kind: Kind
  public let problem: String
  public let hint: String?

  public init(_ kind: Kind = .failed, _ problem: String, hint: String? = nil) {
    self.kind = kind
    self.problem = problem
    self.hint = hint
  }

  public init(of error: any Error) {
    self = (error as? any ExplainedError)?.explanation ?? Explanation(.failed, "\(error)")
  }

  public var description: String { hint.map { "\(problem). \($0)" } ?? problem }
}

/// An error that can be put to a user. The words never repeat a secret.
public protocol ExplainedError: Error, CustomStringConvertible {
  var explanation: Explanation { get }
}

extension ExplainedError {
  public var description: String { explanation.description }
}
