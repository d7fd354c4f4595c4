import CConfine
import CLinux
import Glibc

/// The kernel's way for a thread to give up rights to files, for itself and all that it starts.
enum Landlock {
  /// The bits of linux/landlock.h.
  struct Rights: OptionSet {
    let rawValue: UInt64

    static let execute = Rights(rawValue: 1 << 0)
    static let writeFile = Rights(rawValue: 1 << 1)
    static let readFile = Rights(rawValue: 1 << 2)
    static let readFolder = Rights(rawValue: 1 << 3)
    static let makeOrRemove = Rights(rawValue: 0x1FF0)

    /// Versions 2 and 3 each added one right: to link across folders, and to truncate.
    static var all: Rights { Rights(rawValue: 1 << (12 + min(max(1, version), 3)) - 1) }
  }

  /// Below 1 if the kernel has none.
  static var version: Int { Int(landlock_version()) }

  /// Gives up `rights` for good, except in and below the paths. One that is missing is passed over.
  static func giveUp(_ rights: Rights, except allowed: [(FilePath, Rights)]) throws {
    try systemCall("confine", "a program", linux_forbid_new_privileges)
    let rules = try systemCall("confine", "a program") { landlock_new_rules(rights.rawValue) }
    defer { close(rules) }
    for (path, kept) in allowed {
      guard let file = try? path.open(OpenMode(rawValue: linux_o_path)) else { continue }
      _ = try withExtendedLifetime(file) {
        try systemCall("allow", file.name) { landlock_allow(rules, file.descriptor, kept.rawValue) }
      }
    }
    try systemCall("confine", "a program") { landlock_enforce(rules) }
  }
}

extension Thread {
  /// Runs `body` on a thread that cannot write to any file outside `folder`, and neither can what
  /// it starts. Terminals stay writable. `body` is told false if the kernel has no Landlock.
  package static func confiningWrites<Value>(
    to folder: FilePath, _ body: @escaping (Bool) throws -> Value
  ) throws -> Value {
    let pool = WorkerPool(width: 1) { Monitor() }
    defer { pool.close() }
    var result: Result<Value, any Error> = .failure(Job.Cancelled())
    try pool.submit { _ in
      let (writing, isAvailable) = (
        Landlock.Rights([.writeFile, .makeOrRemove]), Landlock.version >= 1
      )
      if isAvailable {
        try Landlock.giveUp(writing, except: [(folder, writing), ("/dev", .writeFile)])
      }
      result = Result { try body(isAvailable) }
    }
    try pool.drain()
    return try result.get()
  }
}
