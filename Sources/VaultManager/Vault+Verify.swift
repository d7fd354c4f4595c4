import Platform
import VaultStorage

/// What `verify` found.
public struct VerifyReport: Sendable {
  public internal(set) var checkedItems = 0
  /// Items whose content cannot be read, and folders that cannot be listed in full.
  public internal(set) var damaged: [Skipped] = []
  /// Structures that had lost one of their two copies. They are mended unless the store is
  /// read-only.
  public internal(set) var weakened = 0
  /// Metadata blocks that have lost both.
  public internal(set) var lostBlocks = 0

  public var isWhole: Bool { damaged.isEmpty && lostBlocks == 0 }
}

extension Vault {
  /// Reads and authenticates everything, and mends metadata from its second copy.
  public func verify(job: Job = Job()) throws -> VerifyReport {
    var report = VerifyReport()
    (report.weakened, report.lostBlocks) = try catalog.read { try volume.checkMetadata(job: job) }
    job.expect((try? size(of: [.root])) ?? 0)
    let reader = BulkReader(vault: self, job: job)
    defer { reader.close() }
    func check(_ item: Item) throws {
      try reader.attempt(item) {
        if item.kind == .folder { try forEachChild(of: item, check) }
        if item.kind == .file { try reader.add(item) { content in try content { _, _ in } } }
      }
      if !item.path.isRoot { report.checkedItems += 1 }
    }
    try check(.root)
    report.damaged = try reader.finish()
    return report
  }
}
