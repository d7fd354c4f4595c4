import LockPolicy
import Platform

/// The ways into a vault that the command line and the web app share, so that both log the same.
extension Session {
  /// Makes the PIN's vault the one in use, which locks any other. With `logging`, also returns the
  /// wrong PINs since the last unlock, if the store reports them.
  package func authorize(_ pin: PIN, for request: Request, logging: Bool) throws -> (
    authorization: Authorization, wrongPINs: Int
  ) {
    let authorization = try store().authorize(pin)
    try select(authorization.vault, for: request)
    return (authorization, logging ? authorization.vault.recordUnlock() : 0)
  }

  /// Keeps the request's vault open for as long as its settings say, unless it is kept open already.
  package func keepOpen(_ vault: Vault, for request: Request) throws {
    guard timeLeft == nil else { return }
    try keepOpen(for: request, timeout: ((try? vault.settings()) ?? Settings()).timeout)
  }

  /// Makes the vault of a recovery key the one in use. With a blob, the store's start may be gone.
  package func beginRecovery(key: RecoveryKey, blob: RecoveryBlob?, for request: Request) throws
    -> Recovery
  {
    let store = try store(
      open: blob.map { [path, environment] blob in
        { try Store(rescuing: path, blob: blob, key: key, environment: environment) }
      })
    let recovery = try store.beginRecovery(key: key, blob: blob, job: request.job)
    try select(recovery.vault, for: request)
    return recovery
  }

  /// Opens the vault that items of `sender` are to go to, without serving it.
  package func recipient(_ pin: PIN, from sender: Vault) throws -> Vault {
    let other = try store().authorize(pin).vault
    // To the other vault this is an ordinary unlock and add.
    if other !== sender { other.recordUnlock() }
    return other
  }
}

/// Enough for a person to tell which vault this is.
package struct VaultSketch: Encodable, Sendable {
  package let label: String
  package let items: Int
  /// The first few at the top, and one more if there are more.
  package let names: [String]

  package init(_ vault: Vault) throws {
    (label, items) = (try vault.settings().label, try vault.statistics().items)
    names = try vault.catalog.read { try vault.catalog.children(of: 0, at: .root, limit: 4) }
      .map(\.path.description)
  }
}
