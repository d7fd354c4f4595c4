import Platform
import VaultManager

extension Option {
  fileprivate static let recipient = Option(
    "recipient", value: "AGE_KEY", "encrypt to this age1... key; repeat it for several")
}

extension Command {
  static let backup = Command(
    name: "backup", summary: "write an encrypted backup that age and tar can open",
    operands: ["FILE", "[PATH...]"],
    options: [.recipient, .replace],
    secrets: "the PIN, then the passphrase unless --recipient is given",
    details: """
      It holds this one vault, or the paths given; '-' is standard output. Without mvault,
      'age -d FILE | tar x' unpacks it.
      """,
    examples: ["backup /media/usb/vault.tar.age", "backup papers.tar.age documents"]
  ) { context in
    let (console, isStream) = (context.console, context.operands[0].text == "-")
    if isStream, context.wantsJSON || console.isOutputTerminal {
      throw context.arguments.misuse(
        "a backup on standard output needs a pipe or file, and no --json")
    }
    let file = try context.filePath(context.operands[0])
    if !isStream {
      _ = try file.parent.status()
      guard context.has(.replace) || !file.exists else {
        throw CommandError(
          .failed, "\(file) already exists", hint: "Choose another name, or pass --replace.")
      }
    }
    let recipients = try context.arguments.all(.recipient).map { try AgeRecipient($0.text) }
    let vault = try context.vault()
    let paths =
      context.operands.count > 1 ? try vault.expand(Array(context.vaultPaths.dropFirst())) : [.root]
    let lock = recipients.isEmpty ? try context.readNewPassphrase() : .recipients(recipients)
    let output = console.invocation.output
    let count = try context.withProgress("Backing up") { job in
      guard isStream else {
        return try vault.backUp(
          paths, to: file, lock: lock, replacing: context.has(.replace), job: job)
      }
      return try vault.backUp(paths, lock: lock, job: job) {
        try output.write($0, job: job)
      } complete: {
        if try output.status().kind == .file { try output.sync() }
      }
    }
    console.remark("Backed up \(count.counting("file")). Keep it away from this machine.")
    try context.output(["files": count] as JSON)
  }
}

extension Context {
  /// As it was typed, and not normalised like a PIN, since age must be able to take it.
  fileprivate func readNewPassphrase() throws -> AgeLock {
    guard console.isInteractive else { return try .checked(passphrase: readPassphrase()) }
    let typed = try readSecret("Backup passphrase (or Enter to have one made)")
    let passphrase = typed.count == 0 ? try offerPassphrase().text : typed
    let lock = try AgeLock.checked(passphrase: passphrase)
    guard try readSecret("Backup passphrase again") == passphrase else {
      throw CommandError(.usage, "the two passphrases do not match", hint: "Run it again.")
    }
    return lock
  }

  func readPassphrase() throws -> SecureBytes {
    guard console.isInteractive || console.invocation.secrets != nil else {
      throw CommandError(
        .locked, "there is no terminal to ask for the passphrase",
        hint: "Pass --pin-fd, or use an age key.")
    }
    return try readSecret("Backup passphrase")
  }
}
