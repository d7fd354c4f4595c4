extension Collection<UInt8> {
  /// The bytes as text that a terminal only displays: controls and invalid UTF-8 are escaped.
  public var printable: String {
    var text = ""
    var input = makeIterator()
    var parser = Unicode.UTF8.ForwardParser()
    var position = startIndex
    while true {
      switch parser.parseScalar(from: &input) {
      case .valid(let encoded):
        text += Unicode.UTF8.decode(encoded).printable
        formIndex(&position, offsetBy: encoded.count)
      case .error(let length):
        for byte in self[position...].prefix(length) { text += "\\x" + [byte].hex }
        formIndex(&position, offsetBy: length)
      case .emptyInput:
        return text
      }
    }
  }

  package var asCString: [CChar] { map(CChar.init(bitPattern:)) + [0] }

  package var hex: String {
    map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined()
  }
}

extension Unicode.Scalar {
  fileprivate var printable: String {
    switch value {
    case 0x5C: "\\\\"
    case 0x0A: "\\n"
    case 0x09: "\\t"
    case 0..<0x20, 0x7F: "\\x" + [UInt8(value)].hex
    // C1 controls, line separators, and the overrides that reorder the text around a name.
    case 0x80...0x9F, 0x2028...0x202E, 0x2066...0x2069: "\\u{\(String(value, radix: 16))}"
    default: String(self)
    }
  }
}

extension Int {
  /// A byte count for people: "512 B", "1.5 GiB".
  public var asByteCount: String {
    let units = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]
    guard self >= 1024 else { return "\(self) B" }
    let power = (Int.bitWidth - 1 - leadingZeroBitCount) / 10
    let tenths = Int((Double(self) / Double(1 << (10 * power)) * 10).rounded())
    return "\(tenths / 10).\(tenths % 10) \(units[power - 1])"
  }

  /// "1 item", "2 items".
  package func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }

  package func dividedRoundingUp(by divisor: Int) -> Int { (self + divisor - 1) / divisor }

  package func roundedUp(toMultipleOf step: Int) -> Int { dividedRoundingUp(by: step) * step }
}

extension [UInt8] {
  package var text: String { String(decoding: self, as: UTF8.self) }
}
