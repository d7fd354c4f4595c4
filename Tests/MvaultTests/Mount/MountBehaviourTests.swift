import Platform
import Testing

@Suite(.needsFUSE) struct MountBehaviourTests {
  @Test func filesBehaveAsProgramsExpect() throws {
    try Sandbox.withMount { box in
      try box.python(
        #"""
        os.chdir("mnt")
        put("a", b"long content"); put("a", b"short")
        with open("a", "ab") as file: file.write(b"er")
        assert get("a") == b"shorter"

        old = os.open("a", os.O_RDWR); put("b", b"new"); os.rename("b", "a")
        os.pwrite(old, b"S", 0); os.fsync(old)
        assert (os.pread(old, 9, 0), get("a"), os.fstat(old).st_nlink) == (b"Shorter", b"new", 0)
        assert os.listdir(".") == ["a"] and run("ls") == b"a\n"
        os.close(old)

        put("map", bytes(200000))
        with open("map", "r+b") as file, mmap.mmap(file.fileno(), 0) as view: view[70000:70005] = b"hello"
        assert run("cat", "map") == bytes(70000) + b"hello" + bytes(129995)

        huge = os.open("huge", os.O_RDWR | os.O_CREAT); os.ftruncate(huge, 1 << 40); os.pwrite(huge, b"end", 1 << 40)
        assert os.pread(huge, 9, (1 << 40) - 1) == b"\0end" and os.fstat(huge).st_blocks < 100
        assert (os.lseek(huge, 0, os.SEEK_DATA), os.lseek(huge, 5, os.SEEK_HOLE)) == (1 << 40, 5)
        fails("EFBIG", os.pwrite, huge, b"x", 1 << 44); fails("EFBIG", os.ftruncate, huge, 1 << 50)

        fcntl.flock(huge, fcntl.LOCK_EX)
        assert subprocess.run(["flock", "-n", "huge", "true"]).returncode == 1

        put(b"\xff\n\x01 " + b"x" * 251, b"odd"); os.symlink(b"../\xfe", "link")
        os.chmod("a", 0o751); os.utime("a", ns=(1, 1234567890123456789))
        put("left", b"L"); put("right", b"R")
        assert ctypes.CDLL(None).renameat2(-100, b"left", -100, b"right", 2) == 0
        space = os.statvfs(".")
        assert space.f_namemax == 255 and 0 < space.f_bavail <= space.f_blocks

        os.makedirs("d/e")
        fails("ENOTEMPTY", os.rmdir, "d"); fails("ENAMETOOLONG", put, "x" * 256, b"")
        fails("EPERM", os.link, "a", "hard"); fails("EPERM", os.mkfifo, "pipe"); fails("EPERM", os.chown, "a", 4321, -1)
        fails("ENOTSUP EOPNOTSUPP", os.setxattr, "a", "user.x", b"y")
        """#)
      try box.remount()
      try box.python(
        #"""
        os.chdir("mnt")
        assert (os.stat("a").st_mode, os.stat("a").st_mtime_ns) == (0o100751, 1234567890123456789)
        assert get(b"\xff\n\x01 " + b"x" * 251) == b"odd" and os.readlink(b"link") == b"../\xfe"
        assert (get("left"), get("right"), os.stat("huge").st_size) == (b"R", b"L", (1 << 40) + 3)
        """#)
      #expect(try box.mvault("stats", "--json").json["items"].int == 9)
    }
  }

  @Test func commandsAndTheMountSeeEachOtherAtOnce() throws {
    try Sandbox.withMount { box in
      try box.python(
        #"""
        writer = os.open("mnt/a", os.O_RDWR | os.O_CREAT); os.write(writer, b"still open")
        assert run("cat", "a") == os.pread(writer, 99, 0) == b"still open"
        put("a", b"same size!"); stamp = os.fstat(writer).st_mtime_ns; os.utime("a", ns=(stamp, stamp))
        run("add", "a", "--replace")
        assert os.pread(writer, 99, 0) == get("mnt/a") == b"same size!"
        assert not os.path.exists("mnt/b")
        run("mv", "a", "b")
        assert not os.path.exists("mnt/a") and get("mnt/b") == b"same size!"
        run("rm", "b")
        assert not os.path.exists("mnt/b") and os.listdir("mnt") == []
        fails("ESTALE", os.pread, writer, 9, 0)
        """#)
      try box["big"].put(noise(9 << 20))
      try box.shell(
        "mvault add big; mvault cat big > mnt/copy; mvault get copy --out mnt/out; cmp big mnt/out/copy"
      )
      let moved = try box.mvault("add", "--move", "mnt/big")
      #expect(moved.status == 1 && moved.error.contains("own mounted folder"))
      #expect(try box["mnt/big"].content() == noise(9 << 20))
    }
  }

  @Test func indexersAndThumbnailersAreKeptOut() throws {
    try Sandbox.withMount { box in
      try box.shell(
        """
        echo private > mnt/a; cat mnt/a
        test -f mnt/.trackerignore; test -f mnt/.nomedia; test "$(ls -A mnt)" = a
        cp /bin/cat gdk-pixbuf-thumbnailer; cp /bin/ls baloo_file
        if ./gdk-pixbuf-thumbnailer mnt/a || ./baloo_file mnt; then exit 1; fi
        echo mine > mnt/.nomedia; test "$(mvault cat .nomedia)" = mine
        touch .trackerignore; tar -c .trackerignore | tar -x -C mnt; mvault cat .trackerignore
        """)
    }
  }

  @Test func mistakesAreNamed() throws {
    try Sandbox.withMount { box in
      #expect(try box.mvault("mount", "mnt").status == 0)
      #expect(try box.mvault("mount", "other").error.contains("already mounted"))
      #expect(try box.run(["sh", "-c", "cd mnt; mvault unmount ."]).error.contains("is in use"))
      try box.shell("echo kept > mnt/a; mvault unmount mnt; mvault cat a")
      #expect(try box.mvault("unmount", "mnt").error.contains("no vault is mounted"))
      try box.shell(
        "mvault mount 'a b'; cat 'a b/a'; mvault unmount 'a b'; rmdir 'a b'; mvault lock")
      try box["full/file"].put([1])
      #expect(try box.mvault("mount", "full", secrets: [PINs.real]).error.contains("is not empty"))
      #expect(try box.mvault("status", "--json").json["unlocked"].bool == false)
    }
  }

  @Test func withoutLibfuseOnlyMountFails() throws {
    let box = try Sandbox.unlocked()
    for name in ["libfuse3.so.3", "libfuse3.so.4"] { try box["lib/\(name)"].put([0]) }
    box.variables["LD_LIBRARY_PATH"] = box["lib"].text
    try box.mvault("lock").succeeding()
    #expect(try box.mvault("mount", "mnt").error.contains("Install the package fuse3"))
    #expect(try box.mvault("ls", secrets: [PINs.real]).status == 0)
  }
}
