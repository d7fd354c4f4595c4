import Platform

/// Sizes, dates and lengths of time, as people type them.
enum Quantity {
  /// "4096", "500M", "1.5 GiB". Every unit is a power of 1024.
  static func bytes(_ text: String) throws -> Int {
    var units = ["": 1, "b": 1]
    for (power, letter) in "kmgtp".enumerated() {
      for suffix in ["", "b", "ib"] { units["\(letter)\(suffix)"] = 1024 << (10 * power) }
    }
    return try parse(text, units: units, kind: "size", examples: "4096, 500M or 1.5G")
  }

  /// "90", "30s", "5 min", "1.5h".
  static func duration(_ text: String) throws -> Duration {
    var units = ["": 1]
    for (names, seconds) in [
      ("s sec secs second seconds", 1), ("m min mins minute minutes", 60),
      ("h hr hour hours", 3600),
    ] {
      for name in names.split(separator: " ") { units[String(name)] = seconds }
    }
    return .seconds(
      try parse(text, units: units, kind: "length of time", examples: "30s, 5m or 1h"))
  }

  /// "2026", "2026-03", "2026-03-14", "14 March 2026", "2026-03-14 18:30", "today".
  static func dates(_ text: String) throws -> ClosedRange<Int> {
    guard let span = Timestamp.span(named: text) else {
      throw CommandError(
        .usage, "'\(text.utf8.prefix(40).printable)' is not a date, or could be read in two ways",
        hint: "Put the year first, like 2026-03-14, or name the month, like '14 March 2026'.")
    }
    return span
  }

  private static func parse(_ text: String, units: [String: Int], kind: String, examples: String)
    throws -> Int
  {
    let compact = text.lowercased().filter { !$0.isWhitespace }
    let digits = compact.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
    if let unit = units[String(compact.dropFirst(digits.count))] {
      if unit == 1, let exact = Int(digits) { return exact }
      if let number = Double(digits), let value = Int(exactly: (number * Double(unit)).rounded(.up))
      {
        return value
      }
    }
    throw CommandError(
      .usage, "'\(text.utf8.prefix(40).printable)' is not a \(kind)",
      hint: "Write it like \(examples).")
  }
}

extension Duration {
  /// In the largest unit that keeps it whole, as `Quantity.duration` reads it.
  var shortText: String {
    let seconds = secondsRoundedUp
    let (unit, letter) =
      [(3600, "h"), (60, "m")].first { seconds > 0 && seconds % $0.0 == 0 } ?? (1, "s")
    return "\(seconds / unit)\(letter)"
  }
}
