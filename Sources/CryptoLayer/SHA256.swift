import CCrypto

/// SHA-256 of a stream, for people to compare files by. For one thread.
package final class SHA256 {
  private let context = EVP_MD_CTX_new()

  package init() { precondition(EVP_DigestInit_ex(context, EVP_sha256(), nil) == 1) }

  deinit { EVP_MD_CTX_free(context) }

  package func add(_ bytes: UnsafeRawBufferPointer) {
    EVP_DigestUpdate(context, bytes.baseAddress, bytes.count)
  }

  package func finish() -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 32)
    EVP_DigestFinal_ex(context, &digest, nil)
    return digest
  }
}
