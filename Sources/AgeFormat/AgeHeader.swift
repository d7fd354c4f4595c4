import CryptoLayer
import Platform

/// The file key, wrapped for one recipient.
struct Stanza {
  static let (scrypt, x25519) = ("scrypt", "X25519")
  static let scryptLabel = Array("age-encryption.org/v1/scrypt".utf8)
  static let x25519Label = "age-encryption.org/v1/X25519"
  static let fileKeySize = 16
  private static let nonce = [UInt8](repeating: 0, count: 12)

  /// The type, then its arguments.
  let words: [String]
  var body: [UInt8] = []

  init(words: [String]) { self.words = words }

  init(words: [String], sealing fileKey: SecureBytes, under key: SecureBytes) {
    self.words = words
    body =
      SecureBytes(count: fileKey.count + ChaChaPoly.tagSize) { box in
        fileKey.withBytes(box.copyMemory)
        ChaChaPoly(key: key).seal(box, nonce: Self.nonce)
      }.exposed
  }

  func open(with key: SecureBytes) throws -> SecureBytes? {
    guard body.count == Self.fileKeySize + ChaChaPoly.tagSize else {
      throw AgeError.headerMalformed
    }
    let fileKey = SecureBytes(capacity: body.count) { box in
      box.copyBytes(from: body)
      return ChaChaPoly(key: key).open(box, nonce: Self.nonce) ? Self.fileKeySize : 0
    }
    return fileKey.count > 0 ? fileKey : nil
  }
}

/// The text at the start of an age file (https://c2sp.org/age).
struct AgeHeader {
  private static let version = "age-encryption.org/v1"
  private static let bodyWidth = 64
  private static let sizeLimit = 1 << 20

  let stanzas: [Stanza]
  /// All that the MAC covers.
  private var signed: [UInt8] = []
  private let mac: [UInt8]

  /// Stanzas of 32 bytes, which fit on one line.
  static func encode(_ stanzas: [Stanza], fileKey: SecureBytes) -> [UInt8] {
    let lines = stanzas.map {
      "-> \($0.words.joined(separator: " "))\n\(Base64.encodeUnpadded($0.body))\n"
    }
    let signed = Array("\(version)\n\(lines.joined())---".utf8)
    return signed + " \(Base64.encodeUnpadded(mac(of: signed, fileKey: fileKey).exposed))\n".utf8
  }

  init(readingFrom input: AgeInput) throws {
    var signed: [UInt8] = []
    func nextLine() throws -> ArraySlice<UInt8> {
      let line = try input.line(limit: Self.sizeLimit - signed.count)
      guard line.last == UInt8(ascii: "\n") else {
        throw signed.isEmpty ? AgeError.notAge : .headerMalformed
      }
      signed += line
      return line.dropLast()
    }
    guard try nextLine().elementsEqual(Self.version.utf8) else { throw AgeError.notAge }
    var stanzas: [Stanza] = []
    var line = try nextLine()
    while line.starts(with: "-> ".utf8) {
      let words = line.dropFirst(3).split(
        separator: UInt8(ascii: " "), omittingEmptySubsequences: false)
      guard words.allSatisfy({ !$0.isEmpty && $0.allSatisfy { (0x21...0x7E).contains($0) } }) else {
        throw AgeError.headerMalformed
      }
      var stanza = Stanza(words: words.map { String(decoding: $0, as: UTF8.self) })
      repeat {
        line = try nextLine()
        guard line.count <= Self.bodyWidth, let bytes = Base64.decode(line) else {
          throw AgeError.headerMalformed
        }
        stanza.body += bytes
      } while line.count == Self.bodyWidth
      stanzas.append(stanza)
      line = try nextLine()
    }
    guard !stanzas.isEmpty, line.starts(with: "--- ".utf8),
      let mac = Base64.decode(line.dropFirst(4)), mac.count == 32
    else { throw AgeError.headerMalformed }
    (self.stanzas, self.signed, self.mac) = (stanzas, signed.dropLast(line.count - 2), mac)
  }

  func fileKey(from key: AgeKey) throws -> SecureBytes {
    let fileKey = try key.unwrap(stanzas)
    guard mac.withUnsafeBytes(Self.mac(of: signed, fileKey: fileKey).matches) else {
      throw AgeError.headerForged
    }
    return fileKey
  }

  private static func mac(of signed: [UInt8], fileKey: SecureBytes) -> SecureBytes {
    fileKey.hkdf(salt: [], info: "header").hmac(of: signed)
  }
}

/// The payload: chunks of 64 KiB, each sealed under its number and whether it is the last.
enum AgePayload {
  static let nonceSize = 16
  static let chunkSize = 65536
  static let sealedChunkSize = chunkSize + ChaChaPoly.tagSize

  static func key(from fileKey: SecureBytes, nonce: [UInt8]) -> SecureBytes {
    fileKey.hkdf(salt: nonce, info: "payload")
  }

  static func nonce(ofChunk number: Int, isLast: Bool) -> [UInt8] {
    [0, 0, 0] + withUnsafeBytes(of: number.bigEndian, Array.init) + [isLast ? 1 : 0]
  }
}
