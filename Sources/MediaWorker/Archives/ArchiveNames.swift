import CUnistring
import Glibc

/// Turns an archive's names into text. Windows writes them in the code page of its language, and
/// does not say which, so the one in which all names together read most like words is taken.
struct ArchiveNames {
  /// A code page, and how usual a character is in names that were written in it, from 0 to 1.
  private typealias Candidate = (encoding: String, weight: @Sendable (Character, [UInt8]) -> Double)

  private static let arabic = "CP720"
  private static let candidates: [Candidate] = [
    (
      "CP932",
      { _, bytes in
        bytes.count == 2 && [0x81...0x83, 0x88...0x98].contains { $0.contains(bytes[0]) } ? 0.9 : 0
      }
    ),
    ("CP866", { letter, _ in weight(of: letter, common: "оеаинтсрвлкмдпу", among: "а"..."я") }),
    (arabic, { letter, _ in weight(of: letter, common: "اليمونرتبةدعسف", among: "ء"..."ي") }),
    (
      "GBK",
      { _, bytes in
        bytes.count == 2 && (0xB0...0xD7).contains(bytes[0]) && bytes[1] > 0xA0 ? 0.9 : 0
      }
    ),
  ]

  private let encoding: String

  init(_ names: [[UInt8]], encoding: String?) throws {
    if let encoding, encoding.uppercased() != Self.arabic, Charset(encoding) == nil {
      throw MediaError.badRequest(
        "there is no encoding '\(encoding)'", hint: "Name one such as CP437, CP866 or CP932.")
    }
    let foreign = names.lazy.filter { String(validating: $0, as: UTF8.self) == nil }
    self.encoding = encoding ?? Self.guess(Array(foreign.prefix(200)))
  }

  /// Composed, since macOS splits accents from their letters.
  func text(of name: [UInt8]) -> String {
    if name.allSatisfy({ $0 < 0x80 }) { return String(utf8: name) }
    let text = String(validating: name, as: UTF8.self) ?? Self.decode(name, from: encoding)
    var count = 0
    guard
      let composed = u8_normalize(unistring_nfc(), Array(text.utf8), text.utf8.count, nil, &count)
    else { return text }
    defer { free(composed) }
    return String(utf8: UnsafeBufferPointer(start: composed, count: count))
  }

  private static func guess(_ names: [[UInt8]]) -> String {
    // In the languages of the Latin alphabet, an accented letter stands among plain ones.
    let words = names.flatMap { $0.split { $0 < UInt8(ascii: "A") } }.filter {
      $0.max() ?? 0 > 0x7F
    }
    let (high, all) = (words.joined().count { $0 > 0x7F }, words.joined().count)
    let scores = candidates.map { ($0.encoding, score(of: names, in: $0)) }
    guard let best = scores.max(by: { $0.1 < $1.1 }), best.1 > 0.5, 5 * high > 2 * all else {
      return "CP850"
    }
    return best.0
  }

  private static func score(of names: [[UInt8]], in candidate: Candidate) -> Double {
    var weights: [Double] = []
    let isWide = ["CP932", "GBK"].contains(candidate.encoding)
    for var rest in names.map({ $0[...] }) {
      while let first = rest.first {
        let bytes = Array(rest.prefix(isWide && first > 0x7F ? 2 : 1))
        rest = rest.dropFirst(bytes.count)
        guard first > 0x7F else { continue }
        let letter = decode(bytes, from: candidate.encoding).first ?? "\u{FFFD}"
        weights.append(letter == "\u{FFFD}" ? -2 : candidate.weight(letter, bytes))
      }
    }
    return weights.reduce(0, +) / Double(max(1, weights.count))
  }

  private static func weight(of letter: Character, common: String, among all: ClosedRange<String>)
    -> Double
  {
    let small = letter.lowercased()
    return (common.contains(small) ? 1 : all.contains(small) ? 0.5 : 0)
      * (letter.isUppercase ? 0.8 : 1)
  }

  private static func decode(_ bytes: [UInt8], from encoding: String) -> String {
    guard encoding.uppercased() == arabic else {
      return Charset(encoding)?.decode(bytes) ?? String(utf8: bytes)
    }
    // glibc has no table for this page, whose letters are runs of Unicode's Arabic block.
    let runs: [(ClosedRange<UInt8>, UInt32)] = [
      (0...0x7F, 0), (0x98...0x9B, 0x621), (0x9D...0xAD, 0x625), (0xE0...0xE4, 0x636),
      (0xE5...0xE5, 0x641), (0xE7...0xEF, 0x642),
    ]
    return String(
      bytes.map { byte in
        let value = runs.first { $0.0.contains(byte) }.map { $1 + UInt32(byte - $0.lowerBound) }
        return Character(value.flatMap(Unicode.Scalar.init) ?? "\u{FFFD}")
      })
  }
}
