import CryptoLayer
import Platform
import Synchronization

/// A store's bytes: whole reads and writes, and sealed boxes bound to their place.
package final class StoreFile: Sendable {
  package let disk: any Disk
  package let header: Header
  private let writeBan: Mutex<StorageError?>

  package init(disk: any Disk, header: Header) {
    self.disk = disk
    self.header = header
    writeBan = Mutex(disk.isWritable ? nil : .readOnly)
  }

  package var isWritable: Bool { writeBan.withLock { $0 == nil } }

  package func checkWritable() throws { if let ban = writeBan.withLock({ $0 }) { throw ban } }

  /// Refuses every later write through this handle.
  package func stopWriting(because error: any Error) {
    writeBan.withLock { $0 = $0 ?? .stoppedWriting(cause: Explanation(of: error).problem) }
  }

  package func checkRoom(for bytes: Int) throws {
    try checkWritable()
    if bytes > 0, let available = try disk.availableBytes(), bytes > available {
      throw StorageError.notEnoughSpace(needed: bytes, available: available)
    }
  }

  /// Reads zeros past the end of a store that was cut short. They fail like any other damage.
  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws {
    let count = try disk.read(into: buffer, at: offset)
    buffer.part(count..<buffer.count).initializeMemory(as: UInt8.self, repeating: 0)
  }

  package func read(_ count: Int, at offset: Int) throws -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    try bytes.withUnsafeMutableBytes { try read(into: $0, at: offset) }
    return bytes
  }

  package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws {
    try checkWritable()
    var done = 0
    while done < bytes.count {
      done += try disk.write(bytes.part(done..<bytes.count), at: offset + done)
    }
  }

  package func write(_ bytes: [UInt8], at offset: Int) throws {
    try bytes.withUnsafeBytes { try write($0, at: offset) }
  }

  /// After a failed sync Linux may drop the data and let the next sync pass, so there is no next.
  package func sync() throws {
    try checkWritable()
    do {
      try disk.sync()
    } catch {
      stopWriting(because: error)
      throw error
    }
  }

  /// The associated data of the box at `offset`.
  package func context(_ type: BoxType, at offset: Int) -> [UInt8] {
    header.storeID + [type.rawValue] + offset.littleEndianBytes
  }

  /// The plaintext of a sealed sector, or nil if it is not authentic.
  package func openSector<Role>(_ type: BoxType, at offset: Int, key: Key<Role>) throws
    -> SecureBytes?
  {
    SealedBox.open(
      try read(Layout.sectorSize, at: offset), key: key, context: context(type, at: offset))
  }

  func sealSector<Role>(
    _ type: BoxType, at offset: Int, key: Key<Role>, _ fields: (inout FieldWriter) -> Void
  ) -> [UInt8] {
    let plaintext = FieldWriter.record(size: Layout.sectorSize - SealedBox.overhead, fields)
    return SealedBox.seal(plaintext, key: key, context: context(type, at: offset))
  }
}

/// Runs `read` on every copy and keeps what is sound. A read error counts only if nothing is.
func soundCopies<Place, Value>(at places: some Sequence<Place>, _ read: (Place) throws -> Value?)
  throws -> [Value]
{
  var failure: (any Error)?
  let values = places.compactMap { place -> Value? in
    do { return try read(place) } catch { failure = error }
    return nil
  }
  if values.isEmpty, let failure { throw failure }
  return values
}
