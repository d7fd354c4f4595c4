import Platform
import Testing
import VaultManager

/// Real file systems, mounted in a namespace of the test's own.
@Suite struct FileSystemTests {
  static let canMount =
    (try? Sandbox().run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "tmp"]).status) == 0

  static let functions = """
    export MVAULT_STORE=$HOME/disk/store
    real() { echo \(PINs.real) | mvault "$@" --pin-fd 0; }
    decoy() { echo \(PINs.decoy) | mvault "$@" --pin-fd 0; }
    init() { printf '\(PINs.real)\\n\(PINs.decoy)\\n' | mvault init --decoy --no-tpm --pin-fd 0 \(Sandbox.cheapKDF.joined(separator: " ")); }
    fails() { if "${@:2}" 2>err; then exit 9; fi; grep -q "$1" err || { cat err >&2; exit 8; }; }
    mkdir -p disk; head -c 5M /dev/urandom > file
    """

  func run(_ script: String, mounting: Bool = true) throws {
    try Sandbox().run(
      (mounting ? ["unshare", "-rm"] : []) + [
        "bash", "-euo", "pipefail", "-c", Self.functions + "\n" + script,
      ]
    ).succeeding()
  }

  @Test(.enabled(if: canMount), arguments: [("real", "decoy"), ("decoy", "real")])
  func fillingTheDiskFromOneTwinLeavesTheOtherWhole(filler: String, other: String) throws {
    try run(
      """
      mount -t tmpfs -o size=70M none disk; export XDG_STATE_HOME=$HOME/disk/state; init; \(other) add file
      truncate -s 100M huge; fails 'not enough disk space' \(filler) add huge
      echo \(filler == "real" ? PINs.real : PINs.decoy) | mvault unlock --pin-fd 0
      fails 'No space left' mvault add - --as stream < huge
      for size in 5M 300K 20K; do n=0; while head -c $size /dev/urandom | mvault add - --as $size/$((n++)) 2>err; do :; done; done
      grep -q 'disk is full' err; mvault lock; cat /dev/zero > disk/rest || true
      test $(\(filler) stats --json | grep -o 'usedBytes":[0-9]*' | cut -d: -f2) -gt 16000000
      \(other) cat file | cmp - file; \(other) verify; \(filler) verify
      \(filler) rm -r 5M; \(filler) add file; \(filler) cat file | cmp - file
      """)
  }

  @Test(.enabled(if: canMount)) func worksWithoutDirectIOOrFallocate() throws {
    try run("mount -t ramfs none disk; init; real add file; real cat file | cmp - file")
  }

  @Test(.enabled(if: canMount)) func readOnlyMediaOpenWithOneNoticeForEveryPIN() throws {
    try run(
      """
      mount -t tmpfs none disk; init; real add file; mount -o remount,ro disk
      real cat file 2>first | cmp - file; decoy ls 2>second; cmp first second; grep -q read-only first
      real find --kind other | grep -qx file; real info file; fails read-only real rm file
      """)
  }

  @Test func worksThroughASymbolicLink() throws {
    try run(
      "init; ln -s disk/store link; real add file --store link; real cat file | cmp - file; test -L link",
      mounting: false)
  }

  @Test func aFileSizeLimitIsNamed() throws {
    try run(
      "init; (ulimit -f 26000; fails FAT32 real add file); real verify; real add file",
      mounting: false)
  }

  @Test func aSecondProcessIsToldThatTheStoreIsBusy() throws {
    let box = try Sandbox()
    let vault = try box.newVault()
    box.environment.patience = .milliseconds(20)
    #expect(throws: StoreError.busy) { try box.openStore() }
    vault.store.close()
    try box.shell(
      "for n in 1 2 3 4; do (echo $n > $n; mvault add $n --pin-fd 0 <<< \(PINs.real)) & done; wait")
    #expect(try box.mvault("ls", secrets: [PINs.real]).lines == ["1", "2", "3", "4"])
  }
}
