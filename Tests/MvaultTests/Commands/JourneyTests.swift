import Platform
import Testing

@Suite struct JourneyTests {
  @Test func eachPINShowsOnlyItsOwnVault() throws {
    let box = try Sandbox()
    try box["mine/a.bin"].put(noise(300_000))
    try box["harmless.txt"].put("recipes".utf8)
    try box["theirs.txt"].put("letters".utf8)
    try box.initialize("--decoy", secrets: [PINs.real, PINs.decoy])
    try box.mvault("add", "mine", secrets: [PINs.real]).succeeding()
    try box.mvault("add", "harmless.txt", secrets: [PINs.decoy]).succeeding()
    try box.mvault("create", secrets: [PINs.partner]).succeeding()
    try box.mvault("add", "theirs.txt", secrets: [PINs.partner]).succeeding()
    try box.mvault("pin", "change", secrets: [PINs.real, PINs.new]).succeeding()

    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 3)
    #expect(try box.mvault("ls", "-R", secrets: [PINs.new]).lines == ["mine/", "mine/a.bin"])
    #expect(try box.mvault("ls", "-R", secrets: [PINs.decoy]).lines == ["harmless.txt"])
    #expect(try box.mvault("ls", "-R", secrets: [PINs.partner]).lines == ["theirs.txt"])
    try box.mvault("get", "/", "--out", "out", secrets: [PINs.new]).succeeding()
    #expect(try box["out/mine/a.bin"].content() == noise(300_000))
  }

  @Test(.enabled(if: FilePath.samples.exists)) func samplesComeBackByteForByte() throws {
    let box = try Sandbox.unlocked()
    let added = try box.mvault("add", FilePath.samples.text, "--json").succeeding().json["added"]
      .int
    #expect(try #require(added) > 100)
    try box.shell("mvault get / --out out; diff -r out/samples '\(FilePath.samples.text)'")
  }

  @Test func noSecretStaysOnTheScreen() throws {
    let box = try Sandbox()
    try box.initialize()
    let (screen, gate) = (
      try Screen(box), try box.shell("echo .local/state/mvault/*/attempts").lines[0]
    )
    try screen.enter("mvault pin add; echo over$?")
    try screen.wait(for: "PIN:")
    // The ledger's lock holds the command between two prompts, as a slow Argon2id would.
    let ledger = try box[gate].open()
    #expect(try ledger.lock(waiting: .seconds(30)))
    try screen.enter(PINs.real)
    #expect(
      try eventually { try box.run(["flock", "-n", box.storePath.text, "true"]).status == 1 })
    try screen.enter(PINs.new)
    ledger.unlock()
    try screen.enter(PINs.new, after: "again")
    try screen.wait(for: "over0")
    #expect(try !screen.text().contains(PINs.new))

    try screen.enter("mvault recovery new; echo done$?")
    try screen.enter(PINs.new, after: "recovery new; echo done$?\nPIN:")
    try screen.enter("", after: "Press Enter when")
    try screen.enter("typed openly", after: "done0")
    try screen.wait(for: "$ typed openly")
    #expect(try !screen.text().contains("Recovery key: "))
  }

  @Test func aNewcomerIsGuidedThroughAFirstVault() throws {
    let box = try Sandbox()
    let screen = try Screen(box)
    try screen.enter("mvault")
    try screen.enter("123456", after: "New PIN (or Enter")
    try screen.wait(for: "too weak")
    try screen.enter(PINs.real, after: "New PIN (or Enter", times: 2)
    try screen.enter(PINs.real, after: "New PIN again")
    try screen.wait(for: "Trying every PIN like this takes")
    try screen.enter("n", after: "Add a decoy")
    try screen.wait(for: "Press Enter when you have written it down")
    #expect(try screen.text().contains("Recovery key: "))
    #expect(try !screen.text().contains(PINs.real))
    try screen.press("Enter")
    try screen.wait(for: "Your vault is ready")
    #expect(try !screen.text().contains("Recovery key: "))
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 0)
  }
}
