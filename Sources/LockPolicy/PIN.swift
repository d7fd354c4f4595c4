import CUnistring
import CryptoLayer
import Platform

/// A PIN or passphrase, in locked memory and in the one form that every way of typing it has.
public struct PIN: Equatable, Sendable, CustomStringConvertible {
  public static let byteLimit = 1024

  /// UTF-8 in NFKC, with the decimal digits of every script as 0 to 9.
  package let text: SecureBytes

  /// Prefer `init(typed:)`: a `String` cannot be wiped.
  public init(_ text: String) throws { try self.init(typed: SecureBytes(copying: text.utf8)) }

  public init(typed: SecureBytes) throws {
    guard typed.count <= Self.byteLimit else { throw PINError.tooLong }
    guard typed.count > 0 else { throw PINError.empty }
    guard let text = typed.normalizedText else { throw PINError.notText }
    self.text = text
  }

  public var description: String { "<secret>" }

  /// Lends the PIN's characters, in locked memory.
  func withScalars<Value>(_ body: (UnsafeBufferPointer<UInt32>) -> Value) -> Value {
    let scalars = SecureBytes(capacity: text.count * 4) { output in
      var count = text.count
      let scalars = output.bindMemory(to: UInt32.self).baseAddress
      _ = text.withBytes { u8_to_u32($0.bytePointer, $0.count, scalars, &count) }
      return count * 4
    }
    return scalars.withBytes { body($0.assumingMemoryBound(to: UInt32.self)) }
  }
}

extension SecureBytes {
  /// The text in NFKC with ASCII digits, or nil if it is not UTF-8.
  var normalizedText: SecureBytes? {
    // Unicode's bound on the growth of UTF-8 under NFKC (UAX #15).
    let growth = 11
    guard withBytes({ u8_check($0.bytePointer, $0.count) == nil }) else { return nil }
    return SecureBytes(capacity: count * growth + 4) { output in
      var length = output.count
      _ = withBytes {
        u8_normalize(unistring_nfkc(), $0.bytePointer, $0.count, output.bytePointer, &length)
      }
      var (read, written) = (0, 0)
      while read < length {
        var scalar: ucs4_t = 0
        read += Int(u8_mbtouc(&scalar, output.bytePointer + read, length - read))
        let digit = uc_decimal_value(scalar)
        if digit >= 0 { scalar = UInt32(UInt8(ascii: "0")) + UInt32(digit) }
        written += Int(u8_uctomb(output.bytePointer + written, scalar, 4))
      }
      return written
    }
  }
}

public enum PINError: ExplainedError, Equatable {
  case empty, tooLong, notText, tooFewDigits, tooShortForPortable, trivial

  public var explanation: Explanation {
    switch self {
    case .empty:
      Explanation(.usage, "the PIN is empty", hint: "Type a PIN or passphrase.")
    case .tooLong:
      Explanation(
        .usage, "the PIN is longer than \(PIN.byteLimit) bytes", hint: "Use a shorter passphrase.")
    case .notText:
      Explanation(.usage, "the PIN is not UTF-8 text", hint: "Set your terminal to UTF-8.")
    case .tooFewDigits:
      Explanation(
        .usage, "the PIN is too short",
        hint: "Use \(PIN.minimumLength) or more digits, or a passphrase.")
    case .tooShortForPortable:
      Explanation(
        .usage, "anyone with a copy of a portable store, or of an exported secret, can guess at it",
        hint: "Use a passphrase of \(PIN.minimumPortableLength) characters or more.")
    case .trivial:
      Explanation(
        .usage, "that PIN is too weak: it is among the first that anyone would try",
        hint: "Choose one without a pattern, or pass --allow-weak-pin.")
    }
  }
}
