import Platform
import VaultManager

extension Option {
  fileprivate static let all = Option(
    "all", "destroy the whole store, with every vault; needs no PIN")
}

extension Command {
  static let wipe = Command(
    name: "wipe", summary: "destroy a vault for good", options: [.all],
    secrets: "the PIN (none with --all)",
    details: "No PIN, recovery key or blob opens it afterwards. Other vaults are not touched.",
    examples: ["wipe", "wipe --all"]
  ) { context in
    try context.checkCanConfirm()
    if context.has(.all) { return try wipeStore(context) }
    let authorization = try context.authorize(logging: false)
    let name = (try? authorization.vault.sketch()) ?? "this vault"
    try context.confirm("This destroys \(name). Nothing brings it back.", byTyping: "wipe")
    try context.session.takeOver(by: context.request)
    do {
      try context.withProgress("Overwriting", authorization.wipe)
    } catch is Job.Cancelled {
      context.console.note("The overwriting was stopped, but the vault's keys were gone already.")
    }
    context.console.note("The vault is destroyed. Any duress PIN that opened it is disarmed.")
  }

  private static func wipeStore(_ context: Context) throws {
    let info = try context.storeInfo()
    let copies =
      switch try? info.binding() {
      case .portable: "It is portable, so copies of it elsewhere still open."
      case .keyFile(let path):
        "The key file \(path) stays. Destroy it too, or copies of the store keep their PINs."
      default:
        "Its device secret goes too, so every copy of the store loses its PINs as well, unless you exported that."
      }
    context.console.note(
      "This destroys \(info.path), with every vault in it, whoever owns it.\n\(copies)")
    try context.confirm("Nothing brings it back.", byTyping: "wipe")
    context.session.lock(.requested, by: context.request)
    try context.withProgress("Overwriting", context.session.store().destroy)
    context.console.note("The store is destroyed.")
  }
}
