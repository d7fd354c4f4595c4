import CryptoLayer
import Glibc
import LockPolicy
import Platform
import Testing
import VaultManager

@Suite struct LockoutTests {
  @Test func aRightPINOfAnotherVaultBuysNoGuess() throws {
    let box = try Sandbox()
    let key = try #require(
      box.initialize("--decoy", secrets: [PINs.real, PINs.decoy])["recoveryKey"].string)
    for command in [
      ["ls"], ["unlock"], ["pin", "change"], ["repack", "new"], ["duress", "check"],
    ] {
      try box.mvault("ls", secrets: [PINs.decoy]).succeeding()
      #expect(try box.mvault(command, secrets: [PINs.wrong, "", ""]).status == 3)
    }
    for command in [
      ["ls"], ["unlock"], ["create"], ["wipe", "--yes"], ["travel"], ["repack", "new"],
      ["pin", "add"],
    ] {
      let outcome = try box.mvault(command, secrets: [PINs.real, key])
      #expect(outcome.status == 4 && outcome.error.contains(/in \d+ s/), "\(outcome)")
    }
    #expect((1...60).contains(try box.mvault("status", "--json").json["lockedOutSeconds"].int ?? 0))
    guard !isSanitized else { return }
    #expect(
      try box.run(
        [
          "env", "FAKETIME_DONT_FAKE_MONOTONIC=1", "faketime", "+2 days", "mvault", "ls",
          "--pin-fd", "3",
        ], secrets: [PINs.real]
      ).status == 4)
  }

  @Test func twentyGuessesAtOnceGetFiveTries() throws {
    let box = try Sandbox()
    try box.initialize()
    let guesses = try (0..<20).map {
      try box.start(["mvault", "ls", "--pin-fd", "3"], secrets: ["20487\($0)"])
    }
    let statuses = try guesses.map { try $0.wait().status }
    #expect(statuses.count { $0 == 3 } == 5 && !statuses.contains(0))
  }

  @Test func aTryKilledDuringArgon2StaysCharged() throws {
    let box = try Sandbox()
    try box.mvault(
      "init", "--no-tpm", "--kdf-memory", "64", "--kdf-passes", "12", secrets: [PINs.real]
    ).succeeding()
    let gate = try StoreInfo(at: box.storePath, environment: box.environment).device.gate
    try gate.update { $0.unreportedFailures = 0 }
    // On a busy machine a try can end, and be refunded, before it is killed.
    for _ in 0..<20 {
      guard let charged = try gate.peek().unreportedFailures, charged < 5 else { break }
      let child = try box.start(["mvault", "ls", "--pin-fd", "3"], secrets: [PINs.real])
      _ = try eventually(within: .seconds(5)) { try gate.peek().unreportedFailures != charged }
      child.signal(SIGKILL)
      try child.wait()
    }
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 4)
  }

  /// Guessing whenever it is allowed is the best strategy, since no wait earns more than it costs.
  @Test(arguments: [false, true]) func aDayAllowsAtMost200Tries(rebooting: Bool) throws {
    let (box, clock) = (try Sandbox(), FakeClock())
    let gate = AttemptGate(ledger: box["ledger"], clock: clock, mustExist: false)
    var (tries, elapsed) = (0, Duration.zero)
    while elapsed < .seconds(86400) {
      _ = try? gate.attempt { "the decoy" }
      _ = try? gate.attempt { () -> Void? in
        tries += 1
        return nil
      }
      let wait = try gate.peek().wait
      if rebooting { clock.reboot() }
      clock.advance(wait)
      elapsed += wait
    }
    #expect((150...200).contains(tries))
  }

  @Test func deletingTheLedgerEmptiesTheBudget() throws {
    let box = try Sandbox()
    try box.initialize()
    try box.shell("rm .local/state/mvault/*/attempts")
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 4)
  }
}
