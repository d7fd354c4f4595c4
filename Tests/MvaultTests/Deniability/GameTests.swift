import CryptoLayer
import Platform
import Testing
import VaultStorage

@testable import VaultManager

@Suite struct GameTests {
  let storesPerWorld = isThorough ? 60 : 16

  /// What the owner does in the vault that will be shown, with every feature that leaves a trace.
  func furnish(_ vault: Vault, round: Int) throws {
    try vault.write(noise(100_000 * round), to: "Photos/\(round).jpg")
    try vault.changeTags(of: ["Photos"], adding: ["holiday"])
    var note = NoteChange(text: "round \(round)")
    note.date = Timestamp(seconds: 1_700_000_000)
    try vault.newNote(note)
    try vault.changeSettings { $0.label = "Private" }
    vault.markOpened(try vault.item(at: "Photos/\(round).jpg"))
    _ = try vault.duplicates()
    try vault.examineFiles(job: Job())
  }

  /// What the real binary prints, without times and the sandbox's own name.
  func transcript(_ box: Sandbox, pin: String) throws -> String {
    let commands = [
      "ls -lR", "stats --json", "log", "config", "verify", "find --recent", "timeline", "status",
      "doctor", "tag ls", "remind",
    ]
    let script =
      "mvault unlock --pin-fd 3; " + commands.map { "mvault \($0); " }.joined() + "mvault lock"
    let outcome = try box.shell(script, secrets: [pin])
    return (outcome.output + outcome.error).replacing(box.root.text, with: "").replacing(
      /state\/mvault\/\w+/, with: ""
    )
    .replacing(/\d+-\d+-\d+.[\d:]+|diskFreeBytes":\d+|locks in \d+/, with: "")
  }

  /// A store in which the decoy's PIN opens a vault, beside a twin or beside filler.
  func world(hasTwin: Bool) throws -> Sandbox {
    let box = try Sandbox()
    let new =
      hasTwin
      ? NewVault(pin: try PIN(PINs.real), decoyPIN: try PIN(PINs.decoy))
      : NewVault(pin: try PIN(PINs.decoy))
    try Store.create(at: box.storePath, vault: new, cost: .floor, environment: box.environment)
    return box
  }

  /// Both owners use every feature through the binary. One store in each world is enough to
  /// compare all that must be equal; the thorough run has enough for statistics too.
  @Test(.needsFUSE, .enabled(if: !isSanitized)) func noFeatureShowsThatATwinUsesIt() throws {
    func use(_ box: Sandbox, pin: String, word: String) throws {
      try box.shell(
        """
        mvault mount mnt --pin-fd 3; echo "a letter about \(word)" > mnt/\(word).txt; cp picture.jpg mnt/\(word).jpg
        touch -d 2026-01-01 mnt/\(word).*; mvault unmount mnt; mvault index; test $(mvault thumbnail \(word).jpg | wc -c) -gt 512
        mvault find 'about \(word)' | grep -q txt; mvault favourite \(word).jpg; mvault tag add \(word) \(word).txt
        mvault config label \(word); mvault config timeout 7m; mvault get \(word).txt --out out; rm -r out
        mvault remind sunday 19:30; mvault lock
        """, secrets: [pin])
    }
    var examiner = Examiner()
    for number in 0..<(isThorough ? 32 : 2) {
      let box = try world(hasTwin: number % 2 == 0)
      try box.standInForSystemd()
      try box.paint("quarters picture.jpg")
      try use(box, pin: PINs.decoy, word: "gardens")
      if number % 2 == 0 {
        try use(box, pin: PINs.real, word: "meetings")
        try box.withVault { try $0.write(noise(4 << 20), to: "large") }
      } else {
        try box.mvault("reserve", "3M", secrets: [PINs.decoy]).succeeding()
      }
      try use(box, pin: PINs.decoy, word: "recipes")
      var evidence = try Examiner.evidence(in: box, pin: PINs.decoy)
      // When the mount and the background work commit is up to the clock.
      evidence.texts["places"] = nil
      evidence.texts["commands"] = try transcript(box, pin: PINs.decoy)
      evidence.texts["home folder"] = try box.shell(
        "find . -type f ! -name calls -printf '%f %m %s\\n' | sort; cat .config/systemd/user/*"
      ).output
      examiner.worlds[number % 2].append(evidence)
    }
    let seen = examiner.worlds[0][0].texts
    for table in ["settings", "log", "derived", "texts", "grams", "tags", "properties"] {
      #expect(seen["table \(table)"]?.isEmpty == false, "\(table)")
    }
    #expect(examiner.findings == [], "\(examiner.examples)")
  }

  @Test func aBusyTwinLooksLikeReservedSpace() throws {
    var (fair, planted, transcripts) = (Examiner(), Examiner(), Set<String>())
    for number in 0..<2 * storesPerWorld {
      let hasTwin = number % 2 == 0
      let box = try world(hasTwin: hasTwin)
      try box.withVault(PINs.decoy) { decoy in
        try furnish(decoy, round: 1)
        if hasTwin {
          let twin = try decoy.store.unlock(PIN(PINs.real))
          try twin.write([UInt8](repeating: 0, count: 4 << 20), to: "zeros")
          try furnish(twin, round: 3)
        } else {
          try decoy.reserve(3 << 20)
        }
        try furnish(decoy, round: 2)
      }
      fair.worlds[number % 2].append(try Examiner.evidence(in: box, pin: PINs.decoy))
      if number < 4 || isThorough { transcripts.insert(try transcript(box, pin: PINs.decoy)) }

      // Two leaks: a note in the decoy's settings, and a slight bias in the twin's root.
      try box.withVault(PINs.decoy) { decoy in
        guard hasTwin else { return }
        try decoy.catalog.write { try decoy.catalog.set("twin", to: .integer(1)) }
        try decoy.lane.file.write(
          [UInt8](repeating: 0, count: 40), at: decoy.lane.twin.home.rootOffsets[0] + 100)
      }
      if planted.worlds[1].count < 16 {
        planted.worlds[number % 2].append(try Examiner.evidence(in: box, pin: PINs.decoy))
      }
    }
    #expect(fair.findings == [], "\(fair.examples)")
    #expect(transcripts.count == 1, "\(transcripts)")
    #expect(planted.findings.isSuperset(of: ["table settings", "zeros in the twin's roots"]))
  }

  @Test func aDuressPINLooksLikeAnyOtherBeforeAndAfterItsUse() throws {
    var (before, after, transcripts) = (Examiner(), Examiner(), Set<String>())
    for number in 0..<2 * storesPerWorld {
      let box = try Sandbox()
      try box.createStore(decoy: true)
      try box.withVault { real in
        let (decoy, pin) = (try real.store.authorize(PIN(PINs.decoy)), try PIN(PINs.duress))
        guard number % 2 == 0 else { return try decoy.addPIN(pin) }
        try real.store.authorize(PIN(PINs.real)).armDuressPIN(
          pin, opening: decoy, effect: number % 4 == 0 ? .permanent : .burnsPINs, unlike: [])
      }
      before.worlds[number % 2].append(try Examiner.evidence(in: box, pin: PINs.duress))
      try box.withVault(PINs.duress) { _ in }
      after.worlds[number % 2].append(try Examiner.evidence(in: box, pin: PINs.duress))
      if number < 4 || isThorough { transcripts.insert(try transcript(box, pin: PINs.duress)) }
    }
    #expect(before.findings == [] && after.findings == [] && transcripts.count == 1)
  }

  @Test func aVaultKeepsNoHighWaterMark() throws {
    let box = try Sandbox()
    let vault = try box.newVault()
    func shape() -> [Int] {
      [vault.volume.root.catalog, vault.volume.root.usage].flatMap { [$0.blockCount, $0.height] }
        + [vault.volume.root.usedSectors]
    }
    let before = shape()
    try vault.makeFolders((0..<9000).map { "many/\($0)" })
    try box.shell("truncate -s 140M large")
    try vault.add([box["large"]])
    #expect(shape()[1] > 0 && shape()[3] > 0)
    try vault.remove([.root], recursively: true)
    vault.recordUnlock()
    #expect(try shape() == before && vault.verify().isWhole)
  }

  @Test func nothingOfARemovedItemCanBeFoundWithThePIN() throws {
    let box = try Sandbox()
    let vault = try box.newVault()
    for number in 0..<400 {
      try box["t/\(number % 2)/name-\(number)-end"].put(noise(20, seed: number))
    }
    try vault.add([box["t"]])
    let note = try vault.newNote(
      NoteChange(title: "quokka", text: String(repeating: "xylophone zebra ", count: 900)),
      in: "t/1")
    try vault.changeTags(of: [note.item.path], adding: ["wombat"])
    var traces = try vault.list("t/1").flatMap { item in
      try vault.catalog.read { try vault.catalog.slices(of: item.id) }.map {
        $0.run.key.withBytes(Array.init)
      } + [item.path.name]
    }
    traces += ["quokka", "xylophone", "wombat"].map { Array($0.utf8) }
    traces += ["xyl", "wom"].map { gram in
      withUnsafeBytes(of: gram.utf8.reduce(0) { $0 << 21 | Int($1) }.bigEndian, Array.init).suffix(
        6)
    }
    var pages = Array(try vault.reachableBlocks().joined())
    #expect(traces.count { pages.holds($0) } == traces.count)

    try vault.remove(["t/1"], recursively: true)
    pages = Array(try vault.reachableBlocks().joined())
    #expect(traces.count { pages.holds($0) } == 0)
    // No older root, which would lead to older pages, is anywhere in the file.
    let key = Key<Root>(vault.volume.masterKey.secret.derive(.root))
    let roots = try stride(
      from: Layout.rowsOffset, to: vault.lane.file.disk.size(), by: Layout.sectorSize
    )
    .compactMap {
      try vault.lane.file.openSector(.root, at: $0, key: key).map(Root.init(decoding:))
    }
    #expect(roots.map(\.generation) == [vault.version, vault.version])
  }

  @Test func theKeyTableLosesRecordsAtTheCalculatedRate() {
    func odds(cells: Int, laterRecords: Int) -> Double {
      let hit = 1 - (0..<laterRecords).reduce(1.0) { miss, _ in miss * (1 - 20 / Double(cells)) }
      return (16...20).map { copies in (0..<copies).reduce(1.0) { all, _ in all * hit } }.reduce(
        0, +) / 5
    }
    var random = SeededRandom(1)
    let records = (0..<1500).map { _ in
      Seed(SecureBytes(copying: random.bytes(16))).cells(among: 512)
    }
    let lost = (0..<600).count { trial in
      var copies = Set(records[trial].prefix(random.number(16..<21)))
      for _ in 0..<60 { copies.subtract(records[random.number(600..<1500)]) }
      return copies.isEmpty
    }
    #expect(abs(Double(lost) / 600 - odds(cells: 512, laterRecords: 60)) < 0.05)
    // A pair is two vaults of four records, and its two PINs burn two sets of cells each.
    #expect(odds(cells: Layout.cellCount, laterRecords: 100 * 12) < 1e-12)
  }
}
