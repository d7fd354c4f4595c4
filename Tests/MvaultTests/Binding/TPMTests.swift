import CryptoLayer
import Platform
import Testing
import VaultManager

@Suite struct TPMTests {
  private let chip: SimulatedTPM
  private let box: Sandbox

  init() throws { (chip, box) = (try SimulatedTPM(), try Sandbox()) }

  private func initialize(secrets: [String] = [PINs.real]) throws -> Outcome {
    try box.mvault(
      ["init", "--json"] + Sandbox.cheapKDF + (secrets.count > 1 ? ["--decoy"] : []),
      secrets: secrets)
  }

  @Test func aTPMIsUsedByDefaultAndKeepsNothing() throws {
    box.variables["MVAULT_TPM"] = chip.address
    let counter = try chip.lockoutCounter()
    try initialize(secrets: [PINs.real, PINs.decoy]).succeeding()
    #expect(try box.binding() == "tpm")
    #expect(try box.mvault("doctor").output.contains("PINs are bound to the TPM"))
    #expect(try box.mvault("ls", secrets: [PINs.wrong]).status == 3)
    try box.mvault("unlock", secrets: [PINs.decoy]).succeeding()
    #expect(try chip.handles() == [])
    #expect(
      try box.mvault("device", "export", "x", secrets: [longPassphrase]).error.contains(
        "cannot leave the chip"))

