import CMedia
import Glibc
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
      text = Array((String(taking: g_mime_utils_header_decode_text(nil, raw.asCString)) ?? "").utf8)
    }
    while text.last ?? 0xFF <= 0x20 { text.removeLast() }
    return String(utf8: text.map { max($0, 0x20) })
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

/// The parts of a message, parsed by GMime. `MailHeaders` must have been read first.
final class MIMEMessage {
  struct Part {
    fileprivate let handle: Handle
    let type: String
    let name: String?
    let isAttachment: Bool
  }

  private let root: Handle?
  private(set) var parts: [Part] = []

  init(_ bytes: UnsafeRawBufferPointer) {
    let stream = g_mime_stream_mem_new_with_buffer(bytes.baseAddress, bytes.count)
    let parser = g_mime_parser_new_with_stream(stream)
    root = g_mime_parser_construct_part(parser, nil)
    g_object_unref(parser)
    g_object_unref(stream)
    collect(root)
  }

  deinit { root.map(g_object_unref) }

  /// The parts that have a file name, and then those without one that are not the message's text.
  var attachments: [Part] { files + parts.filter { $0.name == nil && $0.isAttachment } }
  var files: [Part] { parts.filter { $0.name != nil } }

  /// All parts of this type that are the message's own words.
  func body(_ type: String) -> String? {
    let texts = parts.filter { $0.type == type && !$0.isAttachment }.map(text)
    return texts.isEmpty ? nil : texts.joined(separator: "\n")
  }

  var text: String {
    let plain = body("text/plain") ?? ""
    return plain.allSatisfy(\.isWhitespace) ? body("text/html").map(HTMLText.text) ?? "" : plain
  }

  /// Without its transfer encoding.
  func content(of part: Part) -> [UInt8] {
    let stream = g_mime_stream_mem_new()
    defer { g_object_unref(stream) }
    if let inner = Self.message(in: part.handle) {
      _ = g_mime_object_write_to_stream(inner, nil, stream)
    } else if Self.isKind(part.handle, g_mime_part_get_type()),
      let content = g_mime_part_get_content(part.handle)
    {
      _ = g_mime_data_wrapper_write_to_stream(content, stream)
    }
    guard let array = g_mime_stream_mem_get_byte_array(stream)?.pointee else { return [] }
    return Array(UnsafeBufferPointer(start: array.data, count: Int(array.length)))
  }

  private func text(of part: Part) -> String {
    var claimed = g_mime_object_get_content_type_parameter(part.handle, "charset")
      .flatMap { String(borrowing: g_mime_charset_iconv_name($0)) }?.lowercased()
    // Mail programs send other encodings under these two names.
    if claimed == "us-ascii" { claimed = nil }
    if claimed == "iso-8859-1" { claimed = "windows-1252" }
    return Charset.text(of: content(of: part), claimed: claimed)
  }

  private func collect(_ handle: Handle?) {
    guard let handle else { return }
    if Self.isKind(handle, g_mime_multipart_get_type()) {
      for index in 0..<g_mime_multipart_get_count(handle) {
        collect(g_mime_multipart_get_part(handle, index))
      }
      return
    }
    let name = String(
      borrowing: g_mime_object_get_content_disposition_parameter(handle, "filename")
        ?? g_mime_object_get_content_type_parameter(handle, "name"))
    let type = String(
      taking: g_mime_content_type_get_mime_type(g_mime_object_get_content_type(handle)))
    let disposition = String(borrowing: g_mime_object_get_disposition(handle))?.lowercased()
    let isText = type?.lowercased().hasPrefix("text/") == true && disposition != "attachment"
    parts.append(
      Part(
        handle: handle, type: type?.lowercased() ?? "", name: name?.isEmpty == false ? name : nil,
        isAttachment: name?.isEmpty == false || !isText))
    if let inner = Self.message(in: handle) { collect(g_mime_message_get_mime_part(inner)) }
  }

  private static func message(in part: Handle) -> Handle? {
    isKind(part, g_mime_message_part_get_type()) ? g_mime_message_part_get_message(part) : nil
  }

  private static func isKind(_ handle: Handle, _ type: Int) -> Bool {
    g_type_check_instance_is_a(handle, type) != 0
  }
}
