import CLinux
import Glibc

/// An open descriptor, closed with its last reference. A class, because threads share it.
public final class File: Sendable {
  public static let standardInput = File(borrowing: 0, name: "standard input")
  public static let standardOutput = File(borrowing: 1, name: "standard output")
  public static let standardError = File(borrowing: 2, name: "standard error")

  package let descriptor: Int32
  private let path: FilePath
  private let isOwned: Bool

  package init(owning descriptor: Int32, name: FilePath) {
    (self.descriptor, path, isOwned) = (descriptor, name, true)
  }

  /// Wraps a descriptor that the caller keeps open and closes.
  public init(borrowing descriptor: Int32, name: FilePath) {
    (self.descriptor, path, isOwned) = (descriptor, name, false)
  }

  deinit { if isOwned { close(descriptor) } }

  package var name: String { path.description }
  package var isOpen: Bool { fcntl(descriptor, F_GETFD) != -1 }

  package static func pipe() throws -> (reader: File, writer: File) {
    var ends: [Int32] = [0, 0]
    try systemCall("make", "a pipe") { Glibc.pipe(&ends) }
    for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    return (File(owning: ends[0], name: "a pipe"), File(owning: ends[1], name: "a pipe"))
  }

  /// A file that lives in memory only.
  package static func inMemory() throws -> File {
    File(owning: try systemCall("make", "a memory file", linux_memory_file), name: "a memory file")
  }

  package static func inMemory(holding bytes: [UInt8]) throws -> File {
    let file = try inMemory()
    try bytes.withUnsafeBytes { try file.write($0, at: 0) }
    return file
  }

  /// All of a regular file, or its first `limit` bytes, whatever its position.
  package func content(upTo limit: Int = .max) throws -> [UInt8] {
    let size = min(try status().size, limit)
    // The initializer below would write a count into the storage that all empty arrays share.
    guard size > 0 else { return [] }
    return try [UInt8](unsafeUninitializedCapacity: size) { buffer, count in
      count = try read(into: UnsafeMutableRawBufferPointer(buffer).part(0..<size), at: 0)
    }
  }

  package func status() throws -> FileStatus {
    var status = stat()
    try systemCall("examine", name) { fstat(descriptor, &status) }
    return FileStatus(status)
  }

  /// Fills `buffer` from `offset`. A smaller count means that the file ended.
  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    try transfer(buffer.count) { done in
      try systemCall("read", name) {
        pread(
          descriptor, buffer.baseAddress?.advanced(by: done), buffer.count - done, offset + done)
      }
    }
  }

  /// Fills `buffer` from the current position. A smaller count means that the input ended.
  package func read(into buffer: UnsafeMutableRawBufferPointer, job: Job? = nil) throws -> Int {
    try transfer(buffer.count) { done in
      try blockingCall("read", awaiting: POLLIN, job: job) {
        Glibc.read(descriptor, buffer.baseAddress?.advanced(by: done), buffer.count - done)
      }
    }
  }

  /// The rest of the input, or its first `limit` bytes.
  package func readBytes(upTo limit: Int) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: limit) { buffer, count in
      count = try read(into: UnsafeMutableRawBufferPointer(buffer).part(0..<limit))
    }
  }

  package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws {
    try transfer(bytes.count) { done in
      try writeSome(UnsafeRawBufferPointer(rebasing: bytes[done...]), at: offset + done)
    }
  }

  /// One `pwrite`, which may be short.
  func writeSome(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws -> Int {
    try systemCall("write", name) { pwrite(descriptor, bytes.baseAddress, bytes.count, offset) }
  }

  package func write(_ bytes: UnsafeRawBufferPointer, job: Job? = nil) throws {
    try transfer(bytes.count) { done in
      try blockingCall("write", awaiting: POLLOUT, job: job) {
        Glibc.write(descriptor, bytes.baseAddress?.advanced(by: done), bytes.count - done)
      }
    }
  }

  package func write(_ bytes: [UInt8], job: Job? = nil) throws {
    try bytes.withUnsafeBytes { try write($0, job: job) }
  }

  package func sync() throws { try systemCall("sync", name) { fsync(descriptor) } }

  /// Has the disk begin on what was written, so that a later `sync` has less to wait for.
  package func startWriteback() { linux_start_writeback(descriptor) }

  /// Syncs everything on the file system that holds this file: one flush for many files.
  package func syncFileSystem() throws {
    try systemCall("sync", name) { linux_syncfs(descriptor) }
  }

  package func resize(to size: Int) throws {
    try systemCall("resize", name) { ftruncate(descriptor, size) }
  }

  package func setMode(_ mode: Int) throws {
    try systemCall("set the mode of", name) { fchmod(descriptor, mode_t(mode)) }
  }

  package func setModified(_ time: Timestamp) throws {
    try systemCall("set the time of", name) { futimens(descriptor, time.asModificationTime) }
  }

  /// The bytes that this user may still write on the file system, where it says.
  package func availableBytes() throws -> Int? {
    var status = statvfs()
    try systemCall("examine", name) { fstatvfs(descriptor, &status) }
    guard status.f_blocks > 0 else { return nil }
    return Int(clamping: (geteuid() == 0 ? status.f_bfree : status.f_bavail) &* status.f_frsize)
  }

  /// Takes the exclusive lock, which lasts until the file is closed. False if `patience` ran out.
  package func lock(waiting patience: Duration) throws -> Bool {
    let deadline = ContinuousClock.now + patience
    while true {
      do {
        try systemCall("lock", name) { flock(descriptor, LOCK_EX | LOCK_NB) }
        return true
      } catch let error as SystemError where error.code == EWOULDBLOCK {
        guard ContinuousClock.now < deadline else { return false }
        Thread.sleep(for: .milliseconds(5))
      }
    }
  }

  package func unlock() { flock(descriptor, LOCK_UN) }

  /// The names in this folder, in byte order.
  package func names() throws -> [[UInt8]] {
    // Offsets of d_reclen and d_name in struct linux_dirent64.
    let (lengthField, nameField) = (16, 19)
    var names: [[UInt8]] = []
    try withUnsafeTemporaryAllocation(byteCount: 32768, alignment: 8) { buffer in
      while true {
        let end = try systemCall("list", name) {
          linux_getdents(descriptor, buffer.baseAddress, buffer.count)
        }
        if end == 0 { return }
        var entry = 0
        while entry < end {
          let name = Array(buffer[(entry + nameField)...].prefix { $0 != 0 })
          if !FilePath.isDotName(name) { names.append(name) }
          entry += Int(buffer.load(fromByteOffset: entry + lengthField, as: UInt16.self))
        }
      }
    }
    return names.sorted { $0.lexicographicallyPrecedes($1) }
  }

  @discardableResult
  private func transfer(_ count: Int, step: (_ done: Int) throws -> Int) throws -> Int {
    var done = 0
    while done < count {
      let moved = try step(done)
      if moved == 0 { break }
      done += moved
    }
    return done
  }

  /// A call that may wait on a pipe or terminal, which another program may have left non-blocking.
  private func blockingCall(
    _ operation: String, awaiting event: Int32, job: Job?, _ call: () -> Int
  ) throws -> Int {
    while true {
      do {
        return try systemCall(operation, name) { try job?.interruptibly(call) ?? call() }
      } catch let error as SystemError where error.code == EAGAIN {
        var request = pollfd(fd: descriptor, events: Int16(event), revents: 0)
        poll(&request, 1, 50)
      }
    }
  }
}
