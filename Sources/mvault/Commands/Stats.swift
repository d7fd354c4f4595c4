import Platform
import VaultManager

extension Command {
  static let stats = Command(
    name: "stats", summary: "show how full the vault is", secrets: "the PIN",
    examples: ["stats", "stats --json"]
  ) { context in
    let statistics = try context.vault().statistics()
    try context.output(
      statistics.json,
      lines: [
        "Items     \(statistics.items)", "Used      \(statistics.usedBytes.asByteCount)",
        "Free      \(statistics.freeBytes.asByteCount) (the store grows when that runs out)",
        "Capacity  \(statistics.capacityBytes.asByteCount)",
      ])
  }
}

extension Vault.Statistics {
  var json: JSON {
    [
      "items": items, "usedBytes": usedBytes, "freeBytes": freeBytes,
      "capacityBytes": capacityBytes,
    ]
  }
}
