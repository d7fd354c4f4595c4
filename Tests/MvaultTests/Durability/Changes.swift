import CryptoLayer
import Platform
import Testing
import VaultStorage

@testable import AgeFormat
@testable import VaultManager

/// One changing command, as the library runs it.
struct Change: Sendable, CustomTestStringConvertible {
  let name: String
  /// Secrets of which at least one must open the vault at every instant.
  var eitherOf: [String] = [PINs.real]
  /// Whether it moves files from the real vault to the decoy.
  var movesToDecoy = false
  var prepare: @Sendable (Laboratory, Store) throws -> Void = { _, _ in }
  let run: @Sendable (Laboratory, Store, Authorization) throws -> Void

  var testDescription: String { name }

  func perform(in lab: Laboratory, on disk: SimulatedDisk) throws {
    try lab.withStore(on: disk) { try run(lab, $0, lab.open(PINs.real, in: $0)) }
  }

  private static func addPIN(_ lab: Laboratory, _ store: Store) throws {
    try lab.open(PINs.real, in: store).addPIN(PIN(PINs.new))
  }

  private static func duplicate(_ lab: Laboratory, _ store: Store) throws {
    let vault = try lab.open(PINs.real, in: store).vault
    try vault.write(vault.read("folder/b"), to: "copy")
    try vault.changeTags(of: ["copy"], adding: ["carried"])
  }

  private static func arm(_ lab: Laboratory, _ store: Store) throws {
    try lab.open(PINs.real, in: store).armDuressPIN(
      PIN(PINs.duress), opening: lab.open(PINs.decoy, in: store), unlike: [])
  }

  static let growing = Change(name: "add, growing") { _, _, real in
    try real.vault.write(noise(6 << 20), to: "large")
  }

  static let all: [Change] = [
    Change(name: "unlock") { _, _, real in real.vault.recordUnlock() },
    Change(name: "add") { _, _, real in try real.vault.write(noise(200_000), to: "new/file") },
    growing,
    Change(name: "add --replace") { _, _, real in try real.vault.write(noise(900), to: "folder/c")
    },
    Change(name: "mkdir") { _, _, real in try real.vault.makeFolders(["x/y", "z"]) },
    Change(name: "mv") { _, _, real in try real.vault.move(["a", "folder/b"], to: "folder/deep") },
    Change(name: "rm") { _, _, real in try real.vault.remove(["folder"], recursively: true) },
    Change(name: "tag") { _, _, real in
      try real.vault.changeTags(of: ["a", "folder"], adding: ["new"])
    },
    Change(name: "config") { _, _, real in try real.vault.changeSettings { $0.label = "label" } },
    Change(name: "note new") { _, _, real in try real.vault.newNote(NoteChange(text: "dear diary"))
    },
    Change(name: "dupes --clean", prepare: duplicate) { _, _, real in
      _ = try real.vault.removeDuplicates(in: real.vault.duplicates())
    },
    Change(name: "restore") { _, _, real in
      let identity = AgeIdentity(scalar: SecureBytes(copying: noise(32)))
      var file: [UInt8] = []
      try real.vault.backUp(
        ["folder"], lock: .recipients([identity.recipient]), output: { file += $0 })
      let backup = try AgeReader(file.reader())
      try backup.open(with: .identities([identity]))
      try real.vault.restore(from: backup, options: ImportOptions(folder: "restored"))
    },
    Change(name: "reserve") { _, _, real in try real.vault.reserve(5 << 20) },
    Change(name: "send --move", movesToDecoy: true) { lab, store, real in
      try real.vault.send(
        ["folder"], to: lab.open(PINs.decoy, in: store).vault,
        options: ImportOptions(folder: "sent", move: true))
    },
    Change(name: "create") { lab, store, _ in
      lab.recoveryKeys["new key"] = try store.createVault(NewVault(pin: PIN(PINs.new))).vault
    },
    Change(name: "pin change", eitherOf: [PINs.real, PINs.new]) { _, _, real in
      try real.changePIN(to: PIN(PINs.new))
    },
    Change(name: "pin add") { _, _, real in try real.addPIN(PIN(PINs.new)) },
    Change(name: "pin remove", prepare: addPIN) { _, _, real in try real.removePIN(PIN(PINs.new)) },
    Change(name: "pin revoke-others", prepare: addPIN) { _, _, real in try real.revokeOtherPINs() },
    Change(name: "recovery new", eitherOf: ["real key", "new key"]) { lab, _, real in
      lab.recoveryKeys["new key"] = try real.replaceRecoveryKey()
    },
    Change(name: "recover", eitherOf: ["real key"]) { lab, store, _ in
      try store.beginRecovery(key: lab.recoveryKeys["real key"]!).finish(pin: PIN(PINs.new))
    },
    Change(name: "decoy create") { lab, _, real in
      lab.recoveryKeys["new key"] = try real.createDecoy(pin: PIN(PINs.new))
    },
    Change(name: "duress set") { lab, store, _ in try arm(lab, store) },
    Change(name: "duress clear", prepare: arm) { _, _, real in
      try real.disarmDuressPIN(PIN(PINs.duress))
    },
    Change(name: "duress unlock", eitherOf: ["real key"], prepare: arm) { lab, store, _ in
      _ = try lab.open(PINs.duress, in: store)
    },
    Change(name: "travel", eitherOf: ["real key"]) { lab, _, real in
      try real.travel(checking: lab.recoveryKeys["real key"]!)
    },
    Change(name: "wipe", eitherOf: [PINs.decoy]) { _, _, real in try real.wipe() },
  ]

  /// Why `seen` is neither the state before nor after, if it is not.
  func flaw(
    in seen: Laboratory.Observation, before: Laboratory.Observation, after: Laboratory.Observation
  ) -> String? {
    guard eitherOf.contains(where: { seen[$0] != nil }) else { return "none of \(eitherOf) opens" }
    for secret in Set(seen.keys).union(before.keys)
    where ![before[secret], after[secret]].contains(seen[secret]) {
      return "\(secret) shows \(seen[secret]?.keys.sorted() ?? [])"
    }
    // A file that is being moved must be in at least one of the vaults.
    let isLost =
      movesToDecoy && seen[PINs.real] == after[PINs.real] && seen[PINs.decoy] == before[PINs.decoy]
    return isLost ? "the files are in neither vault" : nil
  }
}

extension AgeIdentity {
  var recipient: AgeRecipient { AgeRecipient(point: scalar.x25519()!.exposed) }
}
