import CryptoLayer
import Platform

public enum AgentError: ExplainedError {
  case folderNotPrivate(String)
  case otherVersion
  case didNotStart
  case ended

  public var explanation: Explanation {
    switch self {
    case .folderNotPrivate(let path):
      Explanation(
        .failed, "\(path) is not a private folder of this user",
        hint: "Remove it, or set XDG_RUNTIME_DIR to a folder of your own.")
    case .otherVersion:
      Explanation(
        .failed, "the agent is from another version of mvault",
        hint: "Run 'mvault panic', then unlock again.")
    case .didNotStart:
      Explanation(
        .failed, "the agent did not start", hint: "Check the limits on memory and processes.")
    case .ended:
      Explanation(
        .locked, "the agent ended before this was finished",
        hint: "What was committed is safe. Unlock and run it again.")
    }
  }
}

/// The private folder where mvault's processes find each other. Nothing in it names a vault.
package struct RuntimeFolder: Sendable {
  private static let socketSuffix = ".sock"

  let file: File

  package static var path: FilePath {
    // A key binding or a cron job may lack the variable that the user's terminals have.
    let usual: FilePath = "/run/user/\(Host.userID)"
    let base = Host.baseFolder("XDG_RUNTIME_DIR") ?? usual
    let isOwn = (try? base.status(followingLink: true).owner) == Host.userID
    return isOwn ? base.appending("mvault") : "/tmp/mvault-\(Host.userID)"
  }

  package init() throws {
    let path = Self.path
    do { try path.makeFolder() } catch let error as SystemError where error.isTaken {}
    guard let file = try? path.open([.folder, .notThroughLink]), let status = try? file.status(),
      status.owner == Host.userID, status.mode & 0o077 == 0
    else { throw AgentError.folderNotPrivate(path.description) }
    self.file = file
  }

  package func roster() throws -> Roster { try Roster(at: self["running"]) }

  /// The same for every path to one file.
  package static func socketName(for store: FilePath) throws -> String {
    let identity = try store.status(followingLink: true).identity
    return withUnsafeBytes(of: (identity.device, identity.inode), Hash.checksum).hex + socketSuffix
  }

  /// As `socketName`, or where there is no store yet, that of the agent that may make one.
  static func socketName(forPlace store: FilePath) -> String {
    (try? socketName(for: store)) ?? store.bytes.withUnsafeBytes(Hash.checksum).hex + socketSuffix
  }

  package func socketNames() throws -> [String] {
    try self["."].open(.folder).names().map { String(decoding: $0, as: UTF8.self) }
      .filter { $0.hasSuffix(Self.socketSuffix) }
  }

  subscript(name: String) -> FilePath { FilePath(bytes: Array(name.utf8), base: file) }
}
