import FoundationEssentials
import Platform

/// The output is the start of a text file, as UTF-8. The reply says whether that is all of it.
package struct ReadPlainText: WorkerRequest {
  let limit: Int
  let isHTML: Bool

  package init(limit: Int, isHTML: Bool = false) { (self.limit, self.isHTML) = (limit, isHTML) }

  package func perform(_ link: Link) throws -> Bool {
    var bytes = try link.bytes(0..<limit)
    // Half a character at the end would make all of it look like another encoding.
    if link.size > limit, let end = bytes.suffix(4).lastIndex(where: { !UTF8.isContinuation($0) }) {
      bytes.removeLast(bytes.count - end)
    }
    let text = Charset.text(of: bytes)
    try link.write(isHTML ? HTMLText.text(of: text) : text)
    return link.size <= limit
  }
}

/// The output is a JSON file, indented. Keys keep their order and numbers their digits.
package struct IndentJSON: WorkerRequest {
  private struct AnyValue: Decodable { init(from decoder: any Decoder) {} }

  package init() {}

  package func perform(_ link: Link) throws -> Done {
    let text = Array(Charset.text(of: try link.wholeContent(limit: MediaLimits.textSize)).utf8)
    guard (try? JSONDecoder().decode(AnyValue.self, from: Data(text))) != nil else {
      throw MediaError.wrongKind(needs: "valid JSON")
    }
    var (result, depth, isInString, isEscaped, hasOpened) = ([UInt8](), 0, false, false, false)
    func breakLine() { result += [0x0A] + repeatElement(0x20, count: 2 * min(depth, 40)) }
    for byte in text {
      let symbol = Unicode.Scalar(byte)
      if isInString {
        result.append(byte)
        (isInString, isEscaped) = (isEscaped || symbol != "\"", !isEscaped && symbol == "\\")
        continue
      }
      guard byte > 0x20 else { continue }
      let closes = symbol == "}" || symbol == "]"
      if closes { depth -= 1 }
      if closes != hasOpened { breakLine() }
      result.append(byte)
      (hasOpened, isInString) = (symbol == "{" || symbol == "[", symbol == "\"")
      if hasOpened { depth += 1 }
      if symbol == "," { breakLine() }
      if symbol == ":" { result.append(0x20) }
    }
    try link.write(result + [0x0A])
    return Done()
  }
}
