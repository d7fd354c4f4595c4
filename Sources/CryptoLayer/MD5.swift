import CCrypto

/// Only for finding files that other programs have named by it. It protects nothing.
package enum MD5 {
  package static func digest(of bytes: [UInt8]) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 16)
    EVP_Digest(bytes, bytes.count, &digest, nil, EVP_md5(), nil)
    return digest
  }
}
