import CryptoLayer
import LockPolicy
import Platform
import VaultManager

extension Context {
  func storeInfo() throws -> StoreInfo {
    try StoreInfo(at: session.path, environment: session.environment)
  }

  /// The vault for an item command: the agent's open one, unless --pin-fd is given.
  func vault(logging: Bool = true) throws -> Vault {
    if console.invocation.secrets == nil, let served = session.servedVault(for: request) {
      return served
    }
    return try authorize(logging: logging).vault
  }

  /// Asks for a PIN and makes its vault the one in use, which locks any other.
  func authorize(_ prompt: String = "PIN", logging: Bool = true) throws -> Authorization {
    try authorize(readCurrentPIN(prompt), logging: logging)
  }

  func authorize(_ pin: PIN, logging: Bool) throws -> Authorization {
    let (authorization, failures) = try session.authorize(pin, for: request, logging: logging)
    if authorization.vault.isReadOnly {
      console.note("mvault: the store cannot be written, so it is open read-only")
    }
    if failures > 0 {
      console.note("mvault: \(failures.counting("wrong PIN")) since the last unlock")
    }
    return authorization
  }

  /// Asks for a PIN that exists, unless it could not be tried anyway.
  func readCurrentPIN(_ prompt: String) throws -> PIN {
    try storeInfo().checkReady()
    return try PIN(typed: readSecret(prompt))
  }

  func readRecoveryKey() throws -> RecoveryKey {
    try RecoveryKey(typed: readSecret("Recovery key"))
  }

  /// Asks for a PIN to set. A person types it twice, and may try again or have one made.
  func readNewPIN(_ prompt: String, portable: Bool) throws -> PIN {
    func checked(_ typed: SecureBytes) throws -> PIN {
      let pin = try PIN(typed: typed)
      try pin.checkFit(portable: portable, allowWeak: has(.allowWeakPIN))
      return pin
    }
    guard console.isInteractive else { return try checked(readSecret(prompt)) }
    for _ in 0..<3 {
      let typed = try readSecret("\(prompt) (or Enter for a passphrase)")
      do {
        let pin = try typed.count == 0 ? offerPassphrase() : checked(typed)
        let again = try readSecret("\(prompt) again")
        if (try? PIN(typed: again)) == pin { return pin }
        console.note("The two do not match.")
      } catch let error as PINError {
        _ = console.report(error)
      }
    }
    throw CommandError(.usage, "no PIN was chosen, so nothing was changed")
  }

  func readNewPIN(_ prompt: String) throws -> PIN {
    try readNewPIN(prompt, portable: session.store().info.isPortable)
  }

  func readSecret(_ prompt: String) throws -> SecureBytes {
    guard let line = try console.readSecret(prompt) else {
      let expected = arguments.command.secrets ?? "the PIN"
      throw CommandError(
        .usage, "the input ended before the \(prompt)",
        hint: "Give one line for each of: \(expected).")
    }
    return line
  }

  /// Shows new recovery keys, the only time that they can be shown.
  func show(
    recoveryKeys keys: [(field: String, label: String, key: RecoveryKey?)], adding extra: JSON = [:]
  ) throws {
    let given = keys.compactMap { field, label, key in key.map { (field, label, $0) } }
    if wantsJSON {
      try output(given.reduce(extra) { $0.adding([$1.0: $1.2.reveal()]) })
    } else {
      for (_, label, key) in given { try console.printSecret(key.text, after: "\(label): ") }
    }
    console.note(
      """
      A recovery key opens its vault without the PIN, and is shown only this once.
      Write it down by hand and keep it elsewhere.
      It is not a backup: if the store file is lost, no key brings it back.
      """)
  }

  /// Names the vault for a person who is watching, so that files do not land in the wrong one.
  func showLabel(of vault: Vault) {
    guard console.invocation.error.isTerminal, let label = try? vault.settings().label,
      !label.isEmpty
    else { return }
    console.note("Vault: \(label.utf8.printable)")
  }

  func offerPassphrase() throws -> PIN {
    let pin = try PIN.generatePassphrase()
    try console.showPassphrase(pin.text, after: "Learn this passphrase, with its spaces: ")
    return pin
  }
}
