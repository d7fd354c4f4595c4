import Platform
import VaultManager

extension Option {
  fileprivate static let identity = Option(
    "identity", letter: "i", value: "FILE", "an age key file that opens the backup")
}

extension Command {
  static let restore = Command(
    name: "restore", summary: "bring a backup, or any 'tar | age' file, into the vault",
    operands: ["FILE"],
    options: [.identity, .to, .replace],
    secrets: "the PIN, then the passphrase unless --identity is given",
    details: "'-' is standard input. Names that are taken are treated as 'add' treats them.",
    examples: [
      "restore /media/usb/vault.tar.age", "restore papers.tar.age --identity key.txt --to old",
    ]
  ) { context in
    let (job, isStream) = (context.job, context.operands[0].text == "-")
    let identities = try context.arguments.all(.identity).flatMap { path in
      let file = try context.filePath(path).open()
      return try AgeIdentity.all(
        in: SecureBytes(capacity: 64 << 10) { try file.read(into: $0, job: job) })
    }
    let file =
      isStream ? context.console.invocation.input : try context.filePath(context.operands[0]).open()
    let vault = try context.vault()
    context.showLabel(of: vault)
    let backup = try AgeReader(file: file, job: job)
    guard backup.needsPassphrase || !identities.isEmpty else { throw AgeError.needsIdentity }
    try backup.open(
      with: identities.isEmpty ? .passphrase(context.readPassphrase()) : .identities(identities))
    let report = try context.withProgress("Restoring") {
      try vault.restore(
        from: backup, size: file.status().size, options: context.importOptions, job: $0)
    }
    try context.show(report, verb: "Restored")
  }
}
