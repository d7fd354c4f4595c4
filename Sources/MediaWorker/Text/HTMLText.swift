/// The words of an HTML page, for reading and searching mail that has no plain form.
enum HTMLText {
  private static let hidden: Set = ["script", "style", "title"]
  private static let blocks: Set = [
    "br", "p", "div", "tr", "li", "hr", "table", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6",
  ]
  private static let entities: [String: String] = {
    var known = [
      "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "nbsp": " ", "euro": "€",
      "copy": "©", "reg": "®", "pound": "£", "ndash": "–", "mdash": "—", "hellip": "…",
      "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "laquo": "«", "raquo": "»",
      "szlig": "ß", "zwnj": "", "shy": "", "bull": "•", "middot": "·", "deg": "°",
    ]
    let accents = [
      "grave": "\u{300}", "acute": "\u{301}", "circ": "\u{302}", "tilde": "\u{303}",
      "uml": "\u{308}", "ring": "\u{30A}", "cedil": "\u{327}",
    ]
    for letter in "aceinouyACEINOUY" {
      for (name, mark) in accents { known["\(letter)\(name)"] = "\(letter)\(mark)" }
    }
    return known
  }()

  static func text(of html: String) -> String {
    var (rest, result, hiddenBy) = (Array(html.utf8)[...], [UInt8](), String?.none)
    while let byte = rest.popFirst() {
      if byte == UInt8(ascii: "<"), rest.starts(with: "!--".utf8) {
        rest = rest[(rest.firstRange(of: "-->".utf8)?.upperBound ?? rest.endIndex)...]
      } else if byte == UInt8(ascii: "<"), rest.first ?? 0 > 0x20 {
        let tag = rest.prefix { $0 != UInt8(ascii: ">") }
        rest = rest.dropFirst(tag.count + 1)
        let closes = tag.first == UInt8(ascii: "/")
        let name = String(utf8: tag.dropFirst(closes ? 1 : 0).prefix { $0 > 0x2F }).lowercased()
        if hiddenBy == nil, !closes, hidden.contains(name) { hiddenBy = name }
        if closes, name == hiddenBy { hiddenBy = nil }
        if blocks.contains(name) {
          if result.last == 0x20 { result.removeLast() }
          if !result.suffix(2).allSatisfy({ $0 == 0x0A }) { result.append(0x0A) }
        }
        if name == "td", result.last ?? 0 > 0x20 { result.append(0x20) }
      } else if hiddenBy != nil {
        continue
      } else if byte == UInt8(ascii: "&"), let end = rest.prefix(10).firstIndex(of: 0x3B),
        let text = entity(String(utf8: rest[..<end]))
      {
        result += text.utf8
        rest = rest[(end + 1)...]
      } else if byte > 0x20 || result.last ?? 0 > 0x20 {
        result.append(max(byte, 0x20))
      }
    }
    return String(utf8: result).trimmed
  }

  private static func entity(_ name: String) -> String? {
    guard name.hasPrefix("#") else { return entities[name] }
    let isHex = name.lowercased().hasPrefix("#x")
    return UInt32(name.dropFirst(isHex ? 2 : 1), radix: isHex ? 16 : 10)
      .flatMap(Unicode.Scalar.init).map(String.init)
  }
}
