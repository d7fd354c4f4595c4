import CryptoLayer
import LockPolicy
import Platform

/// The only plain part of a store. It never changes.
package struct Header: Equatable, Sendable {
  package static let size = RecoveryBlob.headerSize
  private static let magic = Array("\u{1A}mvault\n".utf8)

  package let storeID: [UInt8]
  package let salt: [UInt8]
  package let cost: KDFCost
  package let isPortable: Bool

  package init(cost: KDFCost, isPortable: Bool) {
    (storeID, salt) = (Random.bytes(16), Random.bytes(32))
    (self.cost, self.isPortable) = (cost, isPortable)
  }

  /// Every format keeps the magic, the version and the checksum where they are here.
  package init(decoding record: SecureBytes) throws {
    var fields = try FieldReader(checking: record)
    guard try fields.bytes(Self.magic.count) == Self.magic else { throw MalformedRecord() }
    let version = try fields.integer(in: 1...Int.max)
    guard version == Layout.formatVersion else { throw StorageError.newerFormat(version: version) }
    (storeID, salt) = (try fields.bytes(16), try fields.bytes(32))
    cost = try KDFCost(
      memoryMiB: fields.integer(in: KDFCost.memoryLimits),
      passes: fields.integer(in: KDFCost.passLimits))
    _ = try fields.integer(in: KDFCost.lanes...KDFCost.lanes)
    isPortable = try fields.flag()
  }

  /// Reads the first sound copy. `name` is the store's path, for errors.
  package init(readingFrom disk: any Disk, name: String) throws {
    var failure: any Error = StorageError.notAStore(path: name)
    for offset in Layout.headerOffsets {
      var record: SecureBytes?
      do {
        let bytes = try SecureBytes(capacity: Self.size) { try disk.read(into: $0, at: offset) }
        record = bytes
        self = try Header(decoding: bytes)
        return
      } catch is MalformedRecord {
        guard record?.exposed.starts(with: Self.magic) == true else { continue }
        failure = StorageError.headerDamaged(path: name)
      } catch let error as SystemError {
        failure = error
      }
    }
    throw failure
  }

  package var encoded: SecureBytes {
    FieldWriter.checkedRecord(size: Self.size) { fields in
      fields.put(Self.magic)
      fields.put(Layout.formatVersion)
      fields.put(storeID + salt)
      for number in [cost.memoryMiB, cost.passes, KDFCost.lanes] { fields.put(number) }
      fields.put(isPortable)
    }
  }
}
