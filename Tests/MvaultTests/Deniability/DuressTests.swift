import Platform
import Testing
import VaultManager
import VaultStorage

@Suite struct DuressTests {
  let box: Sandbox
  let key: String

  init() throws {
    box = try Sandbox()
    key = try #require(
      box.initialize("--decoy", secrets: [PINs.real, PINs.decoy])["recoveryKey"].string)
    try box.withVault { try $0.write([1], to: "secret") }
    try box.withVault(PINs.decoy) { try $0.write([2], to: "harmless") }
  }

  /// What the PIN lists, or nil if it is wrong. The ledger forgets, so that no lockout comes.
  func listing(_ pin: String, store: String? = nil) throws -> [String]? {
    let outcome = try box.mvault(["ls"] + (store.map { ["--store", $0] } ?? []), secrets: [pin])
    try StoreInfo(at: box.storePath, environment: box.environment).device.gate.update {
      $0 = .init(now: SystemBootClock().now, budgetIsEmpty: false)
    }
    return outcome.status == 3 ? nil : try outcome.succeeding().lines
  }

  @discardableResult
  func arm(_ options: String...) throws -> Outcome {
    try box.mvault(
      ["duress", "set", "--yes"] + options, secrets: [PINs.real, PINs.decoy, PINs.duress]
    ).succeeding()
  }

  @Test func aDuressPINStaysArmedUntilItIsCleared() throws {
    let shown = try arm().error
    #expect(shown.contains("1 item (harmless)") && shown.contains("1 item (secret)"))
    try box.mvault("pin", "change", secrets: [PINs.real, PINs.new]).succeeding()
    let newKey = try #require(
      box.mvault("recovery", "new", "--json", secrets: [PINs.new]).json["recoveryKey"].string)
    #expect(try box.mvault("recover", secrets: [key, PINs.real]).status == 3)
    try box.mvault("duress", "check", secrets: [PINs.new, PINs.duress]).succeeding()
    try box.mvault("unlock", secrets: [PINs.new]).succeeding()
    for _ in 0..<2 {
      #expect(try listing(PINs.duress) == ["harmless"] && listing(PINs.new) == nil)
      #expect(
        try box.mvault("recover", secrets: [newKey, PINs.new]).succeeding().error.contains(
          "duress clear"))
    }
    try box.mvault("duress", "clear", secrets: [PINs.new, PINs.duress]).succeeding()
    #expect(try box.mvault("duress", "check", secrets: [PINs.new, PINs.duress]).status == 1)
    #expect(try listing(PINs.duress) == ["harmless"] && listing(PINs.new) == ["secret"])
  }

  @Test func unsafeDuressPINsAreRefused() throws {
    try box.mvault("pin", "add", secrets: [PINs.real, PINs.new]).succeeding()
    for pins in [
      [PINs.new, PINs.duress], [PINs.decoy, "482914"], [PINs.decoy, "570264"],
      [PINs.decoy, PINs.new],
    ] {
      #expect(try box.mvault("duress", "set", "--yes", secrets: [PINs.real] + pins).status == 1)
    }
    try box.mvault("pin", "remove", secrets: [PINs.real, PINs.new]).succeeding()
    #expect(try listing(PINs.new) == nil && listing(PINs.real) == ["secret"])
  }

  @Test func afterAPermanentOneOnlyTheBlobHelps() throws {
    try box.mvault("recovery", "export", "blob", secrets: [PINs.real, key]).succeeding()
    try arm("--permanent")
    #expect(try listing(PINs.duress) == ["harmless"])
    #expect(try box.mvault("recover", secrets: [key, PINs.new]).status == 3)
    try box.storePath.patch([UInt8](repeating: 0, count: Layout.rowsOffset), at: 0)
    try box.mvault("recover", "--blob", "blob", secrets: [key, PINs.new]).succeeding()
    #expect(try listing(PINs.new) == ["secret"])
    #expect(
      try !box.storePath.content().dropFirst(Layout.keyTableOffset).map { $0 }.holds(
        [UInt8](repeating: 0, count: 16)))
  }

  @Test func travelBurnsEveryPINButNeedsTheRightKey() throws {
    try box.mvault("pin", "add", secrets: [PINs.real, PINs.new]).succeeding()
    #expect(try box.mvault("travel", secrets: [PINs.decoy, key]).status == 3)
    try box.mvault("travel", secrets: [PINs.real, key]).succeeding()
    #expect(
      try [PINs.real, PINs.new, PINs.decoy].map { try listing($0) } == [nil, nil, ["harmless"]])
    try box.mvault("recover", secrets: [key, PINs.real]).succeeding()
    #expect(try [PINs.real, PINs.new].map { try listing($0) } == [["secret"], nil])
  }

  @Test func aMovedVaultKeepsItsSecretsAndAWipedOneHasNone() throws {
    try box.mvault("recovery", "export", "blob", secrets: [PINs.real, key]).succeeding()
    try box.mvault("tag", "add", "kept", "secret", secrets: [PINs.real]).succeeding()
    try box.mvault("decoy", "create", secrets: [PINs.real, PINs.partner]).succeeding()
    try box.mvault("send", "secret", "--to", "sent", secrets: [PINs.real, PINs.partner])
      .succeeding()
    try box.mvault("recover", "--blob", "blob", secrets: [key, PINs.new]).succeeding()
    #expect(
      try [PINs.new, PINs.partner].map { try box.mvault("find", "kept", secrets: [$0]).lines } == [
        ["secret"], ["sent/secret"],
      ])
    #expect(try box.mvault("wipe", secrets: [PINs.new]).status == 2)
    try box.mvault("wipe", "--yes", secrets: [PINs.new]).succeeding()
    #expect(
      try [[], ["--blob", "blob"]].map {
        try box.mvault(["recover"] + $0, secrets: [key, PINs.real]).status
      } == [3, 3])
    #expect(
      try [PINs.new, PINs.partner, PINs.decoy].map { try listing($0) } == [
        nil, ["sent/"], ["harmless"],
      ])
  }

  @Test func repackCopiesOnlyWhatItIsGivenAndBurnsNothing() throws {
    try arm()
    let before = try box.storePath.content()
    let outcome = try box.mvault("repack", "new", "--decoy", secrets: [PINs.duress, "", PINs.new])
      .succeeding()
    let isUnchanged = try box.storePath.content() == before
    #expect(
      isUnchanged && outcome.error.contains("Only the vaults")
        && outcome.error.contains("setting again"))
    #expect(
      try [PINs.duress, PINs.new, PINs.real].map { try listing($0, store: "new") } == [
        ["harmless"], [], nil,
      ])
  }

  @Test func wipingAllAsksForAWordAndLeavesNothing() throws {
    let screen = try Screen(box)
    try screen.enter("mvault wipe --all")
    try screen.wait(for: "every copy of the store loses its PINs")
    try screen.enter("y", after: "Type 'wipe'")
    try screen.enter("mvault wipe --all", after: "not confirmed")
    try screen.enter("wipe", after: "Type 'wipe'", times: 2)
    try screen.wait(for: "The store is destroyed")
    #expect(try box.shell("find .local -type f").output.isEmpty)
  }

  /// The main thread's calls on files, with the sizes that were read and written.
  func systemCalls(of pin: String) throws -> [String] {
    try box.shell("cp saved .local/share/mvault/store.mvault")
    let options = [
      "strace", "-o", "trace", "-s0", "-e",
      "trace=%file,pread64,pwrite64,fsync,fdatasync,ftruncate,flock,fadvise64",
    ]
    try box.run(options + ["mvault", "ls", "--pin-fd", "3"], secrets: [pin]).succeeding()
    return String(decoding: try box["trace"].content(), as: UTF8.self).split(separator: "\n").map {
      line in
      line.prefix { $0 != "(" }
        + (line.hasPrefix("p") ? " " + line.split(separator: " ").last! : "")
    }
  }

  @Test(.enabled(if: !isSanitized)) func everyPINMakesTheSameSystemCalls() throws {
    try arm()
    // By a chance of about 1 in 100 a record has lost a copy, and the first unlock mends it.
    for pin in [PINs.real, PINs.decoy] { _ = try listing(pin) }
    try box.shell("cp .local/share/mvault/store.mvault saved")
    let calls = try [PINs.decoy, PINs.duress, PINs.real].map(systemCalls)
    #expect(calls[0] == calls[1] && calls[0].count { $0 == "pwrite64 128" } == 40)
    let catalogStart = try #require(calls[0].lastIndex(of: "pread64 128"))
    #expect(calls[2].starts(with: calls[0][...catalogStart]))
  }
}
