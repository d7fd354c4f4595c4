import Platform
import VaultManager

extension Command {
  static let stats = Command(
    name: "stats", summary: "show what fills the vault, and what is not backed up",
    secrets: "the PIN",
    examples: ["stats", "stats --json"]
  ) { context in
    let vault = try context.vault()
    let (usage, statistics) = (try vault.usage(job: context.job), try vault.statistics())
    let kinds =
      Category.allCases.compactMap { kind in usage.byCategory[kind].map { (kind.rawValue, $0) } }
      + (usage.unexamined.files > 0 ? [("unexamined", usage.unexamined)] : [])
    let folders = usage.byFolder.map { ($0.path.description, $0.share) }
    let backup = usage.lastBackup.map {
      "\($0.local); \(usage.newerThanBackup.counting("file")) newer"
    }
    try context.output(
      statistics.json.adding([
        "diskFreeBytes": usage.diskFreeBytes, "lastBackup": usage.lastBackup?.iso8601,
        "newerThanBackup": usage.newerThanBackup, "kinds": json(of: kinds),
        "folders": json(of: folders),
      ]),
      lines: [
        "Items     \(statistics.items)", "Used      \(statistics.usedBytes.asByteCount)",
        "Free      \(statistics.freeBytes.asByteCount) (the store grows when that runs out)",
        "Capacity  \(statistics.capacityBytes.asByteCount)",
        "Disk      \(usage.diskFreeBytes?.asByteCount ?? "an unknown amount") free",
        "Backup    \(backup ?? "none yet; 'mvault backup FILE' makes one")",
      ] + chart("By kind", of: kinds) + chart("By folder", of: folders))
  }

  private static func json(of shares: [(String, Usage.Share)]) -> [JSON] {
    shares.map { ["name": $0, "files": $1.files, "bytes": $1.bytes] }
  }

  private static func chart(_ title: String, of shares: [(String, Usage.Share)]) -> [String] {
    guard let largest = shares.map(\.1.bytes).max() else { return [] }
    let rows = shares.prefix(10).map { name, share in
      let length = Int((Double(share.bytes) / Double(max(1, largest)) * 24).rounded(.up))
      let bar = String(repeating: "#", count: max(0, length)).padded(to: 24)
      let size = share.bytes.asByteCount.padded(to: 10, alignRight: true)
      return
        "  \(String(name.prefix(18)).padded(to: 18)) \(bar) \(size)  \(share.files.counting("file"))"
    }
    return ["", title] + rows + (shares.count > 10 ? ["  and \(shares.count - 10) more"] : [])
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
