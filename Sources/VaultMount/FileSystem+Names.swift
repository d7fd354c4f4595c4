import CFuse
import Glibc
import Platform
import VaultManager

extension FileSystem {
  static func addNameOperations(to table: inout fuse_lowlevel_ops) {
    table.lookup = { request, folder, name in
      FileSystem.answer(request, .glance) {
        try $0.lookUp(request, bytes(name), in: $0.item(folder))
      }
    }
    table.forget = { request, number, times in
      FileSystem.answer(request, .windingUp) {
        $0.tree.forget(Inode.id(of: number), times: Int(times))
        $0.fuse.replyNone(request)
        return 0
      }
    }
    table.mkdir = { request, folder, name, mode in
      FileSystem.answer(request) {
        try $0.reply(
          request, $0.tree.create(.folder, named: bytes(name), in: $0.item(folder), mode: Int(mode))
        )
      }
    }
    table.mknod = { request, folder, name, mode, _ in
      FileSystem.answer(request) {
        guard mode & S_IFMT == S_IFREG else { throw Refusal(EPERM) }
        return try $0.reply(
          request, $0.tree.create(.file, named: bytes(name), in: $0.item(folder), mode: Int(mode)))
      }
    }
    table.symlink = { request, target, folder, name in
      FileSystem.answer(request) {
        try $0.reply(
          request,
          $0.tree.create(
            .link, named: bytes(name), in: $0.item(folder), mode: 0o777, linkTarget: bytes(target)))
      }
    }
    table.readlink = { request, number in
      FileSystem.answer(request, .glance) {
        $0.fuse.replyReadlink(request, try $0.item(number).linkTarget.asCString)
      }
    }
    table.link = { request, _, _, _ in FileSystem.answer(request) { _ in throw Refusal(EPERM) } }
    table.unlink = { request, folder, name in
      FileSystem.answer(request) {
        let (folder, name) = (try $0.item(folder), bytes(name))
        let wasMarker = $0.desktop.dismissMarker(name, in: folder.id)
        do { try $0.tree.remove(name, from: folder, isFolder: false) } catch ItemError.notFound
          where wasMarker
        {}
        return $0.done(request)
      }
    }
    table.rmdir = { request, folder, name in
      FileSystem.answer(request) {
        try $0.tree.remove(bytes(name), from: $0.item(folder), isFolder: true)
        return $0.done(request)
      }
    }
    table.rename = { request, folder, name, newFolder, newName, flags in
      FileSystem.answer(request) {
        // None, RENAME_NOREPLACE and RENAME_EXCHANGE.
        let clashes: [LiveTree.Clash] = [.replace, .refuse, .exchange]
        guard flags < clashes.count else { throw Refusal(EINVAL) }
        try $0.tree.rename(
          bytes(name), in: $0.item(folder), to: bytes(newName), in: $0.item(newFolder),
          onClash: clashes[Int(flags)])
        return $0.done(request)
      }
    }
    table.opendir = { request, _, handle in
      FileSystem.answer(request, .glance) {
        try $0.turnAwayCollectors(request)
        $0.lastListing += 1
        handle?.pointee.fh = $0.lastListing
        return $0.fuse.replyOpen(request, handle)
      }
    }
    table.readdirplus = { request, folder, size, offset, handle in
      FileSystem.answer(request, .glance) {
        try $0.list(
          request, $0.item(folder), size: size, from: offset, handle: handle?.pointee.fh ?? 0)
      }
    }
    table.releasedir = { request, _, handle in
      FileSystem.answer(request, .windingUp) {
        $0.listings[handle?.pointee.fh ?? 0] = nil
        return $0.done(request)
      }
    }
  }

  private func reply(_ request: Request, _ item: LiveItem) throws -> Int32 {
    var entry = try entry(of: item)
    if fuse.replyEntry(request, &entry) == 0 { tree.handOut(item) }
    return 0
  }

  /// The kernel is not allowed to remember that a name is missing, since a command may add it.
  private func lookUp(_ request: Request, _ name: [UInt8], in folder: LiveItem) throws -> Int32 {
    if let item = try tree.child(name, of: folder) { return try reply(request, item) }
    guard var marker = desktop.marker(name, in: folder.id) else {
      return fuse.replyError(request, ENOENT)
    }
    return fuse.replyEntry(request, &marker)
  }

  /// An offset counts the names given out before, and the listing goes on after the last of them.
  /// So removing items while they are being listed skips none.
  private func list(
    _ request: Request, _ folder: LiveItem, size: Int, from offset: Int, handle: UInt64
  ) throws -> Int32 {
    let (dots, smallestEntry) = ([".", ".."].map { Array($0.utf8) }, 160)
    var names = listings.removeValue(forKey: handle) ?? []
    defer { listings[handle] = names }
    guard offset >= 0, offset - dots.count <= names.count else { throw Refusal(EINVAL) }
    names.removeLast(names.count - max(0, offset - dots.count))
    let items = try tree.children(of: folder, after: names.last ?? [], limit: size / smallestEntry)
    let entries = try items.map(entry)
    return withUnsafeTemporaryAllocation(of: CChar.self, capacity: size) { buffer in
      var used = 0
      func add(_ name: [UInt8], _ entry: fuse_entry_param, next: Int) -> Bool {
        var entry = entry
        let length = fuse.addDirentryPlus(
          request, buffer.baseAddress?.advanced(by: used), size - used, name.asCString, &entry, next
        )
        guard length <= size - used else { return false }
        used += length
        return true
      }
      for (index, id) in [folder.id, tree.parentID(of: folder)].enumerated() where index >= offset {
        var entry = fuse_entry_param()
        entry.attr = Inode.status(id: id, kind: .folder, attributes: folder.attributes)
        _ = add(dots[index], entry, next: index + 1)
      }
      for (item, entry) in zip(items, entries) {
        guard add(item.name, entry, next: dots.count + names.count + 1) else { break }
        names.append(item.name)
        tree.handOut(item)
      }
      return fuse.replyBuffer(request, buffer.baseAddress, used)
    }
  }
}

func bytes(_ text: UnsafePointer<CChar>?) -> [UInt8] { text.map(Host.bytes(ofCString:)) ?? [] }
