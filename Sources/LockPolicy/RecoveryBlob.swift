import CryptoLayer
import Platform

/// A vault's master key, from which the key of its root derives.
package enum Master {}

/// A file, kept elsewhere, that opens a vault together with its recovery key even when the
/// store's header and key table are gone. Without the key it looks like random bytes.
public struct RecoveryBlob: Sendable {
  package static let headerSize = 128
  public static let size = headerSize + Key<Master>.size + SealedBox.overhead

  public let bytes: [UInt8]

  public init(bytes: [UInt8]) throws {
    guard bytes.count == Self.size else { throw RecoveryKeyError.notABlob }
    self.bytes = bytes
  }

  package init(header: SecureBytes, masterKey: Key<Master>, key: RecoveryKey) {
    let content = FieldWriter.record(size: Self.size - SealedBox.overhead) {
      $0.put(header)
      $0.put(masterKey)
    }
    bytes = SealedBox.seal(content, key: Self.blobKey(key), context: [])
  }

  package func open(with key: RecoveryKey) throws -> (header: SecureBytes, masterKey: Key<Master>) {
    guard let content = SealedBox.open(bytes, key: Self.blobKey(key), context: []) else {
      throw RecoveryKeyError.blobKeyDiffers
    }
    var fields = FieldReader(content)
    return (try fields.secret(Self.headerSize), try fields.key())
  }

  private static func blobKey(_ key: RecoveryKey) -> Key<RecoveryBlob> {
    Key(key.secret.derive(.recoveryBlob))
  }
}
