import CCrypto
import Platform

/// The key of one block or run. There are millions, so they are plain values that live in the
/// buffers of their parents and not in locked memory.
package struct DataKey: Equatable, Sendable, BitwiseCopyable, CustomStringConvertible {
  package static let size = 32
  private var words = SIMD4<UInt64>()

  package init() {}

  package init?(bytes: UnsafeRawBufferPointer) {
    guard bytes.count == Self.size else { return nil }
    self = bytes.loadUnaligned(as: DataKey.self)
  }

  package static func random() -> DataKey {
    var key = DataKey()
    withUnsafeMutableBytes(of: &key, Random.fill)
    return key
  }

  package func withBytes<Value>(_ body: (UnsafeRawBufferPointer) throws -> Value) rethrows -> Value
  {
    try withUnsafeBytes(of: self, body)
  }

  package var description: String { "<secret>" }
}

/// AES-256-GCM for content and metadata blocks, and AES-256-CTR for filler. For one thread.
package final class BulkCipher {
  package static let tagSize = 16

  private let gcm = EVP_CIPHER_CTX_new()
  private let ctr = EVP_CIPHER_CTX_new()
  private var currentKey: DataKey?

  package init() {
    require(EVP_CipherInit_ex(gcm, EVP_aes_256_gcm(), nil, nil, nil, 1))
    require(EVP_CipherInit_ex(ctr, EVP_aes_256_ctr(), nil, nil, nil, 1))
  }

  deinit {
    EVP_CIPHER_CTX_free(gcm)
    EVP_CIPHER_CTX_free(ctr)
  }

  /// Encrypts. The buffers may be the same. A `nonce` must not repeat under one key.
  package func seal(
    _ plaintext: UnsafeRawBufferPointer, into ciphertext: UnsafeMutableRawBufferPointer,
    tag: UnsafeMutableRawBufferPointer, key: DataKey, nonce: Int
  ) {
    start(key: key, nonce: nonce, sealing: true)
    transform(plaintext, into: ciphertext, with: gcm)
    require(finish())
    require(EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_GET_TAG, Int32(tag.count), tag.baseAddress))
  }

  /// Decrypts. If the tag is wrong, zeroes `plaintext` and returns false.
  package func open(
    _ ciphertext: UnsafeRawBufferPointer, tag: UnsafeRawBufferPointer,
    into plaintext: UnsafeMutableRawBufferPointer, key: DataKey, nonce: Int
  ) -> Bool {
    precondition(tag.count == Self.tagSize)
    start(key: key, nonce: nonce, sealing: false)
    let tag = UnsafeMutableRawPointer(mutating: tag.baseAddress)
    require(EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_SET_TAG, Int32(Self.tagSize), tag))
    transform(ciphertext, into: plaintext, with: gcm)
    if finish() == 1 { return true }
    plaintext.initializeMemory(as: UInt8.self, repeating: 0)
    return false
  }

  /// Makes the buffer random, by encrypting whatever it holds under a key that nobody keeps.
  package func scramble(_ buffer: UnsafeMutableRawBufferPointer) {
    guard buffer.count > 256 else { return Random.fill(buffer) }
    let counter = [UInt8](repeating: 0, count: 16)
    DataKey.random().withBytes {
      require(EVP_CipherInit_ex(ctr, nil, nil, $0.bytePointer, counter, 1))
    }
    transform(buffer.readOnly, into: buffer, with: ctr)
  }

  /// The 96-bit nonce is the little-endian form of the number.
  private func start(key: DataKey, nonce: Int, sealing: Bool) {
    let isNewKey = key != currentKey
    currentKey = key
    withUnsafeBytes(of: (nonce.littleEndian, 0 as UInt32)) { nonce in
      key.withBytes { key in
        let key = isNewKey ? key.bytePointer : nil
        require(EVP_CipherInit_ex(gcm, nil, nil, key, nonce.bytePointer, sealing ? 1 : 0))
      }
    }
  }

  private func transform(
    _ input: UnsafeRawBufferPointer, into output: UnsafeMutableRawBufferPointer,
    with context: OpaquePointer?
  ) {
    precondition(input.count == output.count)
    var count: Int32 = 0
    require(
      EVP_CipherUpdate(context, output.bytePointer, &count, input.bytePointer, Int32(input.count)))
  }

  private func finish() -> Int32 {
    var (unused, count): (UInt8, Int32) = (0, 0)
    return EVP_CipherFinal_ex(gcm, &unused, &count)
  }

  /// No input makes these calls fail, and going on after a failure could write plaintext.
  private func require(_ status: Int32) { precondition(status == 1, "libcrypto failed") }
}
