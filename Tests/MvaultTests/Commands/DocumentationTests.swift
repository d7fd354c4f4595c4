import Platform
import Testing

@testable import mvault

@Suite struct DocumentationTests {
  func blocks(of page: String, in language: String) throws -> [String] {
    let text = String(decoding: try FilePath.project.appending(page).content(), as: UTF8.self)
    return text.split(separator: "```").filter { $0.hasPrefix(language + "\n") }.map {
      String($0.dropFirst(language.count + 1))
    }
  }

  @Test func theManualsCommandsRun() throws {
    let box = try Sandbox.unlocked()
    try box["passport.pdf"].put("%PDF-1.4\n".utf8)
    try box["Photos/beach.jpg"].put([0xFF, 0xD8, 0xFF, 0xE0] + noise(100))
    let all = try ["docs/library.md", "docs/locking.md"].flatMap { try blocks(of: $0, in: "sh") }
    #expect(all.count > 5 && all.contains { $0.contains("rclone rcat") })
    for block in all { try box.shell(block) }
  }

  @Test func everyExampleIsAValidCommandLine() throws {
    let pages =
      try ["README.md"]
      + FilePath.project.appending("docs").open(.folder).names().map { "docs/" + $0.text }.filter {
        $0.hasSuffix(".md")
      }
    let shown = try pages.flatMap { try blocks(of: $0, in: "console") + blocks(of: $0, in: "sh") }
      .flatMap { $0.split(separator: "\n") }
      .compactMap {
        $0.wholeMatch(of: /(?:\$ )?mvault>? ([a-z][^|<>#$;&\\]*).*/).map { String($0.1) }
      }.filter { !$0.hasPrefix("exit") && !$0.hasSuffix("\"") }
    #expect(shown.count > 50)
    for line in shown + Command.all.flatMap(\.examples) {
      let words = try #require(LineEditor.words(of: Array(line.utf8))).prefix {
        !["|", ">", "<"].contains($0.text)
      }
      #expect(throws: Never.self, "\(line)") { try Arguments(parsing: Array(words)) }
    }
  }

  @Test func everyTestThatAPromiseNamesExists() throws {
    let page = try FilePath.project.appending("SECURITY.md").content().text
    let named = Set(page.matches(of: /`([a-z]+[A-Z]\w+)`/).map { "func \($0.1)(" })
    let defined = try Sandbox().run([
      "grep", "-rhoE", "func \\w+\\(", FilePath.project.appending("Tests/MvaultTests").text,
    ]).lines
    #expect(named.count > 30 && named.subtracting(defined) == [])
    let ofBrowser = Set(page.matches(of: /`(test_\w+)`/).map { String($0.1) })
    let inBrowser = try Sandbox().run([
      "grep", "-rhoE", "test_\\w+", FilePath.project.appending("Tests/Browser").text,
    ]).lines
    #expect(ofBrowser.count > 5 && ofBrowser.subtracting(inBrowser) == [])
  }

  @Test func theLibraryExampleIsTheOneThatCompilesAndRuns() throws {
    #expect(
      try blocks(of: "docs/api.md", in: "swift") == [
        FilePath.project.appending("Examples/Library/main.swift").content().text
      ])
    let program = try FilePath("/proc/self/exe").resolved().parent.appending("LibraryExample")
    #expect(try Sandbox().run([program.text]).succeeding().lines.last == "notes/hello.txt 5")
  }

  @Test func aReaderWrittenFromTheFormatPageExtractsVaults() throws {
    try Sandbox().run([
      FilePath.project.appending("Tests/Reader/check.sh").text, Sandbox.binary.text,
    ]).succeeding()
  }

  @Test func completionsOfferCommandsButNoNameOfAVault() throws {
    let box = try Sandbox.unlocked()
    func offers(_ line: String) throws -> [String] {
      let call =
        "COMP_WORDS=(mvault \(line)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _mvault; printf '%s\\n' \"${COMPREPLY[@]}\""
      return try box.shell("mvault mkdir -p secret; source <(mvault completions bash); " + call)
        .lines
    }
    #expect(
      try offers("pin re") == ["remove", "revoke-others"] && offers("ls --lo") == ["--long"]
        && offers("cat sec") == [] && offers("--store s unl") == ["unlock"])
  }

  @Test func formatOneOpensForEver() throws {
    let box = try Sandbox()
    try box.shell("tar -xf '\(FilePath.project.text)/Tests/Stores/format-1.tar.gz'")
    try box.mvault("duress", "check", secrets: [PINs.real, PINs.duress]).succeeding()
    let keys = try box["recovery-keys"].content().text.split(separator: "\n").map(String.init)
    for (name, (pin, key)) in zip(
      ["real", "decoy", "partner"], zip([PINs.real, PINs.decoy, PINs.partner], keys))
    {
      try box.shell(
        "mvault unlock --pin-fd 3; mvault get / --out got/\(name); diff -r --no-dereference expected/\(name) got/\(name)",
        secrets: [pin])
      #expect(
        try box.mvault("find", "lighthouse", "--tag", name).lines == ["Journal/2026-03-14 Walk.md"])
      try box.shell("mvault verify; echo more | mvault add - --as more")
      try box.mvault("recover", secrets: [key, pin]).succeeding()
    }
  }
}
