import CSodium
import Platform

/// XChaCha20-Poly1305 under a random nonce: nonce, ciphertext, tag. It looks like random bytes.
package enum SealedBox {
  package static let nonceSize = 24
  package static let overhead = nonceSize + 16

  package static func seal<Role>(_ plaintext: SecureBytes, key: Key<Role>, context: [UInt8])
    -> [UInt8]
  {
    let nonce = Random.bytes(nonceSize)
    var sealed = [UInt8](repeating: 0, count: plaintext.count + overhead - nonceSize)
    key.secret.withBytes { key in
      plaintext.withBytes { plaintext in
        _ = crypto_aead_xchacha20poly1305_ietf_encrypt(
          &sealed, nil, plaintext.bytePointer, UInt64(plaintext.count), context,
          UInt64(context.count), nil, nonce, key.bytePointer)
      }
    }
    return nonce + sealed
  }

  /// The plaintext, or nil if the box is not authentic.
  package static func open<Role>(_ box: [UInt8], key: Key<Role>, context: [UInt8]) -> SecureBytes? {
    guard box.count >= overhead else { return nil }
    var isAuthentic = false
    let plaintext = SecureBytes(count: box.count - overhead) {
      isAuthentic = open(box, key: key, context: context, into: $0)
    }
    return isAuthentic ? plaintext : nil
  }

  /// Opens into the caller's locked memory, which must be exactly as long as the plaintext.
  package static func open<Role>(
    _ box: [UInt8], key: Key<Role>, context: [UInt8], into plaintext: UnsafeMutableRawBufferPointer
  ) -> Bool {
    guard box.count == plaintext.count + overhead else { return false }
    return key.secret.withBytes { key in
      box.withUnsafeBytes { box in
        crypto_aead_xchacha20poly1305_ietf_decrypt(
          plaintext.bytePointer, nil, nil, box.bytePointer + nonceSize,
          UInt64(box.count - nonceSize), context, UInt64(context.count), box.bytePointer,
          key.bytePointer) == 0
      }
    }
  }
}
