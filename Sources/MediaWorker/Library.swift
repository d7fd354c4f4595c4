import CLinux
import CMedia
import Glibc
import Platform

/// An optional library. Its functions, which `CMedia` declares, work once `load` has returned.
struct Library {
  /// The file names that it has in the releases of Debian and Ubuntu whose interface is known.
  let names: [String]
  let package: String

  static let vips = Library(names: ["libvips.so.42"], package: "libvips42")
  static let poppler = Library(names: ["libpoppler-glib.so.8"], package: "libpoppler-glib8")
  static let archive = Library(names: ["libarchive.so.13"], package: "libarchive13")
  static let gmime = Library(names: ["libgmime-3.0.so.0"], package: "libgmime-3.0-0")
  static let uchardet = Library(names: ["libuchardet.so.0"], package: "libuchardet0")
  static let qpdf = Library(names: ["libqpdf.so.29", "libqpdf.so.30"], package: "qpdf")
  static let tesseract = Library(
    names: ["libtesseract.so.5", "libtesseract.so.4"], package: "tesseract-ocr")
  static let openCV = Library(
    names: ["406", "410", "4.5d"].map { "libopencv_imgproc.so." + $0 },
    package: "libopencv-imgproc406")
  static let oneDNN = Library(names: ["libdnnl.so.2", "libdnnl.so.3"], package: "libdnnl2")

  func load() throws {
    guard names.contains(where: { dlopen($0, RTLD_LAZY | RTLD_GLOBAL) != nil }) else {
      throw MediaError.missing(package: package)
    }
  }
}

extension String {
  /// Text that a library keeps.
  init?(borrowing text: UnsafePointer<CChar>?) {
    guard let text else { return nil }
    self.init(cString: text)
  }

  /// Text that a GLib function made for its caller.
  init?(taking text: UnsafeMutablePointer<CChar>?) {
    defer { g_free(text) }
    self.init(borrowing: text)
  }

  package init(utf8 bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }
}

extension StringProtocol {
  package var trimmed: String {
    guard let first = firstIndex(where: { !$0.isWhitespace }),
      let last = lastIndex(where: { !$0.isWhitespace })
    else { return "" }
    return String(self[first...last])
  }
}

extension UnsafeRawBufferPointer {
  /// Where `needle` first occurs at or after `start`, at the C library's speed.
  package func position(of needle: String, from start: Int = 0) -> Int? {
    guard let base = baseAddress, start < count,
      let found = memmem(base + start, count - start, needle, needle.utf8.count)
    else { return nil }
    return UnsafeRawPointer(found) - base
  }
}

extension [UInt8] {
  /// An unsigned number of `width` bytes. Nil if it does not lie within the bytes.
  func number(at offset: Int, width: Int, bigEndian: Bool = true) -> Int? {
    guard offset >= 0, offset <= count - width else { return nil }
    let field = self[offset..<offset + width]
    return (bigEndian ? Array(field) : field.reversed()).reduce(0) { $0 << 8 | Int($1) }
  }

  func has(_ text: String, at offset: Int) -> Bool {
    offset >= 0 && dropFirst(offset).starts(with: text.utf8)
  }
}
