import CLinux
import Glibc

extension Host {
  /// The process's arguments, as bytes, without the program's name.
  package static var arguments: [[UInt8]] {
    (1..<max(1, Int(CommandLine.argc))).compactMap { CommandLine.unsafeArgv[$0] }.map {
      bytes(ofCString: $0)
    }
  }

  /// The most memory that may be locked, in bytes. Nil for no limit.
  package static var memoryLockLimit: Int? {
    var limit = rlimit()
    getrlimit(__rlimit_resource_t(__RLIMIT_MEMLOCK.rawValue), &limit)
    return userID == 0 ? nil : Int(exactly: limit.rlim_cur)
  }

  /// Ends the process at once: other threads may still be running, so no exit handler does.
  package static func exit(_ status: Int32) -> Never { _exit(status) }

  /// Keeps a closed standard stream's number from going to a store, and messages into that store.
  package static func fillStandardStreams() {
    for descriptor: Int32 in 0...2 where fcntl(descriptor, F_GETFD) == -1 {
      _ = open("/dev/null", O_RDONLY)
    }
  }

  /// Has the C library overwrite memory as it is freed, in a process that outlives a vault.
  package static func scrubFreedMemory() { mallopt(M_PERTURB, 0x55) }

  /// Starts this program again in a session of its own, with `file` as descriptor 3 and no other.
  package static func spawnSelf(arguments: [[UInt8]], passing file: File) throws {
    let child = try ChildProcess.spawn(
      FilePath(bytes: FilePath("/proc/self/exe").linkTarget()),
      arguments: [Array("mvault".utf8)] + arguments, files: [3: file])
    try? Thread.detach { waitpid(child, nil, 0) }
  }

  /// The other half of `spawnSelf`: lets go of all that was inherited, and returns the file.
  package static func detachFromParent() -> File {
    setsid()
    _ = chdir("/")
    let inherited = (try? FilePath("/proc/self/fd").open(.folder).names()) ?? []
    for name in inherited {
      if let descriptor = Int32(String(decoding: name, as: UTF8.self)), descriptor > 3 {
        close(descriptor)
      }
    }
    _ = fcntl(3, F_SETFD, FD_CLOEXEC)
    return File(owning: 3, name: "the agent's socket")
  }
}
