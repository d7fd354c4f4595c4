import CMedia
import Glibc
import Platform

/// A file, folder or link of an archive.
package struct ArchiveEntry: Codable, Equatable, Sendable {
  package enum Kind: String, Codable, Sendable { case file, folder, link, hardLink, other }

  /// With "/" between its names, and not yet checked for where it leads.
  package var path: String
  package let kind: Kind
  package let size: Int
  package let mode: Int
  /// Seconds since 1970.
  package let modified: Int
  package let hasPassword: Bool
  package var target: String?
  /// In a ZIP file, where its content starts.
  package let position: Int?

  /// Whether macOS added it for its own use.
  package var isMacOSResidue: Bool {
    let names = path.split(separator: "/")
    return names.contains("__MACOSX") || names.last == ".DS_Store"
      || names.last?.hasPrefix("._") == true
  }
}

/// Steps through an archive with libarchive, which asks for only the content that it needs.
final class ArchiveReader {
  /// libarchive's codes for cpio, tar, ISO 9660, ZIP, ar, LHA, CAB, RAR, 7z and RAR 5.
  private static let formats: [Int32] = [1, 3, 4, 5, 7, 0xB, 0xC, 0xD, 0xE, 0x10]
  private static let zip: Int32 = 5
  private static let smallRead = 16 << 10

  var link: Link
  /// How many entries `next` has given.
  private(set) var count = 0
  private let handle: Handle?
  private let input: PageBuffer
  private let output: PageBuffer
  private let hasPassword: Bool
  private var position: Int
  private var step = smallRead
  private var current: ArchiveEntry?

  /// With `zipEntryAt`, it reads that one entry and looks at nothing else.
  init(_ link: Link, password: String?, zipEntryAt start: Int? = nil) throws {
    try Library.archive.load()
    (self.link, position, hasPassword) = (link, start ?? 0, password != nil)
    (input, output) = (try PageBuffer(count: Channel.step), try PageBuffer(count: Channel.step))
    handle = archive_read_new()
    _ = archive_read_set_callback_data(handle, Unmanaged.passUnretained(self).toOpaque())
    _ = archive_read_set_read_callback(handle) { ArchiveReader.of($1)?.fill($2) ?? -1 }
    if start == nil {
      _ = archive_read_support_filter_all(handle)
      for code in Self.formats { _ = archive_read_support_format_by_code(handle, code << 16) }
      _ = archive_read_set_seek_callback(handle) { ArchiveReader.of($1)?.seek($2, from: $3) ?? -1 }
      _ = archive_read_set_skip_callback(handle) { ArchiveReader.of($1)?.skip($2) ?? 0 }
    } else {
      _ = archive_read_support_format_zip_streamable(handle)
    }
    if let password { _ = archive_read_add_passphrase(handle, password) }
    guard archive_read_open1(handle) == 0 else { throw failure() }
  }

  deinit { _ = archive_read_free(handle) }

  /// The next entry, with its names as the archive has them. Its own `path` is a first guess.
  func next() throws -> (entry: ArchiveEntry, name: [UInt8], target: [UInt8]?)? {
    var raw: Handle?
    let (end, warning): (Int32, Int32) = (1, -20)
    let status = archive_read_next_header(handle, &raw)
    if status == end { return nil }
    guard status == 0 || status == warning else { throw failure() }
    count += 1
    guard count <= MediaLimits.archiveEntries else {
      throw MediaError.pastLimit("\(MediaLimits.archiveEntries) entries in an archive")
    }
    let (mode, hardLink) = (archive_entry_mode(raw), archive_entry_hardlink(raw))
    let kinds: [UInt32: ArchiveEntry.Kind] = [S_IFREG: .file, S_IFDIR: .folder, S_IFLNK: .link]
    let name = archive_entry_pathname(raw).map(Host.bytes(ofCString:)) ?? []
    let isZIP = archive_format(handle) >> 16 == Self.zip && archive_filter_count(handle) == 1
    let entry = ArchiveEntry(
      path: String(utf8: name), kind: hardLink != nil ? .hardLink : kinds[mode & S_IFMT] ?? .other,
      size: Int(archive_entry_size(raw)), mode: Int(mode & 0o777),
      modified: archive_entry_mtime(raw), hasPassword: archive_entry_is_encrypted(raw) != 0,
      position: isZIP ? Int(archive_filter_bytes(handle, 0)) : nil)
    current = entry
    return (entry, name, (hardLink ?? archive_entry_symlink(raw)).map(Host.bytes(ofCString:)))
  }

  /// Writes the content of the current entry to the output.
  func copyContent(limit: Int = .max) throws {
    var total = 0
    while true {
      let count = archive_read_data(handle, output.bytes.baseAddress, output.bytes.count)
      guard count >= 0 else { throw failure() }
      if count == 0 { return }
      total += count
      guard total <= limit else { throw MediaError.pastLimit("\(limit.asByteCount) for a page") }
      try link.write(output[0..<count].readOnly)
    }
  }

  private static func of(_ pointer: UnsafeMutableRawPointer?) -> ArchiveReader? {
    pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  /// Reads grow while they follow each other, so that hopping between headers stays cheap.
  private func fill(_ start: UnsafeMutablePointer<UnsafeRawPointer?>?) -> Int? {
    guard let count = try? link.read(into: input[0..<step], at: position) else { return nil }
    start?.pointee = input.bytes.readOnly.baseAddress
    (position, step) = (position + count, min(2 * step, Channel.step))
    return count
  }

  private func seek(_ offset: Int64, from origin: Int32) -> Int64 {
    let base = origin == SEEK_END ? link.size : origin == SEEK_CUR ? position : 0
    (position, step) = (max(0, min(link.size, base &+ Int(offset))), Self.smallRead)
    return Int64(position)
  }

  private func skip(_ count: Int64) -> Int64 {
    let before = Int64(position)
    return seek(count, from: SEEK_CUR) - before
  }

  private func failure() -> MediaError {
    let cause = String(borrowing: archive_error_string(handle))?.trimmed ?? "the archive is damaged"
    if cause.hasPrefix("Unrecognized archive") { return .wrongKind(needs: "an archive") }
    guard current?.hasPassword == true, archive_format(handle) >> 16 == Self.zip else {
      return .unreadable(cause)
    }
    return hasPassword ? .wrongPassword : .needsPassword
  }
}
