import CArchive
import Glibc
import Platform

/// One member of a tar stream.
struct TarEntry {
  enum Kind {
    case item(Item.Kind)
    case hardLink, special
  }

  var path: [UInt8]
  var kind: Kind
  var size = 0
  /// The parts of a sparse file that are not holes.
  var extents: [Range<Int>]?
  var attributes = Item.Attributes()
  /// Of a symbolic or hard link.
  var target: [UInt8] = []
  /// Set only in mvault's own backups.
  var added: Timestamp?
}

/// What reading and writing share: libarchive's handle, and the error that a callback met.
class Tar {
  typealias Handle = OpaquePointer?
  typealias Text = UnsafePointer<CChar>?

  /// The owner's name that marks mvault's own entries, whose ctime is when they were added.
  static let owner = "mvault"
  static let fileTypes: [(Item.Kind, mode_t)] = [
    (.file, S_IFREG), (.folder, S_IFDIR), (.link, S_IFLNK),
  ]

  let library: SharedLibrary
  let handle: Handle
  var failure: (any Error)?
  private var symbols: [String: UnsafeRawPointer] = [:]

  init(constructor: String) throws {
    library = try SharedLibrary("libarchive.so.13", package: "libarchive13")
    handle = (try library.symbol(constructor) as @convention(c) () -> Handle)()
  }

  /// `archive_<name>`, as the `@convention(c)` type that the context asks for.
  func function<Function>(_ name: String) throws -> Function {
    let address: UnsafeRawPointer = try symbols[name] ?? library.symbol("archive_" + name)
    symbols[name] = address
    return unsafeBitCast(address, to: Function.self)
  }

  @discardableResult
  func call(_ name: String) throws -> Int {
    try check((function(name) as @convention(c) (Handle) -> Int32)(handle))
  }

  /// Warnings pass: they are about names that are not text, which are kept as bytes.
  @discardableResult
  func check(_ status: some BinaryInteger) throws -> Int {
    if let failure { throw failure }
    guard status < 0, status != ARCHIVE_WARN else { return Int(status) }
    let message = (try function("error_string") as @convention(c) (Handle) -> Text)(handle)
    throw BackupError.badArchive(
      message.map { Host.bytes(ofCString: $0).printable } ?? "no reason given")
  }

  /// For a callback, which can only return a number.
  func catching(_ body: () throws -> Int) -> Int {
    do { return try body() } catch { failure = failure ?? error }
    return -1
  }
}

/// Writes a POSIX pax stream.
final class TarWriter: Tar {
  private var output: ((UnsafeRawBufferPointer) throws -> Void)?

  init(output: @escaping (UnsafeRawBufferPointer) throws -> Void) throws {
    self.output = output
    try super.init(constructor: "archive_write_new")
    try call("write_set_format_pax")
    try check(
      (function("write_set_bytes_per_block") as @convention(c) (Handle, Int32) -> Int32)(handle, 0))
    typealias Write = @convention(c) (Handle, UnsafeRawPointer, UnsafeRawPointer?, Int) -> Int
    let write: Write = { _, owner, bytes, count in
      let writer = Unmanaged<TarWriter>.fromOpaque(owner).takeUnretainedValue()
      return writer.catching {
        try writer.output?(UnsafeRawBufferPointer(start: bytes, count: count)) == nil ? -1 : count
      }
    }
    let open: @convention(c) (Handle, UnsafeRawPointer, Handle, Write, Handle) -> Int32 =
      try function("write_open")
    try check(open(handle, Unmanaged.passUnretained(self).toOpaque(), nil, write, nil))
  }

  /// Frees the stream without ending it, unless `finish` did.
  func close() {
    output = nil
    _ = try? call("write_fail")
    try? (function("write_free") as @convention(c) (Handle) -> Void)(handle)
  }

  /// With `extents`, what is then written outside them is left out of the stream as holes.
  func begin(_ item: Item, as path: [UInt8], extents: [Range<Int>] = []) throws {
    let entry = try (function("entry_new") as @convention(c) () -> Handle)()
    defer { try? (function("entry_free") as @convention(c) (Handle) -> Void)(entry) }
    func set(_ name: String, text: [UInt8]) throws {
      try (function(name) as @convention(c) (Handle, Text) -> Void)(entry, text.asCString)
    }
    func set(_ name: String, number: Int) throws {
      try (function(name) as @convention(c) (Handle, Int) -> Void)(entry, number)
    }
    func set(_ name: String, time: Timestamp) throws {
      try (function(name) as @convention(c) (Handle, Int, Int) -> Void)(
        entry, time.seconds, time.nanoseconds)
    }
    let type = Self.fileTypes.first { $0.0 == item.kind }?.1 ?? S_IFREG
    try (function("entry_set_mode") as @convention(c) (Handle, mode_t) -> Void)(
      entry, type | mode_t(item.attributes.mode))
    try set("entry_copy_pathname", text: path)
    try set("entry_copy_uname", text: Array(Self.owner.utf8))
    if item.kind == .link { try set("entry_copy_symlink", text: item.linkTarget) }
    try set("entry_set_size", number: item.kind == .file ? item.size : 0)
    for extent in extents {
      try (function("entry_sparse_add_entry") as @convention(c) (Handle, Int, Int) -> Void)(
        entry, extent.lowerBound, extent.count)
    }
    try set("entry_set_uid", number: Int(getuid()))
    try set("entry_set_gid", number: Int(getgid()))
    try set("entry_set_mtime", time: item.attributes.modified)
    try set("entry_set_ctime", time: item.added)
    try check(
      CLocale.utf8.use {
        try (function("write_header") as @convention(c) (Handle, Handle) -> Int32)(handle, entry)
      })
  }

