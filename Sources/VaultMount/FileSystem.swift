import CFuse
import Glibc
import Platform
import Synchronization
import VaultManager

/// Answers the kernel's requests from a `LiveTree`. Locks stay within the kernel.
///
/// Unchecked: only the channel's thread touches what has no lock of its own.
final class FileSystem: @unchecked Sendable {
  typealias Request = fuse_req_t?
  typealias Handle = UnsafeMutablePointer<fuse_file_info>?

  /// What a request means for locking.
  enum Nature {
    /// It keeps the vault from being idle.
    case use
    /// File managers and shells do this all the time by themselves.
    case glance
    /// It is answered even while the vault is being locked.
    case windingUp
  }

  let fuse: Fuse
  let tree: LiveTree
  let isLocking = Atomic(false)
  let wasUsed = Atomic(false)
  /// How often each file is open. Locking needs that even while a commit holds the vault's lock.
  let openCounts = Mutex<[Int: Int]>([:])
  var desktop = Desktop()
  /// For each open folder, the names that were given out so far.
  var listings: [UInt64: [[UInt8]]] = [:]
  var lastListing: UInt64 = 0

  init(tree: LiveTree) throws { (fuse, self.tree) = (try Fuse.shared.get(), tree) }

  /// Runs `body` with the vault's lock. It must reply or throw.
  static func answer(
    _ request: Request, _ nature: Nature = .use, _ body: (FileSystem) throws -> Int32
  ) {
    guard let data = (try? Fuse.shared.get())?.requestUserdata(request) else { return }
    let system = Unmanaged<FileSystem>.fromOpaque(data).takeUnretainedValue()
    do {
      if nature != .windingUp, system.isLocking.load(ordering: .acquiring) {
        throw Refusal(ENOTCONN)
      }
      _ = try system.tree.perform { try body(system) }
      if nature == .use { system.wasUsed.store(true, ordering: .relaxed) }
    } catch {
      _ = system.fuse.replyError(request, Inode.errorNumber(for: error))
    }
  }

  static var operations: fuse_lowlevel_ops {
    var table = fuse_lowlevel_ops()
    table.`init` = { _, connection in
      // No write-back cache: the kernel would keep writes from the vault, and ignore new sizes.
      // AUTO_INVAL_DATA makes it ask before it trusts cached pages, which a dead agent never allows.
      let wanted =
        FUSE_CAP_ASYNC_READ | FUSE_CAP_ATOMIC_O_TRUNC | FUSE_CAP_AUTO_INVAL_DATA
        | FUSE_CAP_READDIRPLUS
        | FUSE_CAP_HANDLE_KILLPRIV
      guard let connection else { return }
      connection.pointee.want = connection.pointee.capable & UInt32(wanted)
      connection.pointee.max_write = UInt32(Channel.longestWrite)
    }
    addNameOperations(to: &table)
    addFileOperations(to: &table)
    table.getattr = { request, number, _ in
      FileSystem.answer(request, .glance) {
        var status = try Desktop.marker(numbered: number)?.attr ?? $0.status(of: $0.item(number))
        return $0.fuse.replyAttributes(request, &status, Inode.lifetime)
      }
    }
    table.setattr = { request, number, wanted, fields, _ in
      FileSystem.answer(request) {
        try $0.makeRealIfMarker(number)
        let item = try $0.item(number)
        try $0.change(fields, of: item, to: wanted?.pointee ?? stat())
        var status = try $0.status(of: item)
        return $0.fuse.replyAttributes(request, &status, Inode.lifetime)
      }
    }
    table.statfs = { request, _ in
      FileSystem.answer(request, .glance) {
        let (space, unit) = (try $0.tree.space(), 4096)
        var status = statvfs()
        (status.f_bsize, status.f_frsize) = (UInt(unit), UInt(unit))
        status.f_blocks = UInt((space.usedBytes + space.freeBytes) / unit)
        (status.f_bfree, status.f_bavail) = (
          UInt(space.freeBytes / unit), UInt(space.freeBytes / unit)
        )
        (status.f_files, status.f_ffree) = (
          UInt(Limits.itemCount), UInt(clamping: Limits.itemCount - space.items)
        )
        status.f_namemax = UInt(Limits.nameLength)
        return $0.fuse.replyStatfs(request, &status)
      }
    }
    return table
  }

  func item(_ number: fuse_ino_t) throws -> LiveItem { try tree.item(Inode.id(of: number)) }

  func status(of item: LiveItem) throws -> stat {
    var status = Inode.status(id: item.id, kind: item.kind, attributes: item.attributes)
    status.st_size = item.size
    status.st_blocks = try tree.storedBytes(of: item).dividedRoundingUp(by: 512)
    status.st_nlink = item.isUnlinked ? 0 : 1
    return status
  }

  /// Once the kernel has it, the caller must `handOut` the item.
  func entry(of item: LiveItem) throws -> fuse_entry_param {
    fuse_entry_param(
      ino: Inode.number(of: item.id), generation: 0, attr: try status(of: item),
      attr_timeout: Inode.lifetime, entry_timeout: Inode.lifetime)
  }

  func done(_ request: Request) -> Int32 { fuse.replyError(request, 0) }

  func turnAwayCollectors(_ request: Request) throws {
    if desktop.isCollector(fuse.requestContext(request)?.pointee.pid ?? 0) { throw Refusal(EACCES) }
  }

  /// A program that changes a marker gets a real file: the error makes the kernel look again.
  func makeRealIfMarker(_ number: fuse_ino_t) throws {
    guard let name = Desktop.nameOfMarker(numbered: number) else { return }
    _ = try? tree.create(.file, named: name, in: tree.item(Item.root.id), mode: Desktop.markerMode)
    throw Refusal(ESTALE)
  }

  private func change(_ fields: Int32, of item: LiveItem, to wanted: stat) throws {
    func has(_ field: Int32) -> Bool { fields & field != 0 }
    guard !has(FUSE_SET_ATTR_UID) || wanted.st_uid == Inode.owner.user,
      !has(FUSE_SET_ATTR_GID) || wanted.st_gid == Inode.owner.group
    else { throw Refusal(EPERM) }
    if has(FUSE_SET_ATTR_SIZE) { try tree.resize(item, to: wanted.st_size) }
    var attributes = item.attributes
    if has(FUSE_SET_ATTR_MODE) { attributes.mode = Int(wanted.st_mode & 0o7777) }
    if has(FUSE_SET_ATTR_MTIME) {
      let given = Timestamp(seconds: wanted.st_mtim.tv_sec, nanoseconds: wanted.st_mtim.tv_nsec)
      attributes.modified = has(FUSE_SET_ATTR_MTIME_NOW) ? .now : given
    }
    try tree.setAttributes(attributes, of: item)
  }
}
