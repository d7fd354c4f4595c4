import CMagic
import Platform

/// What sort of thing a file is, for people.
public enum Category: String, CaseIterable, Sendable {
  case photo, video, audio, document, note, other

  private static let documentMarks = [
    "text/", "message/", "pdf", "epub", "msword", "officedocument", "opendocument", "ms-excel",
    "ms-powerpoint", "ole-storage", "json", "mbox", "postscript", "djvu",
  ]
  /// A recording has the same container as a film, so only its name tells them apart.
  private static let recordingEndings = [".weba", ".m4a", ".m4b", ".mka", ".opus", ".oga"]

  init(type: String, name: [UInt8]) {
    let name = String(decoding: name, as: UTF8.self).lowercased()
    if Self.documentMarks.contains(where: { Array(type.utf8).holds($0.utf8) }) {
      self = .document
    } else if type.hasPrefix("video/") {
      self = Self.recordingEndings.contains(where: name.hasSuffix) ? .audio : .video
    } else {
      self = type.hasPrefix("image/") ? .photo : type.hasPrefix("audio/") ? .audio : .other
    }
  }
}

/// The owner of libmagic, which tells a MIME type from a file's first bytes. For one thread.
final class TypeFinder {
  static let sampleSize = 16 << 10

  private let cookie: magic_t?
  private let find: @convention(c) (magic_t?, UnsafeRawPointer?, Int) -> UnsafePointer<CChar>?
  private let close: @convention(c) (magic_t?) -> Void

  init() throws {
    let library = try SharedLibrary("libmagic.so.1", package: "libmagic1")
    let open: @convention(c) (Int32) -> magic_t? = try library.symbol("magic_open")
    let load: @convention(c) (magic_t?, UnsafePointer<CChar>?) -> Int32 = try library.symbol(
      "magic_load")
    (find, close) = (try library.symbol("magic_buffer"), try library.symbol("magic_close"))
    // Patterns only: its parsers and decompressors must not run in a process that holds keys.
    cookie = open(
      MAGIC_MIME_TYPE | MAGIC_NO_CHECK_COMPRESS | MAGIC_NO_CHECK_ELF | MAGIC_NO_CHECK_CDF
        | MAGIC_NO_CHECK_APPTYPE)
    guard Self.loading.withLock({ load(cookie, nil) }) == 0 else { throw ItemError.noTypeDatabase }
  }

  deinit { close(cookie) }

  func type(of sample: UnsafeRawBufferPointer) -> String {
    guard !sample.isEmpty else { return "inode/x-empty" }
    if Self.isMailbox(sample) { return "application/mbox" }
    return find(cookie, sample.baseAddress, sample.count).map { String(cString: $0) }
      ?? "application/octet-stream"
  }

  /// A "From " line and then a header. libmagic takes that for whatever the first message holds.
  private static func isMailbox(_ sample: UnsafeRawBufferPointer) -> Bool {
    let text = sample.drop { $0 <= 0x20 || [0xEF, 0xBB, 0xBF].contains($0) }
    guard text.starts(with: "From ".utf8) else { return false }
    let (first, next) = (text.prefix { $0 != 0x0A }, text.drop { $0 != 0x0A }.dropFirst())
    // It has a time, or next to nothing: Netscape and Thunderbird may write "From -".
    let isPlausible = first.contains(UInt8(ascii: ":")) || first.split { $0 <= 0x20 }.count <= 2
    return isPlausible && next.prefix { $0 > 0x20 }.last == UInt8(ascii: ":")
  }

  /// libmagic keeps the path of its database in a global.
  private static let loading = Monitor()
}
