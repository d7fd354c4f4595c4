import Platform
import VaultManager

extension Command {
  static let send = Command(
    name: "send", summary: "copy or move items to another vault", operands: ["PATH..."],
    options: [.to, .move, .replace],
    secrets: "the PIN, then the other vault's PIN",
    details: "No plaintext reaches the disk, and neither vault logs that it happened.",
    examples: ["send Photos/holiday", "send --move letter.pdf --to documents"]
  ) { context in
    let vault = try context.vault()
    let paths = try vault.expand(context.vaultPaths).map { try vault.item(at: $0).path }
    let other = try context.session.recipient(
      context.readCurrentPIN("PIN of the other vault"), from: vault)
    context.showLabel(of: other)
    let report = try context.withProgress("Sending") {
      try vault.send(paths, to: other, options: context.importOptions, job: $0)
    }
    try context.show(report, verb: "Sent")
  }
}
