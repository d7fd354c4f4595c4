import CryptoLayer
import Platform
import VaultStorage

extension Store {
  /// Destroys every vault and the device record, and removes the file. It needs no PIN.
  ///
  /// The keys die first. The header goes last, so that this can be run again if it is stopped.
  public func destroy(job: Job = Job()) throws {
    defer { close() }
    try file.checkWritable()
    let target = try info.path.resolved()
    try info.device.destroy()
    try file.overwrite([Layout.keyTableOffset..<Layout.rowsOffset], job: Job())
    // A recovery blob needs only a root, and any row may hold two.
    let homes = (0..<(try area.rowCount())).lazy.flatMap { row in
      [Side.first, .second].map { Home(anchor: row, side: $0) }
    }
    for offset in homes.flatMap(\.rootOffsets) {
      try file.write(Random.bytes(Layout.sectorSize), at: offset)
    }
    try file.sync()
    let rows = Layout.rowsOffset..<(try file.disk.size())
    job.expect(rows.count)
    try file.overwrite([rows, 0..<Layout.keyTableOffset], job: job)
    try target.remove()
    _ = try unlessMissing(info.path.remove)
    try target.syncParent()
  }
}