    // As after an update: the measurements differ, and the chip was not shut down in order.
    try chip.cutPower()
    try chip.powerOn()
    try chip.box.shell(
      "for pcr in 0 4 7; do tpm2_pcrextend $pcr:sha256=$(printf '1%.0s' $(seq 64)); done")
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 0)
    #expect(try chip.lockoutCounter() == counter)
  }

  @Test func aCopyOnAnotherTPMOpensOnlyWithTheRecoveryKey() throws {
    let key = try #require(box.initialize("--tpm", chip.address)["recoveryKey"].string)
    try box.mvault("mkdir", "kept", secrets: [PINs.real]).succeeding()
    let copy = try box.copied(withState: true)
    let ledger = try copy.ledger()

    try chip.cutPower()
    let absent = try copy.mvault("ls", secrets: [PINs.real])
    #expect(absent.status == 1 && absent.error.contains("is absent"))
    try chip.box.shell("rm -r state; mkdir state")
    try chip.powerOn()
    for pin in [PINs.real, PINs.wrong] {
      let replaced = try copy.mvault("ls", secrets: [pin])
      #expect(replaced.status == 1 && replaced.error.contains("cleared or replaced"))
    }
    #expect(try copy.ledger() == ledger)

    #expect(try copy.mvault("recover", secrets: [key, PINs.new]).status == 2)
    try copy.mvault("recover", "--yes", secrets: [key, PINs.new]).succeeding()
    #expect(try copy.mvault("ls", secrets: [PINs.new]).lines == ["kept/"])
    #expect(try copy.binding() == "tpm" && chip.handles() == [])
  }

  @Test func recoverChangesTheBindingAndGetsPastAClearedChip() throws {
    let key = try #require(box.initialize()["recoveryKey"].string)
    try box.mvault("recover", "--yes", "--tpm", chip.address, secrets: [key, PINs.real])
      .succeeding()
    try chip.box.shell("tpm2_clear")
    #expect(try box.mvault("ls", secrets: [PINs.real]).error.contains("cleared or replaced"))
    #expect(try box.mvault("doctor").output.contains("cleared or replaced"))
    try box.mvault("recover", "--yes", "--no-tpm", secrets: [key, PINs.new]).succeeding()
    #expect(try box.binding() == "device" && box.mvault("ls", secrets: [PINs.new]).status == 0)
  }

  @Test func anOwnerPasswordOrALockoutIsNoObstacle() throws {
    try chip.box.shell("tpm2_changeauth -c owner theirs")
    let counter = try chip.lockoutCounter()
    box.variables["MVAULT_TPM"] = chip.address
    #expect(try initialize().error.contains("has an owner password"))
    #expect(try chip.lockoutCounter() == counter)
    try chip.box.shell(
      """
      tpm2_createprimary -C o -P theirs -G ecc256:aes128cfb -c parent \\
        -a 'fixedtpm|fixedparent|sensitivedataorigin|userwithauth|noda|restricted|decrypt'
      tpm2_evictcontrol -C o -P theirs -c parent 0x81000001; tpm2_flushcontext -t
      tpm2_dictionarylockout --setup-parameters --max-tries 1 --recovery-time 9999 --lockout-recovery-time 9999
      tpm2_nvdefine -C o -P theirs -s 1 -p right 1; printf x | tpm2_nvwrite -P wrong -i - 1 || true
      tpm2_getcap properties-variable | grep 'inLockout: *1'
      """)
    let handles = try chip.handles()
    try initialize().succeeding()
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 0)
    #expect(try chip.handles() == handles)
  }

  @Test func theKeyOutlastsAnOwnerPasswordIfItsParentIsKept() throws {
    let record = try #require(try DeviceRecord.make(.tpm(chip.address)))
    let before = try record.secret().bind(SecureBytes(copying: noise(32)))
    try chip.box.shell(
      """
      tpm2_createprimary -C o -G ecc256:aes128cfb -c parent \\
        -a 'fixedtpm|fixedparent|sensitivedataorigin|userwithauth|noda|restricted|decrypt'
      tpm2_evictcontrol -C o -c parent 0x81000001; tpm2_flushcontext -t; tpm2_changeauth -c owner theirs
      """)
    #expect(try record.secret().bind(SecureBytes(copying: noise(32))) == before)
  }

  /// strace stands for a listener on the bus.
  @Test func everyPINTakesTheSameStepsAndNoneIsInTheClear() throws {
    try box.initialize("--tpm", chip.address)
    let info = try StoreInfo(at: box.storePath, environment: box.environment)
    guard case .tpm(let key)? = try info.device.record() else { throw MalformedRecord() }
    for pin in [PINs.real, PINs.wrong] {
      try box.run(
        [
          "strace", "-f", "-xx", "-s", "200", "-e", "write", "-o", "trace", "mvault", "ls",
          "--pin-fd", "3",
        ], secrets: [pin])
      let start = try Argon2(cost: info.cost).hash(PIN(pin).text, salt: info.device.header.salt)
        .derive(.tpmChain)
      let escaped = start.exposed.prefix(8).map { "\\x" + [$0].hex }.joined()
      #expect(try !box["trace"].content().holds(escaped.utf8))
      // TPM2_HMAC, with a session that is no password and that encrypts both ways.
      let hmac = #"\\x00\\x00\\x01\\x55(\\x..){8}\\x02(\\x..){3}\\x00\\x20(\\x..){32}\\x61"#
      #expect(try box.shell("grep -cE '\(hmac)' trace").lines == ["\(key.rounds)"])
    }
  }

  @Test func eachRecordHasAKeyOfItsOwn() throws {
    let records = try (0..<2).map { _ in try #require(try DeviceRecord.make(.tpm(chip.address))) }
    let bound = try records.map { try $0.secret().bind(SecureBytes(copying: noise(32))) }
    #expect(bound[0] != bound[1])
  }

  @Test func aChipThatNobodyStartedIsStarted() throws {
    try chip.cutPower()
    try chip.powerOn(started: false)
    #expect(
      eventually(within: .seconds(5)) { (try? Binding.tpm(chip.address).checkUsable()) != nil })
  }

  @Test func aTPMThatCannotBeOpenedIsNotPassedOverInSilence() throws {
    try box["closed"].put([]).open().setMode(0)
    box.variables["MVAULT_TPM"] = "device:" + box["closed"].text
    // Root could open it.
    let unprivileged =
      Host.userID == 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : []
    let refused = try box.run(
      unprivileged + ["mvault", "init", "--pin-fd", "3"], secrets: [PINs.real])
    #expect(
      refused.status == 1 && refused.error.contains("tss group")
        && refused.error.contains("--no-tpm"))
    #expect(!box.storePath.exists)

    let screen = try Screen(box)
    try screen.enter((unprivileged + ["mvault", "init"] + Sandbox.cheapKDF).joined(separator: " "))
    try screen.enter("y", after: "Go on without it?")
    try screen.enter(PINs.real, after: "New PIN (or Enter")
    try screen.enter(PINs.real, after: "New PIN again")
    try screen.enter("n", after: "Add a decoy")
    try screen.wait(for: "Recovery key: ")
    #expect(try box.binding() == "device")
  }
}
