import Platform
import VaultManager

extension Command {
  static let recoveryNew = Command(
    name: "recovery new", summary: "replace the recovery key", secrets: "the PIN",
    details: "The old key stops working, except together with a blob that was exported under it.",
    examples: ["recovery new"]
  ) { context in
    try context.show(RecoveryKeys(vault: context.authorize().replaceRecoveryKey(), decoy: nil))
    context.console.note(
      "The old key still works with a blob made for it. Only 'wipe' or 'repack' ends that.")
  }

  static let recoveryExport = Command(
    name: "recovery export", summary: "write a recovery blob, to keep elsewhere",
    operands: ["FILE"],
    secrets: "the PIN, the recovery key",
    details: """
      With the recovery key, the blob opens the vault even after a permanent duress PIN, or
      when the start of the store is destroyed. It holds none of your files.
      """,
    examples: ["recovery export /media/usb/vault.blob"]
  ) { context in
    let path = try context.filePath(context.operands[0])
    guard !path.exists else {
      throw CommandError(.failed, "\(path) already exists", hint: "Choose another name.")
    }
    let blob = try context.authorize().recoveryBlob(for: context.readRecoveryKey())
    try path.writeAtomically(blob.bytes, replacing: false)
    context.console.remark(
      "Wrote \(path). Keep it off this machine, and apart from the recovery key.")
  }
}
