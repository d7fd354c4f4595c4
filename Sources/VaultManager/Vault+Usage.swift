import Platform
import VaultStorage

/// What fills a vault.
public struct Usage: Sendable {
  public struct Share: Sendable {
    public internal(set) var files = 0
    public internal(set) var bytes = 0
  }

  public internal(set) var byCategory: [Category: Share] = [:]
  /// Files whose type is not known yet. The agent works through them while it is idle.
  public internal(set) var unexamined = Share()
  /// The folders at the top, largest first. The top folder stands for the files directly in it.
  public internal(set) var byFolder: [(path: VaultPath, share: Share)] = []
  /// What the disk that holds the store has free, where it says.
  public let diskFreeBytes: Int?
  /// When the last backup of the whole vault began.
  public let lastBackup: Timestamp?
  /// Files that were added or changed since then.
  public internal(set) var newerThanBackup = 0
}

extension Vault {
  /// Goes through the whole catalog. It first spends up to `patience` on files of unknown type, if
  /// they are few.
  public func usage(patience: Duration = .seconds(2), job: Job = Job()) throws -> Usage {
    // Without libmagic, or room to keep its answers, files stay unexamined.
    _ = try? examineFewFiles(within: patience, job: job)
    try job.check()
    return try catalog.read {
      let lastBackup = try catalog.setting("backup").integer
      var usage = Usage(
        diskFreeBytes: try lane.file.disk.availableBytes(),
        lastBackup: lastBackup.map { Timestamp(seconds: $0) })
      let query = """
        SELECT id, kind, size, max(added, modified), name, (SELECT category FROM details WHERE item = id)
        FROM items WHERE parent = ?
        """
      var folders: [(path: VaultPath, share: Usage.Share)] = [(.root, Usage.Share())]
      var waiting = [(id: Item.root.id, top: 0)]
      while let (id, top) = waiting.popLast() {
        try job.check()
        try catalog.database.step(query, [.integer(id)]) { row in
          if row.integer(1) == Item.Kind.folder.rawValue {
            if id == Item.root.id {
              folders.append((VaultPath(names: [row.blob(4)]), Usage.Share()))
            }
            waiting.append((row.integer(0), id == Item.root.id ? folders.count - 1 : top))
          }
          guard row.integer(1) == Item.Kind.file.rawValue else { return true }
          func count(in share: inout Usage.Share) {
            (share.files, share.bytes) = (share.files + 1, share.bytes &+ row.integer(2))
          }
          count(in: &folders[top].share)
          if let category = Category(rawValue: row.text(5)) {
            count(in: &usage.byCategory[category, default: Usage.Share()])
          } else {
            count(in: &usage.unexamined)
          }
          if row.integer(3) > lastBackup ?? .min { usage.newerThanBackup += 1 }
          return true
        }
      }
      usage.byFolder = folders.filter { $0.share.files > 0 }.sorted {
        $0.share.bytes > $1.share.bytes
      }
      return usage
    }
  }
}
