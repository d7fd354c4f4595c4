import Platform
import Synchronization
import VaultStorage

/// Reads many files on all cores: small ones in batches, and each large one in parallel slices.
/// An item that fails is noted by name, and the rest go on.
final class BulkReader {
  /// Gives the file's stored content to a sink.
  typealias Content = (Vault.Sink) throws -> Void
  typealias Handler = (Content) throws -> Void

  private static let largeFile = 16 << 20
  private static let batchBytes = 4 << 20
  /// Each file may keep its folder open, so this also bounds open descriptors.
  private static let batchFolders = 16
  private static let batchFiles = 512

  private let vault: Vault
  private let job: Job
  private let pool: WorkerPool<ContentReader>
  private var batch: [(item: Item, slices: [Slice], handle: Handler)] = []
  private var batchSize = (bytes: 0, folders: 0)
  private let failures = Mutex<[Skipped]>([])

  init(vault: Vault, job: Job) {
    (self.vault, self.job) = (vault, job)
    pool = WorkerPool { try ContentReader(lane: vault.lane) }
  }

  /// Has `handle` called, now or later and on any thread.
  func add(_ item: Item, handle: @escaping Handler) throws {
    try job.check()
    let slices = try vault.catalog.read { try vault.catalog.slices(of: item.id) }
    guard item.size < Self.largeFile else {
      return try handle { try vault.read(slices, of: item.id, job: job, sink: $0) }
    }
    if batch.last?.item.path.names.dropLast() != item.path.names.dropLast() {
      batchSize.folders += 1
    }
    batch.append((item, slices, handle))
    batchSize.bytes += item.size
    if batchSize.bytes >= Self.batchBytes || batchSize.folders >= Self.batchFolders
      || batch.count >= Self.batchFiles
    {
      try submit()
    }
  }

  /// Notes a failure that concerns this item alone, and passes on any other.
  func attempt(_ item: Item, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch {
      let isFatal = [.cancelled, .locked].contains(Explanation(of: error).kind)
      if isFatal || (error as? SystemError)?.isOutOfSpace == true { throw error }
      failures.withLock { $0.append(Skipped(name: item.path.description, error: error)) }
    }
  }

  /// Waits for all files, and returns those that failed.
  func finish() throws -> [Skipped] {
    try submit()
    try pool.drain()
    return failures.withLock { $0.sorted { $0.name < $1.name } }
  }

  func close() { pool.close() }

  private func submit() throws {
    guard !batch.isEmpty else { return }
    try pool.submit { [batch, unowned self] reader in
      for (item, slices, handle) in batch {
        try attempt(item) {
          try handle { try vault.read(slices, of: item.id, with: reader, job: job, sink: $0) }
        }
      }
    }
    (batch, batchSize) = ([], (0, 0))
  }
}
