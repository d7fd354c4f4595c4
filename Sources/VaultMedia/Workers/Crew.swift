import MediaWorker
import Platform
import VaultManager
import VaultStorage

/// Whose requests a worker may serve. An operation whose result may leave the vault has a team of
/// its own, so that a file which took over a worker cannot slip other items into that result.
final class Team: Sendable {
  static let readers = Team()
}

/// One worker process, and the socket to it.
final class WorkerProcess: Sendable {
  let process: ChildProcess
  let channel: Channel
  let team: Team

  fileprivate init(program: FilePath, team: Team) throws {
    self.team = team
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

  private let monitor = Monitor()
  private var idle: [WorkerProcess] = []
  private var busy: [WorkerProcess] = []
  private var isClosed = false

  /// Waits for a turn. A new worker has yet to say that it is confined.
  func hire(program: FilePath, team: Team, job: Job) throws -> (WorkerProcess, isNew: Bool) {
    try monitor.withLock {
      while !monitor.wait(atMost: .milliseconds(50), until: { busy.count < Self.width }) {
        try job.check()
      }
      guard !isClosed else { throw Database.Closed() }
      while let index = idle.lastIndex(where: { $0.team === team }) {
        let worker = idle.remove(at: index)
        guard Supervisor.shared.release(worker.process), !worker.process.hasEnded else { continue }
        busy.append(worker)
        return (worker, false)
      }
      let worker = try WorkerProcess(program: program, team: team)
      busy.append(worker)
      return (worker, true)
    }
  }

  func dismiss(_ worker: WorkerProcess, keeping: Bool) {
    monitor.withLock {
      busy.removeAll { $0 === worker }
      monitor.broadcast()
      guard keeping, !isClosed else { return worker.process.kill() }
      let patience = Duration.seconds(worker.team === Team.readers ? 60 : 2)
      Supervisor.shared.watch(worker.process, until: .now + patience, job: nil)
      idle.append(worker)
      if idle.count > Self.width {
        idle.remove(at: idle.firstIndex { $0.team !== Team.readers } ?? 0).process.kill()
      }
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
