import CMedia
import FoundationEssentials
import Platform

/// The headers of a message that mvault shows, unfolded and decoded.
struct MailHeaders {
  private static let wanted = [
    "from", "to", "cc", "subject", "date", "content-type", "content-disposition",
  ].map { (name: $0, prefix: Array(($0 + ":").utf8)) }
  private static let started = Result {
    try Library.gmime.load()
    g_mime_init()
  }

  private var values: [String: [UInt8]] = [:]

  /// A scan for seven names costs a fraction of GMime's objects for every header.
  init(of message: UnsafeRawBufferPointer) throws {
    try Self.started.get()
    var (start, current) = (0, String?.none)
    while start < message.count {
      let end = message.position(of: "\n", from: start) ?? message.count
      let line = message.part(start..<(end > start && message[end - 1] == 0x0D ? end - 1 : end))
      start = end + 1
      guard let first = line.first else { break }
      var value = line[...]
      if first > 0x20 {
        let match = Self.wanted.first { _, prefix in
          prefix[0] == first | 0x20 && line.count >= prefix.count
            && prefix.indices.allSatisfy { line[$0] | 0x20 == prefix[$0] }
        }
        current = match.flatMap { values[$0.name] == nil ? $0.name : nil }
        value = line.dropFirst(match?.prefix.count ?? 0)
      }
      guard let current, values[current]?.count ?? 0 < 1 << 16 else { continue }
      values[current, default: []] += [0x20] + value.drop { $0 <= 0x20 }.prefix(1 << 16)
    }
  }

  /// On one line.
  subscript(name: String) -> String {
    guard let raw = values[name]?.dropFirst() else { return "" }
    var text = Array(raw)
    if raw.contains(where: { $0 > 0x7F || $0 == UInt8(ascii: "?") }) {
      text = Array(
        (String(taking: g_mime_utils_header_decode_text(nil, Self.withoutBase64(text).asCString))
          ?? "").utf8)
    }
    while text.last ?? 0xFF <= 0x20 { text.removeLast() }
    return String(utf8: text.map { max($0, 0x20) })
  }

  /// Rewrites each "=?charset?B?...?=" word in the Q encoding. GMime 3.2 joins such words before it
  /// decodes them, and so loses all that follows the first one with padding.
  static func withoutBase64(_ value: [UInt8]) -> [UInt8] {
    let (mark, equals) = (UInt8(ascii: "?"), UInt8(ascii: "="))
    var fields = value.split(separator: mark, omittingEmptySubsequences: false)
    for index in fields.indices.dropFirst(2).dropLast(2)
    where fields[index].count == 1 && fields[index].allSatisfy({ $0 | 0x20 == UInt8(ascii: "b") })
      && fields[index - 2].last == equals && fields[index + 2].first == equals
    {
      guard let bytes = Data(base64Encoded: Data(fields[index + 1])) else { continue }
      fields[index] = [UInt8(ascii: "Q")]
      fields[index + 1] = bytes.flatMap { [equals] + [$0].hex.uppercased().utf8 }[...]
    }
    return Array(fields.joined(separator: [mark]))
  }

  /// Seconds since 1970.
  var date: Int? {
    guard let raw = values["date"], let date = g_mime_utils_header_decode_date(raw.asCString) else {
      return nil
    }
    defer { g_date_time_unref(date) }
    return Int(g_date_time_to_unix(date))
  }

  /// Whether the body is only text, so that it holds no attachment.
  var isPlain: Bool {
    let type = self["content-type"].lowercased()
    return values["content-disposition"] == nil
      && (type.isEmpty || type.hasPrefix("text/") && !type.utf8.contains("name".utf8))
  }
}
