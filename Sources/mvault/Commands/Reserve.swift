import Platform
import VaultManager

extension Command {
  static let reserve = Command(
    name: "reserve", summary: "grow the store until the vault has this much free",
    operands: ["SIZE"],
    secrets: "the PIN",
    details: "Later imports are faster, and do not change the store's size. It leaves no record.",
    examples: ["reserve 2G"]
  ) { context in
    let bytes = try Quantity.bytes(context.operands[0].text)
    let vault = try context.vault(logging: false)
    try context.withProgress("Reserving") { try vault.reserve(bytes, job: $0) }
    let statistics = try vault.statistics()
    context.console.remark("\(statistics.freeBytes.asByteCount) free.")
    try context.output(statistics.json)
  }
}
