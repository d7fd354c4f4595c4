import CLinux
import Glibc

/// The calls that a store makes on its file. Tests put faults and power cuts behind this seam.
public protocol Disk: AnyObject, Sendable {
  var isWritable: Bool { get }
  func size() throws -> Int
  /// Fills `buffer`. A smaller count means that the file ended.
  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int
  /// Writes some of `bytes`, and returns how many.
  func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws -> Int
  /// Cuts the file, or extends it with zeros for which space is set aside where possible.
  func resize(to size: Int) throws
  func sync() throws
  /// By how much the file could grow, where that is known.
  func availableBytes() throws -> Int?
}

/// A store's file on a real file system.
package final class FileDisk: Disk {
  /// Below this size the page cache is faster than direct I/O.
  private static let directThreshold = 256 << 10
  private static let directAlignment = 4096

  package let isWritable: Bool
  package let file: File
  private let direct: File?

  /// Opens the file for writing where that is allowed, and otherwise for reading.
  package init(_ path: FilePath, readOnly: Bool = false) throws {
    var writable: File?
    do {
      writable = readOnly ? nil : try path.open([.readWrite, .withoutWaiting])
    } catch let error as SystemError where [EACCES, EPERM, EROFS, EISDIR].contains(error.code) {}
    isWritable = writable != nil
    file = try writable ?? path.open(.withoutWaiting)
    let twin = try? path.open([isWritable ? .readWrite : .read, .direct, .withoutWaiting])
    direct = try twin?.status().identity == file.status().identity ? twin : nil
    // Read-ahead would fetch the other lane for nothing.
    posix_fadvise(file.descriptor, 0, 0, POSIX_FADV_RANDOM)
  }

  /// Empties the page cache of this file, where anyone could see which lane was in use.
  package func dropCache() { posix_fadvise(file.descriptor, 0, 0, POSIX_FADV_DONTNEED) }

  package func size() throws -> Int { try file.status().size }

  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    try preferringDirect(UnsafeRawBufferPointer(buffer), at: offset) {
      try $0.read(into: buffer, at: offset)
    }
  }

  package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws -> Int {
    try preferringDirect(bytes, at: offset) { try $0.writeSome(bytes, at: offset) }
  }

  package func resize(to size: Int) throws {
    let current = try self.size()
    // The length goes first, in one step: an allocation that fails halfway leaves any length.
    try file.resize(to: size)
    guard size > current else { return }
    do {
      try systemCall("grow", file.name) {
        linux_fallocate(file.descriptor, current, size - current)
      }
    } catch let error as SystemError where [EOPNOTSUPP, ENOSYS, EINVAL].contains(error.code) {}
  }

  package func sync() throws { try systemCall("sync", file.name) { fdatasync(file.descriptor) } }

  package func availableBytes() throws -> Int? { try file.availableBytes() }

  private func preferringDirect(
    _ bytes: UnsafeRawBufferPointer, at offset: Int, _ body: (File) throws -> Int
  ) throws -> Int {
    let alignment = Int(bitPattern: bytes.baseAddress) | bytes.count | offset
    if let direct, bytes.count >= Self.directThreshold, alignment % Self.directAlignment == 0 {
      do { return try body(direct) } catch let error as SystemError where error.code == EINVAL {}
    }
    return try body(file)
  }
}
