import Platform
import Testing
import VaultStorage

@Suite(.needsFUSE) struct MountLockTests {
  @Test(arguments: ["lock", "panic", "idle"]) func lockingWinsOverOpenFiles(_ way: String) throws {
    try Sandbox.withMount { box in
      try box.python(
        #"""
        put("mnt/a", b"secret" * 9999)
        file = os.open("mnt/a", os.O_RDWR); folder = os.open("mnt", os.O_RDONLY)
        view = mmap.mmap(file, 0); assert view[:6] == os.pread(file, 6, 0) == b"secret"
        os.fsync(file); put("mnt/late", b"not synced"); view[:6] = b"mapped"
        shell = subprocess.Popen(["sleep", "60"], cwd="mnt")
        if "\#(way)" == "idle":
            subprocess.run(["mvault", "unlock", "--timeout", "1s", "--pin-fd", "0"], input=b"\#(PINs.real)\n", check=True)
            # Looking, as a file manager does, is not use.
            while b'"unlocked":true' in run("status", "--json").replace(b" ", b"") or os.path.ismount("mnt"):
                subprocess.run(["ls", "-l", "mnt"], capture_output=True)
        else:
            run("\#(way)")
        shell.kill()
        fails("ENOTCONN", os.pread, file, 6, 0); fails("ENOTCONN", os.listdir, folder)
        fails("ENOTCONN", os.pwrite, file, b"x", 0)
        if (child := os.fork()) == 0: os._exit(view[0])
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGBUS
        assert not os.path.ismount("mnt")
        fails("EACCES EPERM ENOENT", put, "mnt/a", b"saved again")
        os._exit(0)
        """#)
      let content = try box.mvault("cat", "a", secrets: [PINs.real]).succeeding().output
      #expect(content.count == 6 * 9999)
      guard way != "panic" else { return }
      #expect(content.hasPrefix("mappedsecret"))
      #expect(try box.mvault("cat", "late", secrets: [PINs.real]).output == "not synced")
    }
  }

  @Test func aLockThatCannotCommitSaysSo() throws {
    try Sandbox.withMount { box in
      // Every write to the vault's part of the store fails from now on.
      let agent = try #require(box.agentID)
      try box.shell("prlimit --fsize=1000000 --pid \(agent); echo late > mnt/late")
      let outcome = try box.mvault("lock")
      #expect(outcome.status == 1 && outcome.error.contains("were lost"), "\(outcome)")
      #expect(try !box.isMounted && box.mvault("ls").status == 6)
    }
  }

  @Test func anotherVaultsPINTakesTheFolderAway() throws {
    try Sandbox.withMount { box in
      try box.mvault("create", secrets: [PINs.partner]).succeeding()
      try box["mnt/mine"].put("letters".utf8)
      try box.mvault("mount", "mnt", secrets: [PINs.partner]).succeeding()
      #expect(try box.run(["ls", "mnt"]).succeeding().lines == [])
      #expect(try box.mvault("cat", "mine", secrets: [PINs.real]).output == "letters")
      #expect(!box.isMounted)
    }
  }

  @Test func writingKeepsTheVaultOpen() throws {
    try Sandbox.withMount { box in
      try box.mvault("unlock", "--timeout", "3s", secrets: [PINs.real]).succeeding()
      try box.shell("for i in $(seq 20); do echo $i >> mnt/log; sleep 0.2; done")
      #expect(box.isMounted)
    }
  }

  @Test func aCrashKeepsWhatWasSyncedOrCommittedUnasked() throws {
    try Sandbox.withMount { box in
      func roots() throws -> [[UInt8]] {
        let store = try box.storePath.open()
        return try [Side.first, .second].map { side in
          var root = [UInt8](repeating: 0, count: 16)
          _ = try root.withUnsafeMutableBytes {
            try store.read(into: $0, at: Home(anchor: 0, side: side).rootOffsets[1])
          }
          return root
        }
      }
      try box.shell("echo old > mnt/old")
      let before = try roots()
      #expect(try eventually { try roots() != before })
      try box.killAgent()
      try box.mvault("mount", "mnt", secrets: [PINs.real]).succeeding()
      #expect(try box["mnt/old"].content() == Array("old\n".utf8))

      let unlinked = try box["mnt/unlinked"].put(noise(300_000)).open()
      try box.shell("rm mnt/unlinked; echo new > mnt/new; sync mnt/new")
      try withExtendedLifetime(unlinked) { try box.killAgent() }
      try box.mvault("unmount", "mnt")
      #expect(!box.isMounted)
      #expect(try box.mvault("cat", "new", secrets: [PINs.real]).output == "new\n")
      #expect(try box.mvault("stats", "--json", secrets: [PINs.real]).json["usedBytes"].int == 8)
      try box.mvault("verify", secrets: [PINs.real]).succeeding()
    }
  }

  /// In a mount namespace with a /dev/fuse of its own, which a desktop lets every user open.
  @Test(.enabled(if: Host.userID == 0)) func aUserWhoIsNotRootCanMount() throws {
    let box = try Sandbox()
    try box["as-user"].put(
      """
      echo \(PINs.real) | ./mvault init --pin-fd 0 --no-tpm \(Sandbox.cheapKDF.joined(separator: " "))
      trap './mvault panic' EXIT
      echo \(PINs.real) | ./mvault mount mnt --pin-fd 0
      echo mine > mnt/a; chmod 400 mnt/a
      if echo more >> mnt/a; then exit 1; fi
      ./mvault unmount mnt; ./mvault mount mnt; exec 5< mnt/a; ./mvault lock
      if cat <&5 || touch mnt/a || mountpoint mnt; then exit 1; fi
      echo \(PINs.real) | ./mvault cat a --pin-fd 0
      """.utf8)
    let outcome = try box.shell(
      """
      cp "$(command -v mvault)" .; mkdir dev; chown -R 65534:65534 .
      unshare -m sh -ec 'mount -t tmpfs none dev; mknod -m 666 dev/fuse c 10 229; mount --bind dev/fuse /dev/fuse
        setpriv --reuid 65534 --regid 65534 --clear-groups bash -e as-user'
      chown -R 0:0 .
      """)
    #expect(outcome.lines.last == "mine")
  }
}
