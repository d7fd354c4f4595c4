import CFuse
import Glibc
import Platform

/// The bare folder under a mount. It is made unwritable, and stays so after the mount is gone, so
/// that a program which saves again gets an error and leaves no plaintext there.
struct MountPoint {
  let path: FilePath
  private let folder: File
  private let mode: Int

  /// Makes the folder if it is missing, and clears away what a killed agent left on it.
  init(preparing wanted: FilePath) throws {
    MountTable.clearDead()
    try wanted.makeFolders()
    (path, folder) = (try wanted.resolved(), try wanted.open(.folder))
    let status = try folder.status()
    guard !MountTable.holds(path) else { throw MountError.taken(path) }
    guard try folder.names().isEmpty else { throw MountError.notEmpty(path) }
    guard status.owner == Host.userID || Host.userID == 0 else { throw MountError.notOwned(path) }
    mode = status.mode
  }

  /// fusermount3 only mounts on a folder that the user can write to.
  func mount<Value>(_ body: () throws -> Value) throws -> Value {
    if Host.userID != 0 { try? folder.setMode(mode | 0o700) }
    do {
      let value = try body()
      try? folder.setMode(mode & ~0o222)
      // No mode stops root.
      if Host.userID == 0 { linux_set_immutable(folder.descriptor, 1) }
      return value
    } catch {
      try? folder.setMode(mode)
      throw error
    }
  }

  /// Where the file system cannot make a folder unwritable, no folder is the next best thing.
  func removeIfWritable() {
    if faccessat(folder.descriptor, ".", W_OK, 0) == 0 { try? path.removeEmptyFolder() }
  }

  /// Lets root remove or rename the folder again. False if it was not held that way.
  @discardableResult
  static func release(_ path: FilePath) -> Bool {
    guard Host.userID == 0, let folder = try? path.open(.folder), (try? folder.names()) == [],
      faccessat(folder.descriptor, ".", W_OK, 0) != 0
    else { return false }
    return linux_set_immutable(folder.descriptor, 0) == 0
  }
}