  func write(_ bytes: UnsafeRawBufferPointer) throws {
    let write: @convention(c) (Handle, UnsafeRawPointer?, Int) -> Int = try function("write_data")
    try check(write(handle, bytes.baseAddress, bytes.count))
  }

  func finish() throws { try call("write_close") }
}

/// Reads a tar stream of any dialect, compressed or not.
final class TarReader: Tar {
  private let input: () throws -> UnsafeRawBufferPointer
  /// What is left of the bytes that libarchive lent last.
  private var block = UnsafeRawBufferPointer(start: nil, count: 0)

  /// `input` gives the next bytes, and none at the end.
  init(input: @escaping () throws -> UnsafeRawBufferPointer) throws {
    self.input = input
    try super.init(constructor: "archive_read_new")
    // Not every filter: libarchive would run outside programs for some.
    for part in ["format_tar", "filter_gzip", "filter_bzip2", "filter_xz", "filter_zstd"] {
      try call("read_support_" + part)
    }
    typealias Read =
      @convention(c) (Handle, UnsafeRawPointer, UnsafeMutablePointer<UnsafeRawPointer?>) -> Int
    let read: Read = { _, owner, start in
      let reader = Unmanaged<TarReader>.fromOpaque(owner).takeUnretainedValue()
      return reader.catching {
        let bytes = try reader.input()
        start.pointee = bytes.baseAddress
        return bytes.count
      }
    }
    let open: @convention(c) (Handle, UnsafeRawPointer, Handle, Read, Handle) -> Int32 =
      try function("read_open")
    try check(open(handle, Unmanaged.passUnretained(self).toOpaque(), nil, read, nil))
  }

  deinit { try? (function("read_free") as @convention(c) (Handle) -> Void)(handle) }

  /// Nil at the end. In a UTF-8 locale libarchive would turn names into NFC.
  func next() throws -> TarEntry? { try CLocale.bytes.use(readEntry) }

  /// Fills `buffer`, unless the entry ends. It passes over holes.
  func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    typealias Number = UnsafeMutablePointer<Int>
    var count = 0
    while count < buffer.count {
      if block.isEmpty {
        let read:
          @convention(c) (Handle, UnsafeMutablePointer<UnsafeRawPointer?>, Number, Number) -> Int32 =
            try function("read_data_block")
        var (start, length, offset): (UnsafeRawPointer?, Int, Int) = (nil, 0, 0)
        guard try check(read(handle, &start, &length, &offset)) != ARCHIVE_EOF else { break }
        block = UnsafeRawBufferPointer(start: start, count: length)
      }
      let step = min(block.count, buffer.count - count)
      buffer.part(Range(start: count, count: step)).copyMemory(from: block.part(0..<step))
      (block, count) = (block.part(step..<block.count), count + step)
    }
    return count
  }

  private func extents(of entry: Handle) throws -> [Range<Int>]? {
    typealias Number = UnsafeMutablePointer<Int>
    let count = try (function("entry_sparse_reset") as @convention(c) (Handle) -> Int32)(entry)
    guard count > 0 else { return nil }
    let next: @convention(c) (Handle, Number, Number) -> Int32 = try function("entry_sparse_next")
    // libarchive keeps only extents that are in order and within the file.
    return (0..<count).map { _ in
      var (start, length) = (0, 0)
      _ = next(entry, &start, &length)
      return Range(start: start, count: length)
    }
  }

  private func readEntry() throws -> TarEntry? {
    block = UnsafeRawBufferPointer(start: nil, count: 0)
    var entry: Handle = nil
    let next: @convention(c) (Handle, UnsafeMutablePointer<Handle>) -> Int32 = try function(
      "read_next_header")
    guard try check(next(handle, &entry)) != ARCHIVE_EOF else { return nil }
    func text(_ name: String) throws -> [UInt8]? {
      try (function(name) as @convention(c) (Handle) -> Text)(entry).map {
        Host.bytes(ofCString: $0)
      }
    }
    func number(_ name: String) throws -> Int {
      try (function(name) as @convention(c) (Handle) -> Int)(entry)
    }
    let mode = try (function("entry_mode") as @convention(c) (Handle) -> mode_t)(entry)
    let kind = Self.fileTypes.first { $0.1 == mode & S_IFMT }.map { TarEntry.Kind.item($0.0) }
    let hardLink = try text("entry_hardlink")
    let modified = Timestamp(
      seconds: try number("entry_mtime"),
      nanoseconds: min(max(0, try number("entry_mtime_nsec")), 999_999_999))
    let isOwn = try text("entry_uname") == Array(Self.owner.utf8)
    return TarEntry(
      path: try text("entry_pathname") ?? [], kind: hardLink != nil ? .hardLink : kind ?? .special,
      size: max(0, try number("entry_size")), extents: try extents(of: entry),
      attributes: Item.Attributes(mode: Int(mode & 0o7777), modified: modified),
      target: try hardLink ?? text("entry_symlink") ?? [],
      added: isOwn ? Timestamp(seconds: try number("entry_ctime")) : nil)
  }
}
