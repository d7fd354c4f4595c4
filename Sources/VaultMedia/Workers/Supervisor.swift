import MediaWorker
import Platform

/// The one thread that starts workers, and kills those that are overdue or no longer wanted.
///
/// The kernel kills a worker when the thread that started it ends, so that must be a thread which
/// lasts as long as the process. Unchecked: `monitor` guards all state.
final class Supervisor: @unchecked Sendable {
  private struct Watch {
    weak var process: ChildProcess?
    let deadline: ContinuousClock.Instant
    let job: Job?
  }

  static let shared = Supervisor()

  private let monitor = Monitor()
  private var isRunning = false
  private var orders: [() -> Void] = []
  private var watches: [Int32: Watch] = [:]

  func start(_ program: FilePath, socket: Socket) throws -> ChildProcess {
    try monitor.withLock {
      if !isRunning { try Thread.detach { self.run() } }
      isRunning = true
      var result: Result<ChildProcess, any Error>?
      orders.append {
        result = Result {
          try ChildProcess(
            program, arguments: ["mvault", Worker.commandName], environment: Worker.environment,
            files: [3: socket.file])
        }
      }
      monitor.broadcast()
      while true {
        if let result { return try result.get() }
        monitor.wait { result != nil }
      }
    }
  }

  /// Kills the process at `deadline` or when `job` is cancelled, unless `release` comes first.
  func watch(_ process: ChildProcess, until deadline: ContinuousClock.Instant, job: Job?) {
    monitor.withLock { watches[process.id] = Watch(process: process, deadline: deadline, job: job) }
  }

  /// False if it was too late.
  @discardableResult
  func release(_ process: ChildProcess) -> Bool {
    monitor.withLock { watches.removeValue(forKey: process.id) != nil }
  }

  private func run() {
    var killed: [ChildProcess] = []
    monitor.withLock {
      while true {
        monitor.wait(atMost: .milliseconds(50)) { !orders.isEmpty }
        while let order = orders.popLast() { order() }
        monitor.broadcast()
        killed.removeAll(where: \.hasEnded)
        let now = ContinuousClock.now
        for (id, watch) in watches where watch.deadline < now || watch.job?.isCancelled == true {
          watch.process?.kill()
          killed += [watch.process].compactMap { $0 }
          watches[id] = nil
        }
      }
    }
  }
}
