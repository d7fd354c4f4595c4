import CSQLite
import Platform

/// An SQLite VFS with one file, whose pages are the blocks of a tree. Any other file is refused,
/// so no journal or temporary file can reach a disk.
final class PageVFS {
  private struct OpenFile {
    var base: sqlite3_file
    var owner: Unmanaged<PageVFS>
  }

  /// Why the last call failed. SQLite can only pass on a number.
  var failure: (any Error)?
  let name: UnsafeMutableBufferPointer<CChar>
  private let pages: BlockTree
  private let vfs = UnsafeMutablePointer<sqlite3_vfs>.allocate(capacity: 1)
  private let methods = UnsafeMutablePointer<sqlite3_io_methods>.allocate(capacity: 1)

  init(pages: BlockTree) throws {
    guard var table = sqlite3_vfs_find(nil)?.pointee else { throw StorageError.catalog("no VFS") }
    self.pages = pages
    let text = "mvault-\(Int(bitPattern: vfs))".utf8CString
    name = .allocate(capacity: text.count)
    _ = name.initialize(from: text)
    methods.initialize(to: Self.fileMethods)
    (table.iVersion, table.szOsFile) = (2, Int32(MemoryLayout<OpenFile>.size))
    (table.zName, table.pAppData) = (
      UnsafePointer(name.baseAddress), Unmanaged.passUnretained(self).toOpaque()
    )
    table.xOpen = { vfs, _, file, flags, _ in
      file?.pointee.pMethods = nil
      guard flags & SQLITE_OPEN_MAIN_DB != 0, let data = vfs?.pointee.pAppData else {
        return SQLITE_CANTOPEN
      }
      let owner = Unmanaged<PageVFS>.fromOpaque(data)
      let opened = OpenFile(
        base: sqlite3_file(pMethods: owner.takeUnretainedValue().methods), owner: owner)
      UnsafeMutableRawPointer(file)?.storeBytes(of: opened, as: OpenFile.self)
      return SQLITE_OK
    }
    table.xDelete = { _, _, _ in SQLITE_OK }
    table.xAccess = { _, _, _, exists in
      exists?.pointee = 0
      return SQLITE_OK
    }
    table.xFullPathname = { _, _, _, path in
      path?.update(from: "/catalog", count: 9)
      return SQLITE_OK
    }
    vfs.initialize(to: table)
    sqlite3_vfs_register(vfs, 0)
  }

  deinit {
    sqlite3_vfs_unregister(vfs)
    vfs.deallocate()
    methods.deallocate()
    name.deallocate()
  }

  private static var fileMethods: sqlite3_io_methods {
    var methods = sqlite3_io_methods()
    methods.iVersion = 1
    methods.xRead = { file, bytes, count, offset in
      PageVFS.call(file) {
        try $0.read(into: .init(start: bytes, count: Int(count)), at: Int(offset))
      }
    }
    methods.xWrite = { file, bytes, count, offset in
      PageVFS.call(file) { try $0.write(.init(start: bytes, count: Int(count)), at: Int(offset)) }
    }
    methods.xTruncate = { file, size in
      PageVFS.call(file) { try $0.pages.truncate(to: Int(size) / Layout.sectorSize) }
    }
    methods.xFileSize = { file, size in
      PageVFS.call(file) { size?.pointee = Int64($0.pages.top.blockCount * Layout.sectorSize) }
    }
    methods.xCheckReservedLock = { _, isLocked in
      isLocked?.pointee = 0
      return SQLITE_OK
    }
    methods.xClose = { _ in SQLITE_OK }
    methods.xSync = { _, _ in SQLITE_OK }
    methods.xLock = { _, _ in SQLITE_OK }
    methods.xUnlock = { _, _ in SQLITE_OK }
    methods.xFileControl = { _, _, _ in SQLITE_NOTFOUND }
    methods.xSectorSize = { _ in Int32(Layout.sectorSize) }
    methods.xDeviceCharacteristics = { _ in SQLITE_IOCAP_POWERSAFE_OVERWRITE }
    return methods
  }

  private static func call(
    _ file: UnsafeMutablePointer<sqlite3_file>?, _ body: (PageVFS) throws -> Void
  )
    -> Int32
  {
    guard let file = UnsafeRawPointer(file) else { return SQLITE_IOERR }
    let vfs = file.load(as: OpenFile.self).owner.takeUnretainedValue()
    do {
      try body(vfs)
      return SQLITE_OK
    } catch {
      vfs.failure = error
      return SQLITE_IOERR
    }
  }

  private func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws {
    let (page, start) = offset.quotientAndRemainder(dividingBy: Layout.sectorSize)
    guard start + buffer.count <= Layout.sectorSize else { throw StorageError.metadataDamaged }
    try pages.read(page).withUnsafeBytes {
      buffer.copyMemory(from: $0.part(Range(start: start, count: buffer.count)))
    }
  }

  private func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws {
    guard bytes.count == Layout.sectorSize, offset % Layout.sectorSize == 0 else {
      throw StorageError.metadataDamaged
    }
    var page = Array(bytes)
    // Auto-vacuum's pointer maps have 5 bytes for each page that follows, and are no b-tree pages.
    let isPointerMap = offset / Layout.sectorSize % (Layout.sectorSize / 5 + 1) == 1
    if !isPointerMap { page.withUnsafeMutableBytes { Self.scrub($0, isFirst: offset == 0) } }
    try pages.write(offset / Layout.sectorSize, page)
  }

  /// Zeroes what `secure_delete` leaves: the counters of commits, and the unallocated middle of
  /// a b-tree page, where rebalancing leaves old copies of cells, with their keys.
  private static func scrub(_ page: UnsafeMutableRawBufferPointer, isFirst: Bool) {
    func zero(_ range: Range<Int>) {
      page.part(range).initializeMemory(as: UInt8.self, repeating: 0)
    }
    func number(at offset: Int) -> Int { Int(page[offset]) << 8 | Int(page[offset + 1]) }
    if isFirst { [24..<28, 92..<96].forEach(zero) }
    // Other pages start with a page number, whose first byte is below 2 in a catalog of our size.
    let header = isFirst ? 100 : 0
    guard let headerSize = [2: 12, 5: 12, 10: 8, 13: 8][page[header]] else { return }
    let pointersEnd = header + headerSize + 2 * number(at: header + 3)
    let cellsStart = number(at: header + 5)
    if pointersEnd < cellsStart, cellsStart <= page.count { zero(pointersEnd..<cellsStart) }
  }
}
