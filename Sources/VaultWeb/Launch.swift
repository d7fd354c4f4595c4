import CryptoLayer
import Platform

/// One start of the app: its port, and the secret without which a page can ask for nothing.
package struct Launch: Codable, Sendable {
  package let port: Int
  package let secret: String

  package init(port: Int) { (self.port, secret) = (port, Token.random()) }

  /// Throws if the app could not be served.
  package static func checkAvailable() throws { _ = try HTTPServer.library() }

  /// The secret is in the fragment, which a browser sends to no server. WebAuthn needs a host name.
  package func address(ticket: String) -> String {
    "http://localhost:\(port)/#" + [secret, ticket].filter { !$0.isEmpty }.joined(separator: ".")
  }

  var hosts: [String] { ["localhost:\(port)", "127.0.0.1:\(port)"] }
}

enum Token {
  static func random() -> String { Random.bytes(24).hex }

  /// In constant time.
  static func matches(_ token: String, _ given: (some StringProtocol)?) -> Bool {
    guard let given else { return false }
    return Array(token.utf8).withUnsafeBytes { Array(given.utf8).withUnsafeBytes($0.matches) }
  }
}
