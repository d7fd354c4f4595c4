import CSodium

/// Every use of a keyed hash in the format, so that no two share a label.
package enum Label: String {
  case deviceBinding = "mvault1 device"
  case deviceExport = "mvault1 device export"
  case tpmChain = "mvault1 tpm chain"
  case tpmBinding = "mvault1 tpm"
  case keyFile = "mvault1 key file"
  case keyFileCheck = "mvault1 key file check"
  case pinRecord = "mvault1 pin record"
  case recoveryRecord = "mvault1 recovery record"
  case recoveryBlob = "mvault1 recovery blob"
  case cells = "mvault1 cells"
  case root = "mvault1 root"
}

/// BLAKE2b (RFC 7693), for checksums and key derivation.
package enum Hash {
  package static let checksumSize = 16

  package static func blake2b(
    _ message: UnsafeRawBufferPointer, key: UnsafeRawBufferPointer? = nil,
    into digest: UnsafeMutableRawBufferPointer
  ) {
    precondition(sodiumIsReady)
    let status = crypto_generichash_blake2b(
      digest.bytePointer, digest.count, message.bytePointer, UInt64(message.count),
      key?.bytePointer, key?.count ?? 0)
    precondition(status == 0, "BLAKE2b takes keys and digests of at most 64 bytes")
  }

  /// Finds accidents, not forgery.
  package static func checksum(_ message: UnsafeRawBufferPointer) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: checksumSize)
    digest.withUnsafeMutableBytes { blake2b(message, into: $0) }
    return digest
  }
}

extension SecureBytes {
  /// BLAKE2b keyed with this secret, over the label, a zero byte and `context`.
  package func derive(_ label: Label, context: SecureBytes? = nil, count: Int = 32) -> SecureBytes {
    let message = FieldWriter.record(size: label.rawValue.utf8.count + 1 + (context?.count ?? 0)) {
      $0.put(label.rawValue.utf8)
      $0.put([0])
      if let context { $0.put(context) }
    }
    return SecureBytes(count: count) { digest in
      withBytes { key in message.withBytes { Hash.blake2b($0, key: key, into: digest) } }
    }
  }
}
