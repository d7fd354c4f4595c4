import CFuse
import Glibc
import Platform
import Synchronization

/// The connection to the kernel for one mounted folder.
///
/// Unchecked: `monitor` guards `session` against being freed under a notification.
final class Channel: @unchecked Sendable {
  static let longestWrite = 1 << 20
  /// A program's next call usually comes sooner than a sleeping thread could wake for it.
  private static let spinTime = Thread.coreCount > 1 ? Duration.microseconds(60) : .zero

  private let fuse: Fuse
  private let fileSystem: FileSystem
  private let monitor = Monitor()
  private var session: OpaquePointer?
  private let buffer: PageBuffer
  private let wakeUp: (reader: File, writer: File)
  private let isStopped = Atomic(false)

  /// Mounts, for this user only.
  init(serving fileSystem: FileSystem, at path: FilePath, readOnly: Bool) throws {
    (fuse, self.fileSystem) = (fileSystem.fuse, fileSystem)
    (buffer, wakeUp) = (try PageBuffer(count: 2 * Self.longestWrite), try File.pipe())
    let options =
      "default_permissions,noatime,fsname=mvault,subtype=mvault" + (readOnly ? ",ro" : "")
    var words = ["mvault", "-o", options].map { strdup($0.utf8.asCString) }
    defer { for word in words { free(word) } }
    var operations = FileSystem.operations
    session = words.withUnsafeMutableBufferPointer { [fuse] words in
      var arguments = fuse_args(argc: Int32(words.count), argv: words.baseAddress, allocated: 0)
      defer { fuse.optionFreeArguments(&arguments) }
      return fuse.sessionNew(
        &arguments, &operations, MemoryLayout<fuse_lowlevel_ops>.size,
        Unmanaged.passUnretained(fileSystem).toOpaque())
    }
    guard session != nil, fuse.sessionMount(session, path.bytes.asCString) == 0 else {
      if session != nil { fuse.sessionDestroy(session) }
      throw MountError.diagnosing(path)
    }
  }

  /// Answers requests until `stop`, or until someone else unmounts the folder.
  func serve() {
    let descriptor = fuse.sessionDescriptor(session)
    _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
    var lastRequest = ContinuousClock.now
    while !isStopped.load(ordering: .acquiring) {
      var request = fuse_buf()
      request.mem = buffer.bytes.baseAddress
      request.size = read(descriptor, request.mem, buffer.bytes.count)
      if request.size > 0 {
        fuse.sessionProcessBuffer(session, &request)
        lastRequest = .now
      } else if ![EAGAIN, EINTR, ENOENT].contains(errno) {
        return
      } else if .now - lastRequest < Self.spinTime {
        sched_yield()
      } else {
        var waits = [descriptor, wakeUp.reader.descriptor].map {
          pollfd(fd: $0, events: Int16(POLLIN), revents: 0)
        }
        poll(&waits, 2, -1)
      }
    }
  }

  func stop() {
    isStopped.store(true, ordering: .releasing)
    try? wakeUp.writer.write([0])
  }

  /// Fails every open file and takes the folder away, even if it is in use. `serve` must have ended.
  func unmount() {
    monitor.withLock {
      fuse.sessionUnmount(session)
      fuse.sessionDestroy(session.take())
    }
  }

  /// Has the kernel drop what it knows of an item. Pages that were changed in a memory map are
  /// written first, so this and `invalidate(_:in:)` must not be called with the vault's lock.
  func invalidate(_ id: Int, withContent: Bool) {
    monitor.withLock {
      guard let session else { return }
      _ = fuse.notifyStaleInode(session, Inode.number(of: id), withContent ? 0 : -1, 0)
    }
  }

  func invalidate(_ name: [UInt8], in folder: Int) {
    monitor.withLock {
      guard let session else { return }
      _ = fuse.notifyStaleEntry(session, Inode.number(of: folder), name.asCString, name.count)
    }
  }
}
