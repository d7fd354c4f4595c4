import Platform
import Testing

let longPassphrase = "otter lantern gravel mist"

@Suite struct DeviceMoveTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test func anExportMakesEveryPINWorkOnANewMachine() throws {
    try box.initialize("--decoy", secrets: [PINs.real, PINs.decoy])
    let file = box["device.mvault"].text
    #expect(try box.mvault("device", "export", file, secrets: [PINs.new]).status == 2)
    try box.mvault("device", "export", file, secrets: [longPassphrase]).succeeding()
    let secret = try box.shell("cat .local/state/mvault/*/device").bytes[32..<64]
    #expect(try !box["device.mvault"].content().holds(secret))

    let new = try box.copied(withState: false)
    #expect(try new.mvault("ls", secrets: [PINs.real]).error.contains("device import"))
    #expect(try new.mvault("device", "import", file, secrets: [longPassphrase + "s"]).status == 3)
    for _ in 0..<2 {
      try new.mvault("device", "import", file, secrets: [longPassphrase]).succeeding()
    }
    for pin in [PINs.real, PINs.decoy] { #expect(try new.mvault("ls", secrets: [pin]).status == 0) }
  }

  @Test func anImportReplacesNoOtherSecretUnasked() throws {
    let key = try #require(box.initialize()["recoveryKey"].string)
    let file = box["device.mvault"].text
    try box.mvault("device", "export", file, secrets: [longPassphrase]).succeeding()
    let new = try box.copied(withState: false)
    try new.mvault("recover", secrets: [key, PINs.new]).succeeding()
    #expect(
      try new.mvault("device", "import", file, secrets: [longPassphrase]).error.contains("--yes"))
    #expect(try new.mvault("ls", secrets: [PINs.new]).status == 0)

    let stranger = try Sandbox()
    try stranger.initialize()
    #expect(try stranger.mvault("device", "import", file).error.contains("another store"))
    try stranger["cut"].put(box["device.mvault"].content().dropLast())
    #expect(try stranger.mvault("device", "import", "cut").error.contains("not a whole file"))
  }

  @Test func aKeyFileCanBeUnpluggedMovedAndTakenAlong() throws {
    try box["usb"].makeFolder()
    try box.initialize("--key-file", "usb/key")
    #expect(try box.binding() == "key-file")
    let ledger = try box.ledger()
    try box.shell("mv usb stick")
    let unplugged = try box.mvault("ls", secrets: [PINs.real])
    #expect(
      unplugged.status == 1 && unplugged.error.contains("usb/key")
        && unplugged.error.contains("Plug in"))
    try box["usb/key"].put(noise(32))
    #expect(try box.mvault("ls", secrets: [PINs.real]).error.contains("does not hold"))
    #expect(try box.ledger() == ledger)

    try box.mvault("device", "export", "export", secrets: [longPassphrase]).succeeding()
    try box.mvault("device", "import", "--key-file", "stick/key").succeeding()
    #expect(try box.mvault("device", "import", "--key-file", "usb/key").status == 1)
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 0)

    let new = try box.copied(withState: false)
    try new.mvault(
      "device", "import", box["export"].text, "--key-file", box["stick/key"].text,
      secrets: [longPassphrase]
    ).succeeding()
    #expect(try new.mvault("ls", secrets: [PINs.real]).status == 0)
  }
}
