import CryptoLayer
import Platform

/// 160 random bits that open a vault without its PIN or the device secret.
///
/// People see them with a 40-bit checksum, as 8 groups of 5 characters in Crockford's base 32.
public struct RecoveryKey: Equatable, Sendable, CustomStringConvertible {
  private static let secretSize = 20
  private static let codedSize = 25
  private static let characterCount = 40
  private static let groupLength = 5
  private static let alphabet = Array("0123456789ABCDEFGHJKMNPQRSTVWXYZ".utf8)

  package let secret: SecureBytes

  package static func random() -> RecoveryKey {
    RecoveryKey(secret: SecureBytes(randomCount: secretSize))
  }

  private init(secret: SecureBytes) { self.secret = secret }

  public init(_ text: String) throws { try self.init(typed: SecureBytes(copying: text.utf8)) }

  /// Takes any case, spacing and punctuation, O for 0, and I or L for 1.
  public init(typed: SecureBytes) throws {
    guard typed.count <= PIN.byteLimit, let text = typed.normalizedText else {
      throw RecoveryKeyError.mistyped
    }
    var count = 0
    let coded = try SecureBytes(count: Self.codedSize) { coded in
      try text.withBytes { text in
        for character in text {
          guard let value = try Self.value(of: character) else { continue }
          for bit in 0..<5 where count < Self.characterCount && value >> (4 - bit) & 1 == 1 {
            coded[(count * 5 + bit) / 8] |= 0x80 >> ((count * 5 + bit) % 8)
          }
          count += 1
        }
      }
    }
    guard count == Self.characterCount else { throw RecoveryKeyError.wrongLength(count) }
    secret = coded[0..<Self.secretSize]
    guard self.coded == coded else { throw RecoveryKeyError.mistyped }
  }

  /// The key as people write it down.
  public var text: SecureBytes {
    let length = Self.characterCount + Self.characterCount / Self.groupLength - 1
    return SecureBytes(count: length) { text in
      text.initializeMemory(as: UInt8.self, repeating: UInt8(ascii: "-"))
      coded.withBytes { coded in
        for index in 0..<Self.characterCount {
          let value = Range(start: index * 5, count: 5).reduce(0) { value, bit in
            value << 1 | Int(coded[bit / 8] >> (7 - bit % 8) & 1)
          }
          text[index + index / Self.groupLength] = Self.alphabet[value]
        }
      }
    }
  }

  /// `text` in ordinary memory, for showing it once.
  public func reveal() -> String { String(decoding: text.exposed, as: UTF8.self) }

  public var description: String { "<secret>" }

  private var coded: SecureBytes {
    FieldWriter.record(size: Self.codedSize) {
      $0.put(secret)
      $0.put(secret.withBytes(Hash.checksum).prefix(Self.codedSize - Self.secretSize))
    }
  }

  /// Nil for a separator.
  private static func value(of character: UInt8) throws -> Int? {
    let isLowercase = (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(character)
    switch isLowercase ? character - 0x20 : character {
    case UInt8(ascii: "O"): return 0
    case UInt8(ascii: "I"), UInt8(ascii: "L"): return 1
    case UInt8(ascii: "U"): throw RecoveryKeyError.mistyped
    case let upper: return alphabet.firstIndex(of: upper)
    }
  }
}

public enum RecoveryKeyError: ExplainedError, Equatable {
  case wrongLength(Int)
  case mistyped
  case notABlob
  case blobKeyDiffers

  public var explanation: Explanation {
    switch self {
    case .wrongLength(let count):
      Explanation(
        .wrongSecret, "the recovery key has a typing slip: it has \(count) characters, not 40",
        hint: "Check that all 8 groups of 5 are there.")
    case .mistyped:
      Explanation(
        .wrongSecret, "the recovery key has a typing slip: its checksum does not match",
        hint: "Compare it with what you wrote down, one group at a time.")
    case .notABlob:
      Explanation(
        .failed, "that file is not a recovery blob, or it is damaged",
        hint: "Name a file that 'mvault recovery export' wrote.")
    case .blobKeyDiffers:
      Explanation(
        .wrongSecret, "wrong recovery key for this blob",
        hint: "Use the key that the vault had when the blob was written.")
    }
  }
}
