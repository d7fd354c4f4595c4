/// Threads that each own some scratch space, so that memory is bounded by their number.
///
/// One thread feeds the pool. Unchecked: `monitor` guards all state.
package final class WorkerPool<Scratch: AnyObject>: @unchecked Sendable {
  package typealias Task = (Scratch) throws -> Void

  /// An idle worker, lent to the feeding thread until it calls `start` or `giveBack`.
  /// Unchecked: the pool's monitor guards `task`.
  package final class Worker: @unchecked Sendable {
    package let scratch: Scratch
    fileprivate var task: Task?
    fileprivate var hasThread = false
    fileprivate init(scratch: Scratch) { self.scratch = scratch }
  }

  /// More threads than cores, so that the cores stay busy while some threads wait for the disk.
  package static var defaultWidth: Int { min(Thread.coreCount + 2, 8) }

  private let monitor = Monitor()
  private let width: Int
  private let makeScratch: () throws -> Scratch
  private var idle: [Worker] = []
  private var made = 0
  private var running = 0
  private var failure: (any Error)?
  private var isClosed = false

  package init(width: Int = defaultWidth, makeScratch: @escaping () throws -> Scratch) {
    self.width = width
    self.makeScratch = makeScratch
  }

  /// Waits for an idle worker. Throws the first error of any task so far.
  package func acquire() throws -> Worker {
    try monitor.withLock {
      monitor.wait { !idle.isEmpty || made < width }
      if let failure { throw failure }
      if let worker = idle.popLast() { return worker }
      let worker = Worker(scratch: try makeScratch())
      made += 1
      return worker
    }
  }

  /// Runs `task` exactly once: on the worker's thread, or here if no thread can be started.
  package func start(_ worker: Worker, _ task: @escaping Task) {
    if !worker.hasThread { worker.hasThread = (try? Thread.detach { self.serve(worker) }) != nil }
    monitor.withLock {
      running += 1
      worker.task = task
      monitor.broadcast()
    }
    if !worker.hasThread { runTask(of: worker) }
  }

  package func submit(_ task: @escaping Task) throws { start(try acquire(), task) }

  package func giveBack(_ worker: Worker) { monitor.withLock { idle.append(worker) } }

  /// Waits for every task, and throws the first error.
  package func drain() throws {
    try monitor.withLock {
      monitor.wait { running == 0 }
      if let failure { throw failure }
    }
  }

  /// Waits for every task and ends the threads. Every pool must be closed.
  package func close() {
    monitor.withLock {
      monitor.wait { running == 0 }
      isClosed = true
      idle = []
      monitor.broadcast()
    }
  }

  private func serve(_ worker: Worker) {
    while monitor.withLock({
      monitor.wait { worker.task != nil || isClosed }
      return worker.task != nil
    }) {
      runTask(of: worker)
    }
  }

  /// The task and all it captured are released before it counts as done.
  private func runTask(of worker: Worker) {
    let result = Result { try monitor.withLock { worker.task.take() }?(worker.scratch) }
    monitor.withLock {
      if case .failure(let error) = result, failure == nil { failure = error }
      running -= 1
      idle.append(worker)
      monitor.broadcast()
    }
  }
}

/// Lets parallel tasks take one step in the order of their tickets, which count from 0.
/// Unchecked: `monitor` guards all state.
package final class Turnstile: @unchecked Sendable {
  private let monitor = Monitor()
  private var next = 0
  private var isJammed = false

  package init() {}

  /// Runs `step` after all earlier tickets, unless one of them threw.
  package func pass(_ ticket: Int, _ step: () throws -> Void) rethrows {
    let mayPass = monitor.withLock {
      monitor.wait { next == ticket }
      return !isJammed
    }
    var succeeded = false
    defer {
      monitor.withLock {
        isJammed = !succeeded
        next += 1
        monitor.broadcast()
      }
    }
    guard mayPass else { return }
    try step()
    succeeded = true
  }
}
