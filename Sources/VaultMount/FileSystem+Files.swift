import CFuse
import Glibc
import Platform
import VaultManager

extension FileSystem {
  static func addFileOperations(to table: inout fuse_lowlevel_ops) {
    table.create = { request, folder, name, mode, handle in
      FileSystem.answer(request) {
        let file = try $0.create(bytes(name), in: $0.item(folder), mode: Int(mode), handle: handle)
        var entry = try $0.entry(of: file)
        $0.tree.handOut(file)
        try $0.open(file, handle) { [fuse = $0.fuse] in fuse.replyCreate(request, &entry, handle) }
        return 0
      }
    }
    table.open = { request, number, handle in
      FileSystem.answer(request) {
        let flags = handle?.pointee.flags ?? 0
        if flags & O_ACCMODE != O_RDONLY { try $0.makeRealIfMarker(number) }
        if Desktop.marker(numbered: number) != nil { return $0.fuse.replyOpen(request, handle) }
        try $0.turnAwayCollectors(request)
        let file = try $0.item(number)
        if flags & O_TRUNC != 0 { try $0.tree.resize(file, to: 0) }
        try $0.open(file, handle) { [fuse = $0.fuse] in fuse.replyOpen(request, handle) }
        return 0
      }
    }
    table.release = { request, number, _ in
      FileSystem.answer(request, .windingUp) {
        try $0.close(Inode.id(of: number))
        return $0.done(request)
      }
    }
    table.read = { request, number, size, offset, _ in
      FileSystem.answer(request) {
        guard offset < Limits.itemSize, Desktop.marker(numbered: number) == nil else {
          return $0.fuse.replyBuffer(request, nil, 0)
        }
        let bytes = try $0.tree.read($0.item(number), range: Range(start: offset, count: size))
        return $0.fuse.replyBuffer(
          request, bytes.baseAddress?.assumingMemoryBound(to: CChar.self), bytes.count)
      }
    }
    table.write = { request, number, start, size, offset, handle in
      // Locking makes the kernel hand over what programs changed in memory maps.
      let isMapped = handle?.pointee.writepage == 1
      FileSystem.answer(request, isMapped ? .windingUp : .use) {
        let file = try $0.item(number)
        // The kernel's idea of the end is out of date if a command has just replaced the file.
        let isAppend = !isMapped && (handle?.pointee.flags ?? 0) & O_APPEND != 0
        try $0.tree.write(
          UnsafeRawBufferPointer(start: start, count: size), to: file,
          at: isAppend ? file.size : offset)
        return $0.fuse.replyWrite(request, size)
      }
    }
    table.lseek = { request, number, offset, whence, _ in
      FileSystem.answer(request) {
        let seekHole = 4
        guard
          let found = try $0.tree.seek(hole: whence == seekHole, in: $0.item(number), from: offset)
        else { throw Refusal(ENXIO) }
        return $0.fuse.replyLseek(request, found)
      }
    }
    table.fsync = { request, number, _, _ in
      FileSystem.answer(request) {
        try $0.tree.sync($0.item(number))
        return $0.done(request)
      }
    }
    table.fsyncdir = table.fsync
  }

  /// A command may have made the file since the kernel looked.
  private func create(_ name: [UInt8], in folder: LiveItem, mode: Int, handle: Handle) throws
    -> LiveItem
  {
    do {
      return try tree.create(.file, named: name, in: folder, mode: mode)
    } catch ItemError.exists where (handle?.pointee.flags ?? 0) & O_EXCL == 0 {
      throw Refusal(ESTALE)
    }
  }

  private func open(_ file: LiveItem, _ handle: Handle, reply: () -> Int32) throws {
    // What can only be written cannot be mapped, so it has no need of the kernel's cache.
    let isDirect = (handle?.pointee.flags ?? 0) & O_ACCMODE == O_WRONLY && file.openCount == 0
    handle?.pointee.direct_io = isDirect ? 1 : 0
    handle?.pointee.keep_cache = tree.open(file) && !isDirect ? 1 : 0
    openCounts.withLock { [id = file.id] in $0[id, default: 0] += 1 }
    // A caller that was interrupted will never close it.
    if reply() != 0 { try? close(file.id) }
  }

  private func close(_ id: Int) throws {
    openCounts.withLock { $0[id] = $0[id].flatMap { $0 > 1 ? $0 - 1 : nil } }
    try tree.close(id)
  }
}
