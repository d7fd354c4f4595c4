import Glibc
import Platform
import Testing

/// Whether this machine lets the tests mount anything. A container often does not.
let canMount: Bool = {
  guard (try? FilePath("/dev/fuse").open(.readWrite)) != nil, let box = try? Sandbox() else {
    return false
  }
  // Root mounts by itself, and tries that without mvault, so that a fault of ours skips nothing.
  return Host.userID != 0 || (try? box.shell("mkdir m; unshare -m mount -t tmpfs none m")) != nil
}()

extension Trait where Self == ConditionTrait {
  static var needsFUSE: Self { .enabled(if: canMount, "/dev/fuse cannot be used") }
}

extension Sandbox {
  /// Runs `body` with an empty vault mounted on "mnt".
  static func withMount(_ body: (Sandbox) throws -> Void) throws {
    let box = try Sandbox.unlocked()
    defer { _ = try? box.run(["sh", "-c", "mvault panic; mvault unmount mnt"]) }
    try box.mvault("mount", "mnt").succeeding()
    try body(box)
  }

  /// Locks and mounts again, so that what follows comes from the store and from no cache.
  func remount() throws {
    try mvault("lock").succeeding()
    try mvault("mount", "mnt", secrets: [PINs.real]).succeeding()
  }

  var isMounted: Bool {
    Host.lines(of: "/proc/self/mounts").contains { $0.split(separator: " ")[1] == self["mnt"].text }
  }

  /// Runs Python that has `os`, `errno`, `mmap`, `run(...)` for mvault and `fails(code, call, ...)`.
  func python(_ script: String) throws {
    let preamble = """
      import ctypes, errno, fcntl, mmap, os, signal, subprocess, time
      def run(*words, input=None):
          return subprocess.run(["mvault", *words], input=input, check=True, stdout=subprocess.PIPE).stdout
      def put(path, content):
          with open(path, "wb") as file: file.write(content)
      def get(path):
          with open(path, "rb") as file: return file.read()
      def fails(codes, call, *arguments):
          try: result = call(*arguments)
          except OSError as error: assert errno.errorcode[error.errno] in codes.split(), error
          else: raise AssertionError(f"{call.__name__}{arguments} gave {result!r}")

      """
    try run(["python3", "-c", preamble + script]).succeeding()
  }

  /// Kills the agent as a crash would.
  func killAgent() throws {
    try python(
      """
      for name in filter(str.isdigit, os.listdir("/proc")):
          try: words = get(f"/proc/{name}/cmdline").split(b"\\0")
          except OSError: continue
          if words[1:3] == [b"agent", os.path.realpath("\(storePath.text)").encode()]: os.kill(int(name), signal.SIGKILL)
      """)
    // The `panic` of any other test may clear the dead folder away.
    #expect(try eventually { try run(["stat", "-f", "mnt"]).status != 0 || !isMounted })
  }
}
