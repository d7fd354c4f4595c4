import CSodium

/// The kernel's random bytes. `BulkCipher.scramble` is faster for filler.
package enum Random {
  package static func fill(_ buffer: UnsafeMutableRawBufferPointer) {
    precondition(sodiumIsReady)
    randombytes_buf(buffer.bytePointer, buffer.count)
  }

  package static func bytes(_ count: Int) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    bytes.withUnsafeMutableBytes(fill)
    return bytes
  }
}
