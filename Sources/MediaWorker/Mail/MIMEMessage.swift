import CMedia
import Platform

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
    let name =
      Self.parameter("filename", in: "Content-Disposition", of: handle)
      ?? Self.parameter("name", in: "Content-Type", of: handle)
    let type = String(
      taking: g_mime_content_type_get_mime_type(g_mime_object_get_content_type(handle)))
    let disposition = String(borrowing: g_mime_object_get_disposition(handle))?.lowercased()
    let isText = type?.lowercased().hasPrefix("text/") == true && disposition != "attachment"
    parts.append(
      Part(
        handle: handle, type: type?.lowercased() ?? "", name: name?.isEmpty == false ? name : nil,
        isAttachment: name?.isEmpty == false || !isText))
    guard let inner = Self.message(in: handle) else { return }
    let count = parts.count
    collect(g_mime_message_get_mime_part(inner))
    // A message that is attached as a file keeps its own attachments, and only lends its words.
    if name != nil { parts[count...].removeAll(where: \.isAttachment) }
  }

  private static func parameter(_ name: String, in header: String, of part: Handle) -> String? {
    guard let found = g_mime_header_list_get_header(g_mime_object_get_header_list(part), header),
      let raw = g_mime_header_get_raw_value(found).map(Host.bytes(ofCString:)), raw.holds("=".utf8)
    else { return nil }
    let line = MailHeaders.withoutBase64(raw.filter { $0 != 0x0A && $0 != 0x0D })
    let parsed = g_mime_content_disposition_parse(nil, line.asCString)
    defer { g_object_unref(parsed) }
    return String(borrowing: g_mime_content_disposition_get_parameter(parsed, name))
  }

  private static func message(in part: Handle) -> Handle? {
    isKind(part, g_mime_message_part_get_type()) ? g_mime_message_part_get_message(part) : nil
  }

  private static func isKind(_ handle: Handle, _ type: Int) -> Bool {
    g_type_check_instance_is_a(handle, type) != 0
  }
}
