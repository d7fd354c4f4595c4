import Platform
import Testing
import VaultManager

@Suite struct FileTests {
  static let oddTree = """
    mkdir -p t/empty t/sub; cd t; : > nothing; echo a > $'caf\\xc3\\xa9'; echo b > $'cafe\\xcc\\x81'; echo c > $'\\xff\\n\\e[31m'
    echo d > "$(printf 'x%.0s' {1..255})"; head -c 5M /dev/urandom > sub/large; ln -s ../nowhere sub/link
    chmod 751 sub/large; chmod 500 empty; touch -h -d '2001-02-03 04:05:06.789' nothing sub/link sub; cd ..
    describe() { (cd "$1"; find . -mindepth 1 -printf '%p %y %m %T@ %l\\0' | sort -z); }
    same() { diff -r --no-dereference t "$1"; cmp <(describe t) <(describe "$1"); }

    """

  @Test func treesKeepNamesModesAndTimes() throws {
    let box = try Sandbox.unlocked()
    try box.shell(Self.oddTree + "mvault add t; mvault get t --out o; same o/t")
    let again = try box.mvault("add", "t", "--json").json
    #expect(again["added"].int == 0 && again["unchanged"].int == 7)
    let screen = try Screen(box)
    try screen.enter("mvault ls t")
    try screen.wait(for: #"\xff\n\x1b[31m"#)
  }

  @Test func aClashGetsANumberOnce() throws {
    let box = try Sandbox.unlocked()
    let outcome = try box.shell(
      "echo 1 > a.txt; mvault add a.txt; echo 2 > a.txt; mvault add a.txt; mvault add a.txt; mvault ls"
    )
    #expect(outcome.lines == ["a (1).txt", "a.txt"] && outcome.error.contains("a (1).txt"))
    #expect(try box.shell("mvault add --replace a.txt; mvault cat a.txt").output == "2\n")
  }

  @Test func whatCannotBeKeptIsNamedAndTheRestMoves() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      "mkdir t; echo a > t/a; mkfifo t/pipe; ln .local/share/mvault/store.mvault t/store")
    let outcome = try box.mvault("add", "--move", "t", "missing")
    #expect(
      outcome.status == 1
        && ["t/pipe", "t/store", "missing"].allSatisfy { outcome.error.contains($0) })
    #expect(try box.shell("mvault ls -R; ls t").lines == ["t/", "t/a", "pipe", "store"])
  }

  @Test func getNeitherOverwritesNorLeavesItsFolder() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      "echo new | mvault add - --as d/a; echo new | mvault add - --as b; mkdir o away; ln -s ../away o/d; echo old > o/b"
    )
    #expect(try box.mvault("get", "/", "--out", "o").status == 1)
    #expect(try box.shell("ls away; cat o/b").output == "old\n")
    #expect(try box.mvault("add", "-", "--as", "../x").status == 2)
  }

  @Test func catTakesRangesAndCommandsTakeGlobs() throws {
    let box = try Sandbox.unlocked()
    let content = noise(200_000)
    for name in ["p/1.jpg", "p/q/2.jpg", "p/é.png", "[x]"] {
      try box.mvault("add", "-", "--as", name, input: content).succeeding()
    }
    #expect(
      try box.mvault("cat", "[x]", "--offset", "65000", "--length", "70000").bytes
        == Array(content[65000..<135_000]))
    #expect(try box.mvault("ls", "**/*.jpg").lines == ["p/1.jpg", "p/q/2.jpg"])
    #expect(
      try box.shell("mvault rm 'p/?.png' '[x]'; mvault mv 'p/*.jpg' /; mvault ls -R").lines == [
        "1.jpg", "p/", "p/q/", "p/q/2.jpg",
      ])
    #expect(try box.mvault("rm", "*.none").status == 1)
  }

  @Test func whatIsPastALimitIsRefusedAtOnce() throws {
    let box = try Sandbox()
    try box.initialize()
    let limits = isSanitized ? "" : "ulimit -d 500000 -t 10; "
    for (command, words) in [
      ("mkdir " + String(repeating: "a/", count: 513), "512 names deep"),
      ("mkdir " + String(repeating: "a", count: 256), "255 bytes"),
      ("reserve 999P", "limit"), ("reserve 100T", "limit"),
      ("init --store s --kdf-memory 99999999", "out of range"),
      ("init --store s --kdf-passes 65", "out of range"), ("cat a --offset 1e99", "not a size"),
      ("find --since 03/04/2026", "two ways"),
    ] {
      let outcome = try box.run(
        ["bash", "-c", limits + "mvault \(command) --pin-fd 3"], secrets: [PINs.real])
      #expect([1, 2].contains(outcome.status) && outcome.error.contains(words), "\(outcome)")
    }
  }

  @Test func usageErrorsNameTheNextStep() throws {
    let box = try Sandbox()
    try box.initialize()
    #expect(try box.mvault("unlokc").error.contains("Did you mean 'unlock'"))
    #expect(try box.mvault("pin", "chnage").error.contains("'pin chnage' is not a command"))
    #expect(
      try [["get", "a"], ["ls", "--nope"], ["pin"], ["ls"]].map { try box.mvault($0).status } == [
        2, 2, 2, 6,
      ])
  }
}
