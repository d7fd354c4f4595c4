import Platform
import VaultStorage

extension LiveTree {
  /// Below this size it is not worth finding out whether a file has holes.
  private static let sparseThreshold = 8 << 20

  /// Returns whether content that was cached at the last opening is still good.
  package func open(_ file: LiveItem) -> Bool {
    defer { (file.isAsLastOpened, file.wasOpened) = (true, true) }
    file.openCount += 1
    return file.isAsLastOpened
  }

  package func close(_ id: Int) throws {
    guard let file = known(id) else { return }
    if file.openCount > 1 { file.openCount -= 1 } else { try closeAll(file) }
  }

  func closeAll(_ file: LiveItem) throws {
    (file.openCount, file.failure) = (0, nil)
    guard file.isUnlinked, let file = try? item(file.id), file.isUnlinked else { return }
    try change(isRemoval: true) { try purge(file) }
  }

  /// The content in `range`, up to the file's end. The bytes last until the next call.
  package func read(_ file: LiveItem, range: Range<Int>) throws -> UnsafeRawBufferPointer {
    if !file.staged.isEmpty { try recordStaged() }
    return try content.read(file, range: range.clamped(to: 0..<file.size))
  }

  package func write(_ bytes: UnsafeRawBufferPointer, to file: LiveItem, at position: Int) throws {
    if let failure = file.failure.take() { throw failure }
    guard position <= Limits.itemSize - bytes.count else { throw ItemError.tooLarge }
    guard !bytes.isEmpty else { return }
    // Inside old content, the chunks at both ends are written again too.
    let margin = position < file.sealedEnd ? 2 * Layout.sealedChunkSize : 1024
    try change(cost: bytes.count + margin + (file.isChanged ? 0 : Self.stepCost)) {
      file.size = max(file.size, position + bytes.count)
      file.storedBytes? += bytes.count
      noteContentChanged(file)
      try content.write(bytes, to: file, at: position)
    }
  }

  package func resize(_ file: LiveItem, to size: Int) throws {
    guard size <= Limits.itemSize else { throw ItemError.tooLarge }
    let cost = Self.stepCost + Layout.sealedChunkSize
    try makeRoom(for: cost)
    if size < file.sealedEnd, !file.staged.isEmpty { try recordStaged() }
    // The chunk that holds the new end goes whole, and what stays of it is written again.
    let cut = size < file.sealedEnd ? try catalog.chunkStart(of: file.id, at: size) : size
    let kept = Array(try content.read(file, range: cut..<size))
    try change(cost: cost, isRemoval: size < file.size) {
      (file.size, file.storedBytes) = (size, nil)
      noteContentChanged(file)
      try content.truncate(file, to: cut)
      if !kept.isEmpty { try kept.withUnsafeBytes { try content.write($0, to: file, at: cut) } }
    }
  }

  /// The bytes that a file takes, roughly. Programs look for holes where it is below the size.
  package func storedBytes(of item: LiveItem) throws -> Int {
    guard item.size >= Self.sparseThreshold else { return item.size }
    if item.storedBytes == nil {
      let staged = item.staged.reduce(0) { $0 + $1.range.count }
      item.storedBytes = try catalog.storedBytes(of: item.id) + staged + item.dirty.weight
    }
    return min(item.size, item.storedBytes ?? 0)
  }

  /// The first position from `start` on that is in a hole, or that is not. Nil if there is none.
  package func seek(hole: Bool, in file: LiveItem, from start: Int) throws -> Int? {
    guard (0..<file.size).contains(start) else { return nil }
    if file.isContentChanged { try commit() }
    var position = start
    while let slice = try catalog.slices(of: file.id, overlapping: position..<file.size, limit: 1)
      .first
    {
      guard hole else { return max(start, slice.position) }
      guard slice.position <= position else { break }
      position = slice.extent.upperBound
    }
    return hole ? position : nil
  }

  /// What the vault holds, and what more it could with the room that its disk has.
  package func space() throws -> (usedBytes: Int, freeBytes: Int, items: Int) {
    let volume = catalog.volume
    let free = max(0, volume.freeSectors)
    return (
      (volume.capacitySectors - free) * Layout.sectorSize,
      free * Layout.sectorSize + (try volume.roomToGrow() ?? Limits.itemSize),
      try catalog.itemCount()
    )
  }

  /// As on any Linux file system, new content takes away the right to run as the file's owner.
  private func noteContentChanged(_ file: LiveItem) {
    let isGroupRunnable = file.attributes.mode & 0o010 != 0
    file.attributes.mode &= isGroupRunnable ? ~0o6000 : ~0o4000
    (file.attributes.modified, file.isContentChanged) = (.now, true)
    noteChanged(file)
  }
}
