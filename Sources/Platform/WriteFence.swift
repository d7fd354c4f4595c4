import CLinux
import Glibc

extension Thread {
  /// Runs `body` on a thread that cannot write to any file outside `folder`, and neither can what
  /// it starts. Terminals stay writable. `body` is told false if the kernel has no Landlock.
  package static func confiningWrites<Value>(
    to folder: FilePath, _ body: @escaping (Bool) throws -> Value
  ) throws -> Value {
    let (anchor, pool) = (try folder.open(.anchor), WorkerPool(width: 1) { Monitor() })
    defer { pool.close() }
    var result: Result<Value, any Error> = .failure(Job.Cancelled())
    try pool.submit { _ in result = Result { try body(confineWrites(to: anchor)) } }
    try pool.drain()
    return try result.get()
  }

  private static func confineWrites(to folder: File) -> Bool {
    // From linux/landlock.h: writing to a file, and every way to make or remove one.
    let (writeFile, all): (UInt64, UInt64) = (1 << 1, 1 << 1 | 0x1FF0)
    let descriptor = linux_landlock_ruleset(all)
    guard descriptor >= 0, let devices = try? FilePath("/dev").open(.anchor) else { return false }
    defer { close(descriptor) }
    return withExtendedLifetime(devices) {
      linux_landlock_allow(descriptor, folder.descriptor, all) == 0
        && linux_landlock_allow(descriptor, devices.descriptor, writeFile) == 0
        && linux_landlock_enforce(descriptor) == 0
    }
  }
}

extension FilePath {
  /// Whether what is written here stays in memory.
  package var isInMemory: Bool {
    (try? open(.anchor)).map { linux_is_tmpfs($0.descriptor) } ?? false
  }

  /// Removes a folder with all that is in it. It follows no link.
  package func removeTree() throws {
    guard try status().kind == .folder else { return try remove() }
    for name in try open([.folder, .notThroughLink]).names() { try? appending(name).removeTree() }
    try removeEmptyFolder()
  }
}
