import CFuse
import Glibc
import Platform
import VaultManager
import VaultStorage

/// Items and errors in the kernel's terms.
enum Inode {
  /// What programs are told to read and write at a time.
  static let blockSize = 128 << 10
  static let lifetime = LiveTree.cacheLifetime / .seconds(1)
  static let owner = (user: geteuid(), group: getegid())

  /// The top folder must be 1.
  static func number(of id: Int) -> fuse_ino_t { fuse_ino_t(truncatingIfNeeded: id) &+ 1 }
  static func id(of number: fuse_ino_t) -> Int { Int(truncatingIfNeeded: number &- 1) }

  /// A vault keeps one time and no owner.
  static func status(id: Int, kind: Item.Kind, attributes: Item.Attributes) -> stat {
    let type: mode_t =
      switch kind {
      case .file: S_IFREG
      case .folder: S_IFDIR
      case .link: S_IFLNK
      }
    let time = timespec(
      tv_sec: attributes.modified.seconds, tv_nsec: attributes.modified.nanoseconds)
    var status = stat()
    (status.st_ino, status.st_mode) = (numericCast(number(of: id)), type | mode_t(attributes.mode))
    (status.st_uid, status.st_gid, status.st_nlink) = (owner.user, owner.group, 1)
    (status.st_atim, status.st_mtim, status.st_ctim) = (time, time, time)
    status.st_blksize = numericCast(blockSize)
    return status
  }

  static func errorNumber(for error: any Error) -> Int32 {
    switch error {
    case let error as Refusal: error.code
    case let error as ItemError: errorNumber(for: error)
    case let error as SystemError: error.isOutOfSpace ? ENOSPC : EIO
    case is LiveTree.Stale: ESTALE
    case is Database.Closed: ENOTCONN
    case StorageError.readOnly, StorageError.stoppedWriting: EROFS
    case StorageError.notEnoughSpace, StorageError.tooLarge: ENOSPC
    default: EIO
    }
  }

  private static func errorNumber(for error: ItemError) -> Int32 {
    switch error {
    case .notFound: ENOENT
    case .exists: EEXIST
    case .notAFolder: ENOTDIR
    case .notAFile: EISDIR
    case .notEmpty: ENOTEMPTY
    case .intoItself: EINVAL
    case .badName, .tooDeep: ENAMETOOLONG
    case .tooLarge: EFBIG
    case .tooMany: ENOSPC
    default: EIO
    }
  }
}

/// A request that the file system itself turns down.
struct Refusal: Error {
  let code: Int32
  init(_ code: Int32) { self.code = code }
}
