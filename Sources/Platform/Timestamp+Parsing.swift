import CLinux
import Glibc

extension Timestamp {
  /// The seconds of the year, month, day or minute that `text` names in this machine's time
  /// zone. Nil unless it can be read in only one way: 03/04/2026 cannot.
  package static func span(named text: String) -> ClosedRange<Int>? {
    var text = text.lowercased().split { $0.isWhitespace || $0 == "," }.joined(separator: " ")
    if let days = ["today": 0, "yesterday": 1][text] {
      text = String(Timestamp(seconds: now.seconds - days * 86400).local.prefix(10))
    }
    guard text.split(whereSeparator: { !$0.isNumber }).contains(where: { $0.count == 4 }) else {
      return nil
    }
    if text.first?.isNumber == true { text = String(text.map { "/.".contains($0) ? "-" : $0 }) }
    let isUTC = text.hasSuffix("z")
    let formats: [(String, WritableKeyPath<tm, Int32>)] = [
      ("%Y", \.tm_year), ("%Y-%m", \.tm_mon), ("%b %Y", \.tm_mon), ("%Y-%m-%d", \.tm_mday),
      ("%d %b %Y", \.tm_mday), ("%b %d %Y", \.tm_mday), ("%Y-%m-%d %H:%M", \.tm_min),
      ("%Y-%m-%dt%H:%M", \.tm_min), ("%Y-%m-%d %H:%M:%S", \.tm_sec),
      ("%Y-%m-%dt%H:%M:%S", \.tm_sec),
    ]
    for (format, unit) in formats {
      var start = tm()
      (start.tm_mday, start.tm_isdst) = (1, -1)
      let fits = String(text.dropLast(isUTC ? 1 : 0)).withCString {
        strptime($0, format, &start)?.pointee == 0
      }
      guard fits, start.tm_year >= -900 else { continue }
      var end = start
      let day = start.tm_mday
      end[keyPath: unit] += 1
      let (first, next) = isUTC ? (timegm(&start), timegm(&end)) : (mktime(&start), mktime(&end))
      // 30 February comes back as a day in March.
      return day == start.tm_mday ? first...max(first, next - 1) : nil
    }
    return nil
  }

  /// As "January 2027", in this machine's time zone.
  package var month: String { formatted("%B %Y", using: localtime_r) }
}
