import CMedia
import Glibc
import Platform

/// A PDF as its objects, in libqpdf, which changes them without drawing anything again.
final class PDFFile {
  /// An object of a file. A stream's keys are those of its dictionary.
  struct Object {
    let file: PDFFile
    fileprivate let number: UInt32

    /// As PDF writes it: "/DeviceRGB", "[ 0 0 612 792 ]", "null".
    var text: String { String(borrowing: qpdf_oh_unparse_resolved(file.handle, number)) ?? "null" }
    var numbers: [Double] { text.split(separator: " ").compactMap { Double(String($0)) } }
    var id: Int { Int(qpdf_oh_get_object_id(file.handle, number)) }
    var isNull: Bool { text == "null" }
    var isStream: Bool { qpdf_oh_is_stream(file.handle, number) != 0 }

    var values: [Object] {
      guard let dictionary else { return [] }
      qpdf_oh_begin_dict_key_iter(file.handle, dictionary)
      var keys: [String] = []
      while qpdf_oh_dict_more_keys(file.handle) != 0 {
        keys.append(String(borrowing: qpdf_oh_dict_next_key(file.handle)) ?? "")
      }
      return keys.map { self[$0] }
    }

    subscript(key: String) -> Object {
      get {
        dictionary.map { Object(file: file, number: qpdf_oh_get_key(file.handle, $0, key)) }
          ?? file.parse("null")
      }
      nonmutating set {
        if let dictionary { qpdf_oh_replace_key(file.handle, dictionary, key, newValue.number) }
      }
    }

    func append(_ item: Object) { qpdf_oh_append_item(file.handle, number, item.number) }

    /// A stream's bytes: as they are stored, or without every filter that loses nothing.
    func data(decoded: Bool) -> [UInt8]? {
      var isDecoded: Int32 = 0
      let bytes = file.take {
        qpdf_oh_get_stream_data(file.handle, number, decoded ? 2 : 0, &isDecoded, $0, $1)
      }
      return decoded && isDecoded == 0 ? nil : bytes
    }

    func replaceData(_ bytes: [UInt8], filter: String = "null", parameters: String = "null") {
      qpdf_oh_replace_stream_data(
        file.handle, number, bytes, bytes.count, file.parse(filter).number,
        file.parse(parameters).number)
    }

    /// What a page draws.
    var pageContent: [UInt8] {
      file.take { qpdf_oh_get_page_content_data(file.handle, number, $0, $1) } ?? []
    }

    private var dictionary: UInt32? {
      if isStream { return qpdf_oh_get_dict(file.handle, number) }
      return qpdf_oh_is_dictionary(file.handle, number) != 0 ? number : nil
    }
  }

  private var handle: Handle?
  private var content: PageBuffer?
  /// libqpdf reads a borrowed page's streams only when it writes.
  private var lenders: [PDFFile] = []

  /// An empty file, or the one in `source`.
  init(_ source: File? = nil, password: String? = nil) throws {
    try Library.qpdf.load()
    handle = qpdf_init()
    qpdf_silence_errors(handle)
    guard let source else {
      try check(qpdf_empty_pdf(handle))
      return
    }
    let content = try PageBuffer(count: source.status().size)
    self.content = content
    let count = try source.read(into: content.bytes, at: 0)
    let start = content.bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
    do {
      try check(qpdf_read_memory(handle, "the PDF", start, UInt64(count), password ?? ""))
    } catch MediaError.wrongPassword where password == nil {
      throw MediaError.needsPassword
    }
    try check(qpdf_push_inherited_attributes_to_page(handle))
  }

  deinit { if handle != nil { qpdf_cleanup(&handle) } }

  var pageCount: Int { max(0, Int(qpdf_get_num_pages(handle))) }
  var root: Object { Object(file: self, number: qpdf_get_root(handle)) }

  func page(_ index: Int) -> Object { Object(file: self, number: qpdf_get_page_n(handle, index)) }
  func parse(_ text: String) -> Object { Object(file: self, number: qpdf_oh_parse(handle, text)) }

  func newStream(_ bytes: [UInt8], filter: String = "null", parameters: String = "null") -> Object {
    let stream = Object(file: self, number: qpdf_oh_new_stream(handle))
    stream.replaceData(bytes, filter: filter, parameters: parameters)
    return stream
  }

  /// Adds a copy of a page of another file, or else an empty page, at the end.
  @discardableResult
  func addPage(_ other: Object? = nil) throws -> Object {
    let page = other ?? parse("<< /Type /Page /Resources << >> >>")
    if page.file !== self, lenders.last !== page.file { lenders.append(page.file) }
    try check(qpdf_add_page(handle, page.file.handle, page.number, 0))
    return self.page(pageCount - 1)
  }

  /// `packed` puts the objects into compressed streams.
  func write(
    packed: Bool = false, decrypted: Bool = false,
    to receive: (UnsafeRawBufferPointer) throws -> Void
  ) throws {
    try check(qpdf_init_write_memory(handle))
    if packed { qpdf_set_object_stream_mode(handle, 2) }
    if decrypted { qpdf_set_preserve_encryption(handle, 0) }
    // Otherwise the file's ID is made from the time.
    if qpdf_is_encrypted(handle) == 0 { qpdf_set_deterministic_ID(handle, 1) }
    try check(qpdf_write(handle))
    try receive(
      UnsafeRawBufferPointer(start: qpdf_get_buffer(handle), count: qpdf_get_buffer_length(handle)))
  }

  private func take(
    _ call: (UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>, UnsafeMutablePointer<Int>) -> Int32
  ) -> [UInt8]? {
    var (start, count): (UnsafeMutablePointer<UInt8>?, Int) = (nil, 0)
    guard (try? check(call(&start, &count))) != nil else { return nil }
    defer { free(start) }
    return Array(UnsafeBufferPointer(start: start, count: count))
  }

  private func check(_ status: Int32) throws {
    let (hasErrors, passwordError): (Int32, Int32) = (2, 4)
    guard status & hasErrors != 0 else { return }
    let error = qpdf_get_error(handle)
    if qpdf_get_error_code(handle, error) == passwordError { throw MediaError.wrongPassword }
    throw MediaError.unreadable(
      String(borrowing: qpdf_get_error_message_detail(handle, error)) ?? "the PDF is damaged")
  }
}
