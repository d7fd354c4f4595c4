import CUnistring
import Glibc
import Platform

/// Text as search compares it, in UTF-8: without case, accents or vowel marks, and with the
/// digits of every script as 0 to 9.
package struct SearchText: Equatable {
  /// Accents, Hebrew and Arabic vowel marks, the Arabic stretching stroke, and invisible joiners.
  private static let ignored: [ClosedRange<UInt32>] = [
    0xAD...0xAD, 0x300...0x36F, 0x591...0x5BD, 0x5BF...0x5C2, 0x610...0x61A, 0x640...0x640,
    0x64B...0x65F, 0x670...0x670, 0x6D6...0x6ED, 0x1AB0...0x1AFF, 0x1DC0...0x1DFF,
    0x200B...0x200F, 0xFE00...0xFE0F, 0xFEFF...0xFEFF,
  ]
  /// Letters that Unicode does not decompose, and that people type for each other.
  private static let variants: [Unicode.Scalar: Unicode.Scalar] = [
    "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "’": "'", "\u{671}": "\u{627}",
    "\u{649}": "\u{64A}", "\u{6CC}": "\u{64A}", "\u{6A9}": "\u{643}", "\u{629}": "\u{647}",
  ]

  package let bytes: [UInt8]

  init(folded bytes: [UInt8]) { self.bytes = bytes }

  package init(_ text: [UInt8]) {
    guard text.contains(where: { $0 >= 0x80 }) else {
      bytes = text.map { (0x41...0x5A).contains($0) ? $0 + 0x20 : $0 }
      return
    }
    var folded: [UInt8] = []
    for scalar in Self.caseFolded(String(decoding: text, as: UTF8.self), form: unistring_nfkd())
      .unicodeScalars
    {
      if scalar.isASCII {
        folded.append(UInt8(scalar.value))
      } else if case let digit = uc_decimal_value(scalar.value), digit >= 0 {
        folded.append(UInt8(ascii: "0") + UInt8(digit))
      } else if !Self.ignored.contains(where: { $0.contains(scalar.value) }) {
        folded += (Self.variants[scalar] ?? scalar).utf8
      }
    }
    bytes = folded
  }

  /// The same for every way of typing one word in any case. Accents still count.
  static func caseless(_ text: String) -> String { caseFolded(text, form: unistring_nfkc()) }

  /// The parts between spaces and slashes. Slashes alone are a part too.
  var words: [SearchText] {
    bytes.split { $0 <= 0x20 }.flatMap { word in
      let parts = word.split(separator: UInt8(ascii: "/"))
      return parts.isEmpty ? [word] : parts
    }.map { SearchText(folded: Array($0)) }
  }

  func contains(_ word: SearchText) -> Bool {
    bytes.holds(word.bytes)
  }

  /// Bytes whose order is the one people expect: "page 2" before "page 10".
  package var naturalSortKey: [UInt8] {
    func isDigit(_ byte: UInt8) -> Bool { (0x30...0x39).contains(byte) }
    var (key, rest): ([UInt8], ArraySlice<UInt8>) = ([], bytes[...])
    key.reserveCapacity(bytes.count + 8)
    while let first = rest.first {
      guard isDigit(first) else {
        key.append(first == UInt8(ascii: "/") ? 1 : first)
        rest.removeFirst()
        continue
      }
      let digits = rest.prefix(while: isDigit)
      let number = digits.drop { $0 == UInt8(ascii: "0") }
      key.append(UInt8(ascii: "0"))
      key.append(UInt8(clamping: number.count))
      key += number
      rest = rest[digits.endIndex...]
    }
    return key
  }

  private static func caseFolded(_ text: String, form: uninorm_t) -> String {
    var (text, count) = (text, 0)
    let folded = text.withUTF8 { u8_casefold($0.baseAddress, $0.count, nil, form, nil, &count) }
    defer { free(folded) }
    return String(decoding: UnsafeBufferPointer(start: folded, count: count), as: UTF8.self)
  }
}
