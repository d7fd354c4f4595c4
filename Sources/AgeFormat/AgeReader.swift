import CryptoLayer
import Platform

/// Decrypts an age file as a stream. Nothing comes out that is not authentic.
public final class AgeReader {
  private let input: AgeInput
  private let header: AgeHeader
  private let chunk: PageBuffer
  private var cipher: ChaChaPoly?
  private var number = 0
  private var hasEnded = false

  /// Reads the header.
  public init(_ source: @escaping ByteSource) throws {
    input = try AgeInput.decoding(source)
    header = try AgeHeader(readingFrom: input)
    chunk = try PageBuffer(count: AgePayload.sealedChunkSize)
  }

  public var needsPassphrase: Bool { header.stanzas.contains { $0.words[0] == Stanza.scrypt } }

  public func open(with key: AgeKey) throws {
    let fileKey = try header.fileKey(from: key)
    var nonce = [UInt8](repeating: 0, count: AgePayload.nonceSize)
    guard try nonce.withUnsafeMutableBytes(input.read) == nonce.count else {
      throw AgeError.headerMalformed
    }
    cipher = ChaChaPoly(key: AgePayload.key(from: fileKey, nonce: nonce))
  }

  /// The next plaintext, valid until the next call. Empty only at the true end of the file.
  package func next() throws -> UnsafeRawBufferPointer {
    guard !hasEnded else { return chunk[0..<0].readOnly }
    // Taken out until this chunk has passed, so that a failed stream stays failed.
    guard let cipher = cipher.take() else { throw AgeError.payloadDamaged }
    let box = chunk[0..<(try input.read(into: chunk.bytes))]
    let isLast = try input.isAtEnd()
    guard box.count > ChaChaPoly.tagSize || number == 0,
      cipher.open(box, nonce: AgePayload.nonce(ofChunk: number, isLast: isLast))
    else { throw AgeError.payloadDamaged }
    (self.cipher, number, hasEnded) = (cipher, number + 1, isLast)
    return box.part(0..<box.count - ChaChaPoly.tagSize).readOnly
  }
}
