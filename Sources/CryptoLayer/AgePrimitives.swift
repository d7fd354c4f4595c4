import CCrypto
import CSodium
import Glibc
import Platform

/// ChaCha20-Poly1305 (RFC 8439) under one key, as age uses it. For one thread.
package final class ChaChaPoly {
  package static let tagSize = 16

  private let context = EVP_CIPHER_CTX_new()

  package init(key: SecureBytes) {
    precondition(key.count == 32)
    let status = key.withBytes {
      EVP_CipherInit_ex(context, EVP_chacha20_poly1305(), nil, $0.bytePointer, nil, 1)
    }
    precondition(status == 1, "libcrypto failed")
  }

  deinit { EVP_CIPHER_CTX_free(context) }

  /// Encrypts `box` in place. Its last 16 bytes are room for the tag.
  package func seal(_ box: UnsafeMutableRawBufferPointer, nonce: [UInt8]) {
    let count = box.count - Self.tagSize
    precondition(transform(box.part(0..<count), nonce: nonce, tag: nil), "libcrypto failed")
    EVP_CIPHER_CTX_ctrl(
      context, EVP_CTRL_AEAD_GET_TAG, Int32(Self.tagSize), box.bytePointer + count)
  }

  /// Decrypts `box` in place. If this is false, nothing in it may be used.
  package func open(_ box: UnsafeMutableRawBufferPointer, nonce: [UInt8]) -> Bool {
    let count = box.count - Self.tagSize
    return count >= 0 && transform(box.part(0..<count), nonce: nonce, tag: box.bytePointer + count)
  }

  private func transform(
    _ text: UnsafeMutableRawBufferPointer, nonce: [UInt8], tag: UnsafeMutablePointer<UInt8>?
  ) -> Bool {
    var (unused, count): (UInt8, Int32) = (0, 0)
    return nonce.count == 12
      && EVP_CipherInit_ex(context, nil, nil, nil, nonce, tag == nil ? 1 : 0) == 1
      && (tag == nil
        || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(Self.tagSize), tag) == 1)
      && EVP_CipherUpdate(context, text.bytePointer, &count, text.bytePointer, Int32(text.count))
        == 1
      && EVP_CipherFinal_ex(context, &unused, &count) == 1
  }
}

extension SecureBytes {
  /// HKDF-SHA-256 (RFC 5869), for 32 bytes.
  package func hkdf(salt: [UInt8], info: String) -> SecureBytes {
    let context = EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nil)
    defer { EVP_PKEY_CTX_free(context) }
    return SecureBytes(count: 32) { output in
      var length = output.count
      let isDone =
        EVP_PKEY_derive_init(context) == 1 && EVP_PKEY_CTX_set_hkdf_md(context, EVP_sha256()) == 1
        && withBytes { EVP_PKEY_CTX_set1_hkdf_key(context, $0.bytePointer, Int32(count)) } == 1
        && (salt.isEmpty || EVP_PKEY_CTX_set1_hkdf_salt(context, salt, Int32(salt.count)) == 1)
        && EVP_PKEY_CTX_add1_hkdf_info(context, Array(info.utf8), Int32(info.utf8.count)) == 1
        && EVP_PKEY_derive(context, output.bytePointer, &length) == 1
      precondition(isDone, "libcrypto failed")
    }
  }

  /// HMAC-SHA-256 under this 32-byte key.
  package func hmac(of message: [UInt8]) -> SecureBytes {
    precondition(count == 32)
    return SecureBytes(count: 32) { mac in
      _ = withBytes {
        crypto_auth_hmacsha256(mac.bytePointer, message, UInt64(message.count), $0.bytePointer)
      }
    }
  }

  /// scrypt (RFC 7914) with r = 8 and p = 1, for 32 bytes. It takes 2^`logN` KiB of memory.
  package func scrypt(salt: [UInt8], logN: Int) throws -> SecureBytes {
    try SecureBytes(count: 32) { key in
      guard 1024 << logN <= Host.availableMemory ?? .max,
        withBytes({
          crypto_pwhash_scryptsalsa208sha256_ll(
            $0.bytePointer, count, salt, salt.count, 1 << logN, 8, 1, key.bytePointer, key.count)
        }) == 0
      else {
        throw SystemError(
          code: ENOMEM, operation: "allocate", subject: "\((1024 << logN).asByteCount) for scrypt")
      }
    }
  }

  /// X25519 (RFC 7748) of this scalar and a point, by default the base. Nil for a point of low order.
  package func x25519(_ point: [UInt8] = [9] + [UInt8](repeating: 0, count: 31)) -> SecureBytes? {
    precondition(count == 32 && point.count == 32)
    var status: Int32 = -1
    let product = SecureBytes(count: 32) { product in
      status = withBytes {
        crypto_scalarmult_curve25519(product.bytePointer, $0.bytePointer, point)
      }
    }
    return status == 0 ? product : nil
  }
}

/// Standard base 64, of which only the one canonical spelling is read.
package enum Base64 {
  package static func encodeUnpadded(_ bytes: [UInt8]) -> String {
    var text = [CChar](repeating: 0, count: bytes.count * 4 / 3 + 4)
    sodium_bin2base64(
      &text, text.count, bytes, bytes.count, sodium_base64_VARIANT_ORIGINAL_NO_PADDING)
    return String(decoding: Host.bytes(ofCString: text), as: UTF8.self)
  }

  package static func decode(_ text: some Collection<UInt8>, padded: Bool = false) -> [UInt8]? {
    var (bytes, count) = ([UInt8](repeating: 0, count: text.count + 1), 0)
    let variant =
      padded ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_ORIGINAL_NO_PADDING
    let status = sodium_base642bin(
      &bytes, text.count, text.asCString, text.count, nil, &count, nil, variant)
    return status == 0 && text.allSatisfy { $0 < 0x80 } ? Array(bytes.prefix(count)) : nil
  }
}
