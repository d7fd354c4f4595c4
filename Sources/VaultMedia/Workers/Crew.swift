import MediaWorker
import Platform
import VaultManager
import VaultStorage

/// One worker process, and the socket to it.
final class WorkerProcess: Sendable {
  let process: ChildProcess
  let channel: Channel

  fileprivate init(program: FilePath) throws {
    let (ours, theirs) = try Socket.pair()
    process = try Supervisor.shared.start(program, socket: theirs)
    channel = Channel(socket: ours)
  }
}

/// The workers of one open vault. They are used again, since loading a library costs more than a
/// thumbnail does, and they end when the vault is closed.
///
/// Unchecked: `monitor` guards all state.
final class Crew: VaultCompanion, @unchecked Sendable {
  /// More than there are cores, so that long jobs do not hold up a page that someone waits for.
  private static let width = min(Thread.coreCount, 8) + 2
  private static let idleLimit = Duration.seconds(60)

  private let monitor = Monitor()
  private var idle: [WorkerProcess] = []
  private var busy: [WorkerProcess] = []
  private var isClosed = false

  /// Waits for a turn. A `fresh` worker has seen no other item. A new one has yet to say that it
  /// is confined.
  func hire(program: FilePath, fresh: Bool, job: Job) throws -> (WorkerProcess, isNew: Bool) {
    try monitor.withLock {
      while !monitor.wait(atMost: .milliseconds(50), until: { busy.count < Self.width }) {
        try job.check()
      }
      guard !isClosed else { throw Database.Closed() }
      while !fresh, let worker = idle.popLast() {
        guard Supervisor.shared.release(worker.process) else { continue }
        busy.append(worker)
        return (worker, false)
      }
      let worker = try WorkerProcess(program: program)
      busy.append(worker)
      return (worker, true)
    }
  }

  func dismiss(_ worker: WorkerProcess, keeping: Bool) {
    monitor.withLock {
      busy.removeAll { $0 === worker }
      monitor.broadcast()
      guard keeping, !isClosed else { return worker.process.kill() }
      Supervisor.shared.watch(worker.process, until: .now + Self.idleLimit, job: nil)
      idle.append(worker)
    }
  }

  func vaultClosed() {
    monitor.withLock {
      isClosed = true
      for worker in idle + busy { worker.process.kill() }
      idle = []
    }
  }
}
