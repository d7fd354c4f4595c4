import CryptoLayer
import LockPolicy
import Platform
import Testing
import VaultManager
import VaultStorage

@Suite struct PINTests {
  @Test func everyWayToTypeAPINIsThatPIN() throws {
    #expect(try PIN("٤٨٢٩١٣") == PIN("482913") && PIN("۴۸۲۹۱۳") == PIN("４８２９１３"))
    #expect(try PIN("caf\u{E9} noir") == PIN("cafe\u{301} noir"))
    #expect(try PIN("Cafe noir") != PIN("cafe noir"))
  }

  @Test(arguments: [
    "123456", "111111", "121212", "654321", "123123", "112233", "password1", "٠٠٠٠٠٠",
  ])
  func trivialPINsNeedAnOption(text: String) throws {
    #expect(throws: PINError.trivial) { try PIN(text).checkFit(portable: false, allowWeak: false) }
    try PIN(text).checkFit(portable: false, allowWeak: true)
  }

  @Test func aRecoveryKeyIsTakenAsPeopleTypeIt() throws {
    let key = RecoveryKey.random()
    #expect(
      try RecoveryKey(
        " " + key.reveal().lowercased().replacing("0", with: "o").replacing("-", with: "  ")
          + "\r\n") == key)
    let slip = (key.reveal().first == "A" ? "B" : "A") + key.reveal().dropFirst()
    #expect(throws: RecoveryKeyError.mistyped) { try RecoveryKey(slip) }
    #expect(throws: RecoveryKeyError.wrongLength(39)) { try RecoveryKey(String(slip.dropLast())) }
  }

  @Test func recoverySetsANewPINAndNoOtherKeyChangesAnything() throws {
    let box = try Sandbox()
    let key = try #require(box.initialize()["recoveryKey"].string)
    let before = try box.storePath.content()
    let stranger = try box.mvault("recover", secrets: [RecoveryKey.random().reveal(), PINs.new])
    let isUnchanged = try box.storePath.content() == before
    #expect(stranger.status == 3 && stranger.error.contains("typed correctly") && isUnchanged)

    try box.shell("rm -r .local/state")
    let moved = try box.mvault("ls", secrets: [PINs.real])
    #expect(
      moved.status == 1 && moved.error.contains("device secret")
        && !moved.error.contains("wrong PIN"))
    #expect(
      try box.mvault("recover", secrets: [key + "\r", PINs.new]).succeeding().error.contains(
        "need setting again"))
    #expect(
      try [PINs.new, PINs.real].map { try box.mvault("ls", secrets: [$0]).status } == [0, 3])
  }

  @Test func otherFailuresAreNeverAWrongPIN() throws {
    let box = try Sandbox()
    try box.mvault("init", "--no-tpm", "--kdf-passes", "2", secrets: [PINs.real]).succeeding()
    try box["other"].put(noise(100_000))
    var header = try box.storePath.open().readBytes(upTo: 112)
    header[8] = 2
    try box["newer"].put(header + header.withUnsafeBytes(Hash.checksum))
    for (command, words) in [
      ("mvault ls --store other", "not an mvault store"),
      ("mvault ls --store newer", "newer than this mvault"),
      ("mvault ls --store none", "there is no store"),
    ] + (isSanitized ? [] : [("ulimit -d 200000; mvault ls", "not enough memory")]) {
      let outcome = try box.run(["bash", "-c", command + " --pin-fd 3"], secrets: [PINs.real])
      #expect(outcome.status == 1 && outcome.error.contains(words), "\(outcome)")
    }
  }
}
