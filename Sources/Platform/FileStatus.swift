import Glibc

/// A moment on the wall clock, as file systems keep it.
public struct Timestamp: Hashable, Comparable, Sendable {
  public let seconds: Int
  public let nanoseconds: Int

  public init(seconds: Int, nanoseconds: Int = 0) {
    self.seconds = seconds
    self.nanoseconds = nanoseconds
  }

  init(_ time: timespec) { self.init(seconds: time.tv_sec, nanoseconds: time.tv_nsec) }

  public static var now: Timestamp {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Timestamp(time)
  }

  public static func < (left: Timestamp, right: Timestamp) -> Bool {
    (left.seconds, left.nanoseconds) < (right.seconds, right.nanoseconds)
  }

  /// ISO 8601, in UTC.
  public var iso8601: String { formatted("%Y-%m-%dT%H:%M:%SZ", using: gmtime_r) }

  /// Date and time in this machine's time zone.
  public var local: String { formatted("%Y-%m-%d %H:%M:%S", using: localtime_r) }

  /// The argument of `utimensat` that sets the modification time alone.
  var asModificationTime: [timespec] {
    let omit = (1 << 30) - 2
    return [timespec(tv_sec: 0, tv_nsec: omit), timespec(tv_sec: seconds, tv_nsec: nanoseconds)]
  }

  func formatted(
    _ format: String,
    using split: (UnsafePointer<time_t>?, UnsafeMutablePointer<tm>?) -> UnsafeMutablePointer<tm>?
  ) -> String {
    var (time, fields) = (seconds, tm())
    guard split(&time, &fields) != nil else { return "@\(seconds)" }
    return String(unsafeUninitializedCapacity: 64) { text in
      text.withMemoryRebound(to: CChar.self) { text in
        text.baseAddress.map { strftime($0, text.count, format, &fields) } ?? 0
      }
    }
  }
}

/// What `stat` says about a file.
package struct FileStatus: Sendable {
  package enum Kind: Sendable { case file, folder, link, pipe, socket, device }

  package struct Identity: Hashable, Sendable {
    package let device: UInt
    package let inode: UInt
  }

  package let kind: Kind
  package let mode: Int
  package let owner: UInt32
  package let size: Int
  package let modified: Timestamp
  package let identity: Identity

  init(_ status: stat) {
    kind =
      switch status.st_mode & S_IFMT {
      case S_IFREG: .file
      case S_IFDIR: .folder
      case S_IFLNK: .link
      case S_IFIFO: .pipe
      case S_IFSOCK: .socket
      default: .device
      }
    mode = Int(status.st_mode & 0o7777)
    owner = status.st_uid
    size = status.st_size
    modified = Timestamp(status.st_mtim)
    identity = Identity(device: status.st_dev, inode: status.st_ino)
  }

  /// Whether this is the same file as `earlier`, with no sign of a write since.
  package func isUnchanged(since earlier: FileStatus) -> Bool {
    identity == earlier.identity && size == earlier.size && modified == earlier.modified
  }
}
