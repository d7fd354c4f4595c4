import CMedia
import Glibc

/// An encoding of text, which the C library turns into UTF-8.
final class Charset {
  private let handle: Handle?

  init?(_ name: String) {
    handle = iconv_open("UTF-8", name)
    guard Int(bitPattern: handle) != -1 else { return nil }
  }

  deinit { if Int(bitPattern: handle) != -1 { _ = iconv_close(handle) } }

  /// Text whose encoding nobody stated, or stated as `claimed`. Lines end in LF.
  static func text(of bytes: [UInt8], claimed: String? = nil) -> String {
    let text =
      claimed.flatMap(Charset.init)?.decode(bytes) ?? unicode(bytes)
      ?? Charset(detect(bytes) ?? "WINDOWS-1252")?.decode(bytes) ?? String(utf8: bytes)
    var result = Array(text.utf8.dropFirst(text.unicodeScalars.first == "\u{FEFF}" ? 3 : 0))
    guard result.withUnsafeBytes({ $0.position(of: "\r") }) != nil else {
      return String(utf8: result)
    }
    var (count, previous): (Int, UInt8) = (0, 0)
    for index in result.indices {
      let byte = result[index]
      defer { previous = byte }
      if byte == 0x0A, previous == 0x0D { continue }
      result[count] = byte == 0x0D ? 0x0A : byte
      count += 1
    }
    return String(utf8: result[..<count])
  }

  /// What is not valid becomes U+FFFD.
  func decode(_ bytes: [UInt8]) -> String {
    var result: [UInt8] = []
    bytes.withUnsafeBytes { input in
      withUnsafeTemporaryAllocation(byteCount: 1 << 16, alignment: 1) { buffer in
        var (source, left) = (input.baseAddress, input.count)
        while left > 0 {
          var (target, room) = (buffer.baseAddress, buffer.count)
          let isStuck = iconv(handle, &source, &left, &target, &room) == -1 && errno != E2BIG
          // A converter may hold a letter back, in case a combining mark follows.
          if left == 0 { _ = iconv(handle, nil, nil, &target, &room) }
          result += buffer.prefix(buffer.count - room)
          guard isStuck else { continue }
          result += "\u{FFFD}".utf8
          (source, left) = (source?.advanced(by: 1), left - 1)
        }
      }
    }
    return String(utf8: result)
  }

  private static func unicode(_ bytes: [UInt8]) -> String? {
    if bytes.starts(with: [0xFF, 0xFE, 0, 0]) { return Charset("UTF-32")?.decode(bytes) }
    if bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF]) {
      return Charset("UTF-16")?.decode(bytes)
    }
    return String(validating: bytes, as: UTF8.self)
  }

  private static func detect(_ bytes: [UInt8]) -> String? {
    guard (try? Library.uchardet.load()) != nil else { return nil }
    let detector = uchardet_new()
    defer { uchardet_delete(detector) }
    _ = uchardet_handle_data(detector, bytes, min(bytes.count, 1 << 18))
    uchardet_data_end(detector)
    let name = String(borrowing: uchardet_get_charset(detector)) ?? ""
    return ["", "ASCII", "ISO-8859-1"].contains(name) ? nil : name
  }
}
