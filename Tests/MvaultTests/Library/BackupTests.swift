import CryptoLayer
import Platform
import Testing
import VaultManager

@testable import AgeFormat

@Suite struct BackupTests {
  static let keys = "age-keygen -o key 2>/dev/null; recipient=$(age-keygen -y key)\n"
  static let passphrase = "corre\u{301}ct horse battery staple"

  @Test func ageAndTarOpenABackupAndRestoreBringsAllBack() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      FileTests.oddTree + Self.keys + """
        mvault add t; mvault tag add 'a,b' $'t/\\xff*' t/sub; mvault favourite t/nothing; mvault config label Mine
        echo pangolin | mvault note new --attach t/sub/large
        state() { mvault info 't/*' --json | sed 's/"added":"[^"]*"//g'; mvault timeline pangolin --json; mvault config; }
        mvault backup b --recipient $recipient; state > before
        mkdir x; age -d -i key b | tar -xp -C x; same x/t; test $(ls -A x | wc -l) = 3
        mvault stats --json | grep -q '"newerThanBackup":0'
        mvault lock; export MVAULT_STORE=new; mvault init --no-tpm \(Sandbox.cheapKDF.joined(separator: " ")) --pin-fd 3
        mvault unlock --pin-fd 3; mvault restore b --identity key; mvault get t --out o; same o/t; state | diff before -
        """, secrets: [PINs.real, PINs.real])
  }

  @Test func restoreTakesWhatOtherToolsMade() throws {
    let box = try Sandbox.unlocked()
    let outcome = try box.shell(
      Self.keys + """
        mkdir -p t/d; echo a > t/d/a; ln t/d/a t/hard; truncate -s 3M t/sparse; sed -i 's/$/\\r/' key; echo out > escape
        tar -czS ./t | age -a -r $recipient | sed 's/$/\\r/' | mvault restore - -i key; mvault get t --out o; diff -r t o/t
        ln -s .. t/up; (cd t; tar -cP up ../escape up/escape "$HOME/escape") | age -r $recipient > evil
        if mvault restore evil -i key --to in; then exit 9; fi; mvault ls
        """)
    #expect(outcome.lines == ["in/", "t/"] && outcome.error.contains("skipped ../escape"))
  }

  @Test func holesStayHolesThroughRestoreBackupAndSend() throws {
    let box = try Sandbox.unlocked()
    try box.mvault("create", secrets: [PINs.partner]).succeeding()
    try box.shell(
      Self.keys + """
        mkdir t x; truncate -s 1G t/blank t/é; head -c 100K /dev/urandom > part
        for place in 0 7 900; do dd if=part of=t/é bs=1M seek=$place conv=notrunc status=none; done
        same() { for n in blank é; do test $(stat -c %s $1/$n) = $((1 << 30)); done; cmp -n 8M t/é $1/é; cmp -n 2M -i 899M t/é $1/é; }
        used() { mvault stats --json | grep -q '"usedBytes":307200'; }
        tar -cS t | age -r $recipient | mvault restore - -i key; used
        mvault backup b --recipient $recipient; test $(stat -c %s b) -lt 400000
        age -d -i key b | tar -x -C x; same x/t
        mvault rm -r t; mvault restore b -i key; used
        mvault send t --pin-fd 3; mvault unlock --pin-fd 3; used; mvault get t --out o; same o/t
        """, secrets: [PINs.real, PINs.partner, PINs.partner])
  }

  @Test func aStreamThatCannotBeWrittenIsNoBackup() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      Self.keys + """
        head -c 3M /dev/urandom | mvault add - --as a
        if mvault backup - --recipient $recipient > /dev/full; then exit 9; fi
        if mvault backup - --recipient $recipient | head -c 1M > /dev/null; then exit 9; fi
        """)
    #expect(try box.mvault("stats", "--json").json["newerThanBackup"].int == 1)
  }

  @Test func passphrasesWorkBothWaysWithAge() throws {
    let box = try Sandbox.unlocked()
    try box.shell("echo hello | mvault add - --as a")
    #expect(try box.mvault("backup", "b", secrets: [PINs.real, "short one"]).status == 2)
    try box.mvault("backup", "b", secrets: [PINs.real, Self.passphrase]).succeeding()
    let screen = try Screen(box)
    try screen.enter("age -d b | tar x && tar c a | age -p -o theirs; echo over$?")
    try screen.enter(Self.passphrase, after: "Enter passphrase")
    try screen.enter("theirs", after: "leave empty")
    try screen.enter("theirs", after: "Confirm")
    try screen.wait(for: "over0")
    try box.mvault("restore", "theirs", "--to", "r", secrets: [PINs.real, "theirs"]).succeeding()
    #expect(try box.mvault("cat", "r/a").output == "hello\n")
  }

  @Test func aCutOrDamagedBackupIsNeverTakenForWhole() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      Self.keys
        + "for n in 1 2 3; do head -c 100K /dev/urandom | mvault add - --as $n; done; mvault backup b --recipient $recipient"
    )
    let whole = try box["b"].content()
    var flipped = whole
    flipped[200_000] ^= 1
    let variants =
      [100, 184 + 2 * 65552, whole.count - 1].map { Array(whole.prefix($0)) } + [
        flipped, whole + [0],
      ]
    for bytes in variants {
      let outcome = try box.mvault("restore", "-", "-i", "key", "--to", "r", input: bytes)
      #expect(outcome.status == 5, "\(outcome)")
    }
    #expect(
      try box.mvault("ls", "r", "--json").json.array.allSatisfy { $0["size"].int == 100 << 10 })
  }

  @Test(.enabled(if: FilePath.samples.exists)) func theReaderPassesAgesTestVectors() throws {
    let (box, folder) = (try Sandbox(), FilePath.samples.appending("age"))
    let names = try folder.open(.folder).names()
    #expect(names.count > 50)
    for name in names {
      let content = try folder.appending(name).content()
      let end = try #require(content.firstRange(of: [10, 10]))
      let fields = String(decoding: content[..<end.lowerBound], as: UTF8.self).split(
        separator: "\n"
      ).map { $0.split(separator: ": ") }
      func field(_ name: String) -> String? { fields.first { $0[0] == name }.map { String($0[1]) } }
      var file = Array(content[end.upperBound...])
      if field("compressed") != nil {
        file = try box.run(
          [
            "python3", "-c",
            "import sys,zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))",
          ], input: file
        ).bytes
      }
      let hasher = SHA256()
      var outcome = "success"
      do {
        let reader = try AgeReader(file.reader())
        let passphrase = field("passphrase").flatMap {
          reader.needsPassphrase || field("identity") == nil ? $0 : nil
        }
        try reader.open(
          with: passphrase.map { .passphrase(SecureBytes(copying: $0.utf8)) }
            ?? .identities(
              field("identity").map { try AgeIdentity.all(in: SecureBytes(copying: $0.utf8)) } ?? []
            ))
        while case let bytes = try reader.next(), !bytes.isEmpty { hasher.add(bytes) }
        #expect(hasher.finish().hex == field("payload"))
      } catch let error as AgeError {
        outcome =
          switch error {
          case .headerForged: "HMAC failure"
          case .payloadDamaged: "payload failure"
          case .noMatch, .needsIdentity, .needsPassphrase: "no match"
          default: "header failure"
          }
      }
      #expect(outcome == field("expect"), "\(name.printable)")
    }
  }
}
