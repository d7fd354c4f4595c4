import Platform
import Testing

@testable import VaultManager

@Suite struct SearchTests {
  let box: Sandbox
  let vault: Vault

  init() throws {
    box = try Sandbox()
    vault = try box.newVault()
  }

  func paths(_ text: String, _ adjust: (inout Query) -> Void = { _ in }) throws -> [String] {
    var query = Query(text)
    adjust(&query)
    return try vault.find(query).map(\.path.description)
  }

  @Test func caseAccentsAndVowelMarksDoNotCount() throws {
    for name in ["Résumé.PDF", "STRAßE", "مَدْرَسَة ٢", "東京タワー", "100% \"sure\" OR not*"] {
      try vault.write([1], to: VaultPath(name))
    }
    for (text, name) in [
      ("esume\u{301}.p", "Résumé.PDF"), ("strasse", "STRAßE"), ("درس 2", "مَدْرَسَة ٢"), ("京", "東京タワー"),
      ("%", "100% \"sure\" OR not*"), ("\"sure OR *", "100% \"sure\" OR not*"),
    ] { #expect(try paths(text) == [name]) }
    #expect(try paths("r_sum").isEmpty && paths("'; DROP TABLE items --").isEmpty)
  }

  @Test func wordsMayComeFromFoldersTagsAndNotes() throws {
    try vault.write([1], to: "Holiday/2019/beach.jpg")
    try vault.write([1], to: "beach.jpg")
    try vault.changeTags(of: ["beach.jpg"], adding: ["Sunny"])
    let note = try vault.newNote(NoteChange(title: "Day", text: "We walked to the lighthouse."))
    #expect(
      try paths("bea holi") == ["Holiday/2019/beach.jpg"] && paths("sunny beach") == ["beach.jpg"])
    #expect(try paths("ghthou") == [note.item.path.description])
    try vault.write(Array("Changed as a plain file".utf8), to: note.item.path)
    #expect(try paths("ghthou").isEmpty && paths("plain").count == 1)
  }

  @Test func filtersAndOrders() throws {
    try vault.write(Array("%PDF-1.4\n".utf8), to: "page 10.jpg")
    try vault.write(Array("GIF89a".utf8) + noise(500), to: "Page 2.txt")
    try vault.write(noise(0), to: "page 1")
    try vault.setFavourite(true, ["page 1"])
    #expect(try paths("") == ["page 1", "Page 2.txt", "page 10.jpg"])
    #expect(
      try paths("") { ($0.order, $0.isReversed, $0.page) = (.size, true, 1..<2) } == ["page 10.jpg"]
    )
    #expect(
      try paths("") { $0.categories = [.photo] } == ["Page 2.txt"]
        && paths("") { $0.categories = [.document] } == ["page 10.jpg"])
    #expect(
      try paths("page") { $0.isFavourite = true } == ["page 1"]
        && paths("") { $0.sizes = 1...9 } == ["page 10.jpg"])
    #expect(try paths("") { $0.dates = 0...1000 }.isEmpty)
  }

  @Test func recentsCanBeTurnedOff() throws {
    try vault.write([1], to: "a")
    for isOn in [true, false] {
      try vault.changeSettings { $0.keepsRecents = isOn }
      vault.markOpened(try vault.item(at: "a"))
      #expect(try paths("") { $0.isRecent = true } == (isOn ? ["a"] : []))
    }
  }

  @Test func moreItemsThanOneShelfHoldsAreAllFound() throws {
    try vault.makeFolders((0..<9000).map { "n\($0)x" })
    #expect(try paths("n899").count == 11 && paths("n17x") == ["n17x"])
  }

  @Test func cleaningDuplicatesKeepsOneWithAllTags() throws {
    for (name, seed) in [("a", 1), ("copy of a", 1), ("other", 2)] {
      try vault.write(noise(1000, seed: seed), to: VaultPath(name))
    }
    try vault.changeTags(of: ["copy of a"], adding: ["tax"])
    vault.store.close()
    let outcome = try box.shell(
      "mvault unlock --pin-fd 3; mvault dupes --clean --yes >&2; mvault ls; mvault find --tag TAX",
      secrets: [PINs.real])
    #expect(outcome.lines == ["a", "other", "a"])
    let digest = try box.shell("mvault cat a | sha256sum").output.prefix(64)
    #expect(try box.mvault("info", "a", "--json").json["sha256"].string == String(digest))
    #expect(try box.mvault("stats", "--json").json["newerThanBackup"].int == 2)
  }

  @Test(arguments: [
    "2026-03-14", "2026/3/14", "2026.03.14", "14 March 2026", "MAR 14, 2026", " 2026-03-14 ",
  ])
  func datesAsPeopleWriteThem(text: String) {
    let span = Timestamp.span(named: text)
    #expect(
      span.map { Timestamp(seconds: $0.lowerBound).local } == "2026-03-14 00:00:00"
        && span?.count == 86400)
    #expect(Timestamp.span(named: "2026-02-30") == nil)
  }
}
