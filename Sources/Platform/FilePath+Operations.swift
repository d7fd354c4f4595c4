import CLinux
import Glibc

extension FilePath {
  /// Opens the file. One that this makes is private to the user.
  package func open(_ mode: OpenMode = .read) throws -> File {
    let descriptor = try call(mode.contains(.create) ? "create" : "open") {
      openat($0, $1, mode.rawValue | O_CLOEXEC | O_NOCTTY, 0o600)
    }
    return File(owning: descriptor, name: FilePath(bytes: bytes))
  }

  package func status(followingLink: Bool = false) throws -> FileStatus {
    var status = stat()
    try call("read") { fstatat($0, $1, &status, followingLink ? 0 : AT_SYMLINK_NOFOLLOW) }
    return FileStatus(status)
  }

  package var exists: Bool { (try? status()) != nil }

  package func linkTarget() throws -> [UInt8] {
    var target = [CChar](repeating: 0, count: Int(PATH_MAX))
    let count = try call("read") { readlinkat($0, $1, &target, Int(PATH_MAX)) }
    return target[..<count].map(UInt8.init(bitPattern:))
  }

  /// The absolute path, with every link followed.
  package func resolved() throws -> FilePath {
    let file = try open(OpenMode(rawValue: linux_o_path))
    return try withExtendedLifetime(file) {
      FilePath(bytes: try FilePath("/proc/self/fd/\(file.descriptor)").linkTarget())
    }
  }

  package func makeLink(to target: [UInt8]) throws {
    try call("create") { symlinkat(target.asCString, $0, $1) }
  }

  package func makeFolder() throws { try call("create") { mkdirat($0, $1, 0o700) } }

  /// Makes this private folder and any above it that are missing, durably.
  package func makeFolders() throws {
    guard try unlessMissing({ try status(followingLink: true) }) == nil else { return }
    if parent.bytes != bytes { try parent.makeFolders() }
    do { try makeFolder() } catch let error as SystemError where error.isTaken { return }
    try syncParent()
  }

  package func remove() throws { try call("remove") { unlinkat($0, $1, 0) } }

  package func removeEmptyFolder() throws {
    try call("remove") { unlinkat($0, $1, AT_REMOVEDIR) }
  }

  package func rename(to destination: FilePath, replacing: Bool) throws {
    func rename(using call: (Int32, UnsafePointer<CChar>, Int32, UnsafePointer<CChar>) -> Int32)
      throws
    {
      try self.call("rename") { fromFolder, from in
        try destination.call("create") { call(fromFolder, from, $0, $1) }
      }
    }
    if !replacing {
      do {
        return try rename(using: linux_rename_noreplace)
      } catch let error as SystemError where error.code == EINVAL {
        // NFS and many FUSE file systems cannot refuse atomically.
        guard !destination.exists else {
          throw SystemError(code: EEXIST, operation: "create", subject: destination.description)
        }
      }
    }
    try rename(using: renameat)
  }

  /// Sets the modification time, of a link itself and not its target.
  package func setModified(_ time: Timestamp) throws {
    try call("set the time of") { utimensat($0, $1, time.asModificationTime, AT_SYMLINK_NOFOLLOW) }
  }

  /// Sets the file's times to now.
  package func touch() throws { try call("touch") { utimensat($0, $1, nil, 0) } }

  package func syncParent() throws { try parent.open(.folder).sync() }

  /// Writes a small private file durably. A crash leaves the old file or the new one.
  package func writeAtomically(_ bytes: UnsafeRawBufferPointer, replacing: Bool) throws {
    let draft = addingSuffix(".incomplete")
    try? draft.remove()
    let file = try draft.open(.createNew)
    do {
      try file.write(bytes, at: 0)
      try file.sync()
      try draft.rename(to: self, replacing: replacing)
    } catch {
      try? draft.remove()
      throw error
    }
    try syncParent()
  }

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

  package func writeAtomically(_ bytes: [UInt8], replacing: Bool) throws {
    try bytes.withUnsafeBytes { try writeAtomically($0, replacing: replacing) }
  }
}
