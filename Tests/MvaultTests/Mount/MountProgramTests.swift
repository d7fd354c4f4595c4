import CryptoLayer
import Glibc
import Platform
import Testing

@Suite(.needsFUSE) struct MountProgramTests {
  @Test func gitRsyncAndTar() throws {
    try Sandbox.withMount { box in
      for number in 0..<40 {
        try box["tree/d\(number % 5)/f\(number)"].put(noise(number * number * 99, seed: number))
      }
      try box.shell(
        """
        ln -s d1/f1 tree/link; chmod 755 tree/d2/f2; touch -d 2001-02-03 tree/d3/f3
        rsync -a tree/ mnt/synced/; tar -c tree | tar -x -C mnt
        git config --global user.name Tester; git config --global user.email tester@example.org
        cp -r tree origin; git -C origin init -q; git -C origin add .; git -C origin commit -qm First
        git clone -q origin mnt/clone; cd mnt/clone
        echo more >> d1/f6; git rm -q d2/f7; git commit -qam Second; git gc -q --prune=now
        """)
      try box.remount()
      #expect(
        try box.shell("rsync -acni --delete tree/ mnt/synced/; diff -r tree mnt/tree").lines == [])
      #expect(
        try box.shell("cd mnt/clone; git fsck --full; git status --short; git log --format=%s")
          .lines == ["Second", "First"])
      #expect(try box.shell("rm -r mnt/*; mvault stats --json").json["usedBytes"].int == 0)
    }
  }

  @Test(arguments: ["DELETE", "WAL"]) func sqlite(journal: String) throws {
    try Sandbox.withMount { box in
      try box.shell(
        """
        sqlite3 mnt/db 'PRAGMA journal_mode = \(journal); CREATE TABLE t (n, b);
          INSERT INTO t SELECT value, randomblob(700) FROM generate_series(1, 2000)'
        for half in 0 1; do sqlite3 -cmd '.timeout 60000' mnt/db "UPDATE t SET n = n + 1 WHERE rowid % 2 = $half" & done; wait
        sqlite3 mnt/db 'DELETE FROM t WHERE n > 1001; VACUUM'
        """)
      try box.remount()
      #expect(
        try box.shell("sqlite3 mnt/db 'PRAGMA integrity_check; SELECT sum(n) FROM t'").lines == [
          "ok", "501500",
        ])
    }
  }

  @Test func aFileKeepsItsTagsHoweverItIsSaved() throws {
    try Sandbox.withMount { box in
      try box.shell(
        """
        echo one > mnt/a.txt; mvault tag add dear a.txt; before=$(stat -c %i mnt/a.txt)
        vim -Nu NONE -es -c 'set backupcopy=no backupskip= writebackup' -c s/one/two/ -c wq mnt/a.txt
        test $(stat -c %i mnt/a.txt) != $before
        sed -i s/two/three/ mnt/a.txt
        """)
      #expect(try box.mvault("cat", "a.txt").output == "three\n")
      #expect(try box.mvault("info", "a.txt", "--json").json["tags"][0].string == "dear")
    }
  }

  @Test func fioFindsWhatItWrote() throws {
    try Sandbox.withMount { box in
      let size = isThorough ? "512m" : "6m"
      let fio =
        "fio --directory=mnt --size=\(size) --verify=crc32c --verify_state_save=0 --rw=randwrite"
      let jobs = "--name=plain --bsrange=1k-200k --fsync=40 --name=mapped --ioengine=mmap --bs=8k"
      try box.shell("\(fio) \(jobs)")
      try box.remount()
      try box.shell("\(fio) --verify_only \(jobs); mvault verify")
    }
  }

  @Test(arguments: isThorough ? Array(1...20) : [1]) func randomStepsMatchAPlainFolder(seed: Int)
    throws
  {
    try Sandbox.withMount { box in
      try box["plain"].makeFolder()
      var random = SeededRandom(seed)
      for round in 0..<3 {
        var sides = ["plain", "mnt"].map { Player(root: box[$0].text) }
        for step in 0..<(isThorough ? 4000 : 500) {
          let seed = random.number(0..<Int.max)
          let outcomes = sides.indices.map { sides[$0].step(seed) }
          try #require(outcomes[0] == outcomes[1], "round \(round), step \(step)")
        }
        for descriptor in sides.flatMap(\.descriptors) { close(descriptor) }
        try box.remount()
        let listing = "find . -mindepth 1 -printf '%p %y %m %l\\n' | sort"
        try box.shell(
          "diff -r --no-dereference plain mnt; diff <(cd plain; \(listing)) <(cd mnt; \(listing))")
      }
      try box.mvault("verify").succeeding()
    }
  }
}

/// A folder in which the same seed makes the same system call.
private struct Player {
  let root: String
  var descriptors = [Int32](repeating: -1, count: 4)

  /// What the call returned, or its error.
  mutating func step(_ seed: Int) -> String {
    var random = SeededRandom(seed)
    func path() -> String {
      root + (0...random.number(0..<2)).map { _ in "/n\(random.number(0..<5))" }.joined()
    }
    let slot = random.number(descriptors.indices)
    let (file, offset) = (
      descriptors[slot], random.number(0..<[70_000, 400_000, 5_000_000][random.number(0..<3)])
    )
    var bytes = random.bytes(random.number(1..<[100, 9000, 300_000][random.number(0..<3)]))
    let kind = random.number(0..<26)
    let result: any BinaryInteger
    switch kind {
    case 0..<4:
      let flags = [O_RDWR, O_RDWR, O_RDWR | O_TRUNC, O_RDWR | O_APPEND, O_WRONLY, O_RDWR | O_EXCL][
        random.number(0..<6)]
      let opened = open(path(), flags | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o600)
      if opened >= 0 {
        close(file)
        descriptors[slot] = opened
      }
      result = min(opened, 0)
    case 4..<11: result = pwrite(file, bytes, bytes.count, offset)
    case 11..<16: result = pread(file, &bytes, bytes.count, offset)
    case 16: result = ftruncate(file, offset)
    case 17: result = fsync(file)
    case 18: result = lseek(file, 0, SEEK_END)
    case 19: result = mkdir(path(), 0o700)
    case 20: result = rmdir(path())
    case 21: result = unlink(path())
    case 22, 23: result = rename(path(), path())
    case 24: result = symlink("nowhere", path())
    default: result = fchmod(file, 0o600 | mode_t(offset & 0o177))
    }
    let code = errno
    return Int(result) == -1
      ? "\(kind): error \(code)" : "\(kind): \(result) \(bytes.withUnsafeBytes(Hash.checksum))"
  }
}
