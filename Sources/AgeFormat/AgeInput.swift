import CryptoLayer
import Platform

/// Fills a buffer, unless the stream ends, and returns how many bytes it gave.
public typealias ByteSource = (UnsafeMutableRawBufferPointer) throws -> Int

/// A stream that can be read by lines and by bytes.
final class AgeInput {
  private static let armorStart = Array("-----BEGIN AGE ENCRYPTED FILE-----".utf8)
  private static let armorEnd = Array("-----END AGE ENCRYPTED FILE-----".utf8)

  /// The next part of the stream. Empty at its end.
  private let next: () throws -> [UInt8]
  private var ahead: ArraySlice<UInt8> = []

  private init(next: @escaping () throws -> [UInt8]) { self.next = next }

  /// The bytes of an age file, also if it is in the text form of `age --armor`.
  static func decoding(_ source: @escaping ByteSource) throws -> AgeInput {
    let size = 4 * AgePayload.sealedChunkSize
    let input = AgeInput {
      try [UInt8](unsafeUninitializedCapacity: size) {
        $1 = try source(UnsafeMutableRawBufferPointer($0).part(0..<size))
      }
    }
    guard try !input.isAtEnd(), input.ahead.drop(while: { $0 <= 0x20 }).starts(with: armorStart)
    else { return input }
    input.ahead = input.ahead.drop { $0 <= 0x20 }.dropFirst(armorStart.count)
    var hasEnded = false
    return AgeInput {
      var text: [UInt8] = []
      while !hasEnded, text.count < size || text.count % 4 != 0 {
        let line = try input.line(limit: 1024)
        guard !line.isEmpty, text.count < 2 * size else { throw AgeError.payloadDamaged }
        hasEnded = line.starts(with: armorEnd)
        if !hasEnded { text += line.filter { $0 > 0x20 } }
      }
      guard let bytes = Base64.decode(text, padded: true) else { throw AgeError.payloadDamaged }
      return bytes
    }
  }

  func isAtEnd() throws -> Bool {
    if ahead.isEmpty { ahead = try next()[...] }
    return ahead.isEmpty
  }

  /// Up to and with the next line feed, but no more than `limit` bytes.
  func line(limit: Int) throws -> [UInt8] {
    var line: [UInt8] = []
    while line.count < limit, line.last != UInt8(ascii: "\n"), try !isAtEnd() {
      let part = ahead.prefix(limit - line.count)
      let end = part.firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? part.endIndex
      line += ahead[..<end]
      ahead = ahead[end...]
    }
    return line
  }

  func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    var count = 0
    while count < buffer.count, try !isAtEnd() {
      let part = ahead.prefix(buffer.count - count)
      part.withUnsafeBytes(buffer.part(Range(start: count, count: part.count)).copyMemory)
      (count, ahead) = (count + part.count, ahead[part.endIndex...])
    }
    return count
  }
}
