import Platform
import Synchronization
import VaultManager

/// A vault served as a folder, until that is unmounted or the vault is locked.
///
/// Unchecked: `monitor` guards `threads` and `isEnding`, and `ending` guards `hasEnded`.
package final class Mount: @unchecked Sendable {
  private struct Latest { weak var mount: Mount? }

  private static let tick = Duration.milliseconds(250)
  /// An agent serves one vault, in one folder. A mount lives as long as its threads, so that the
  /// vault's keys do not outlast it here.
  private static let latest = Mutex(Latest())

  package let path: FilePath
  private let session: Session
  private let point: MountPoint
  private let tree: LiveTree
  private let fileSystem: FileSystem
  private let channel: Channel
  private let monitor = Monitor()
  private var threads = (isServing: false, isTending: false)
  private var isEnding = false
  private let ending = Monitor()
  private var hasEnded = false
  /// Keeps a command from returning while another thread still reports its changes.
  private let notifying = Monitor()

  /// Throws if a vault could not be mounted, so that nobody types a PIN in vain.
  package static func checkAvailable() throws {
    _ = try Fuse.shared.get()
    if !FilePath("/dev/fuse").exists { throw MountError.diagnosing("/") }
  }

  /// Returns once the folder is usable. The session must be keeping the vault open.
  @discardableResult
  package static func start(_ vault: Vault, at path: FilePath, session: Session, job: Job) throws
    -> Mount
  {
    try latest.withLock { latest in
      if let mount = latest.mount, MountTable.holds(mount.path),
        mount.monitor.withLock({ !mount.isEnding })
      {
        guard (try? path.resolved().bytes) == mount.path.bytes else {
          throw MountError.alreadyMounted(mount.path)
        }
        return mount
      }
      latest.mount?.end()
      let mount = try Mount(vault, at: MountPoint(preparing: path), session: session)
      do {
        try mount.begin()
        // A lock that came first has not called `end`, but has cancelled the job.
        try job.check()
      } catch {
        mount.end()
        throw error
      }
      latest.mount = mount
      return mount
    }
  }

  private init(_ vault: Vault, at point: MountPoint, session: Session) throws {
    (path, self.session, self.point, tree) = (point.path, session, point, try LiveTree(vault))
    let fileSystem = try FileSystem(tree: tree)
    self.fileSystem = fileSystem
    channel = try point.mount {
      try Channel(serving: fileSystem, at: point.path, readOnly: vault.isReadOnly)
    }
  }

  private func begin() throws {
    try monitor.withLock {
      try Thread.detach(serve)
      threads.isServing = true
      try Thread.detach(tend)
      threads.isTending = true
    }
    tree.vault.mountedDevice.store(
      try path.status().identity.device, ordering: .sequentiallyConsistent)
    session.afterEachRequest { [weak self] in self?.passOnChanges() }
    session.onClose { [weak self] in if let loss = self?.end() { throw loss } }
  }

  @Sendable private func serve() {
    channel.serve()
    monitor.withLock {
      threads.isServing = false
      monitor.broadcast()
    }
    end()
  }

  @Sendable private func tend() {
    while !monitor.withLock({ monitor.wait(atMost: Self.tick) { isEnding } }) {
      if fileSystem.wasUsed.exchange(false, ordering: .relaxed) { session.noteActivity() }
      // A failure reaches programs through their next write or fsync.
      try? tree.upkeep()
      passOnChanges()
    }
    monitor.withLock {
      threads.isTending = false
      monitor.broadcast()
    }
  }

  /// Tells the kernel what commands have changed.
  private func passOnChanges() {
    notifying.withLock {
      guard !fileSystem.isLocking.load(ordering: .acquiring) else { return }
      for item in (try? tree.perform(tree.takeOutdated)) ?? [] {
        if let place = item.formerPlace { channel.invalidate(place.name, in: place.folder) }
        channel.invalidate(item.id, withContent: true)
      }
    }
  }

  /// The order suits `panic`, which may kill the process at any step: first no more reading, and
  /// last the slow commit. Returns why that failed, if it did.
  @discardableResult
  private func end() -> (any Error)? {
    ending.withLock {
      guard !hasEnded else { return nil }
      hasEnded = true
      fileSystem.isLocking.store(true, ordering: .releasing)
      // A notification can wait for a request, so none may be under way once the serving stops.
      notifying.withLock { if monitor.withLock({ threads.isServing }) { emptyKernelCache() } }
      channel.stop()
      monitor.withLock {
        isEnding = true
        monitor.broadcast()
        monitor.wait { !threads.isServing }
      }
      let wasMounted = MountTable.holds(path)
      channel.unmount()
      if wasMounted { point.removeIfWritable() }
      monitor.withLock { monitor.wait { !threads.isTending } }
      tree.vault.mountedDevice.store(0, ordering: .sequentiallyConsistent)
      do { try tree.close() } catch { return error }
      return nil
    }
  }

  /// Without its attributes the kernel must ask before each read, and that is quick to bring
  /// about. Dropping the pages takes longer.
  private func emptyKernelCache() {
    let open = fileSystem.openCounts.withLock { Array($0.keys) }
    for id in open { channel.invalidate(id, withContent: false) }
    for id in open { channel.invalidate(id, withContent: true) }
    for id in (try? tree.perform(tree.cachedItems)) ?? [] {
      channel.invalidate(id, withContent: true)
    }
  }
}
