import Glibc
import Synchronization

/// A long operation, as another thread sees it: how far it is, and a way to stop it.
public final class Job: Sendable {
  /// The operation was stopped. What it had committed stays.
  public struct Cancelled: ExplainedError {
    public var explanation: Explanation { Explanation(.cancelled, "stopped") }
  }

  private let cancelled = Atomic(false)
  private let done = Atomic(0)
  private let total = Atomic(0)
  private let blockedThreads = Mutex<[pthread_t]>([])

  public init() {}

  public var isCancelled: Bool { cancelled.load(ordering: .sequentiallyConsistent) }
  public var doneBytes: Int { done.load(ordering: .relaxed) }
  /// Zero while the total is unknown.
  public var totalBytes: Int { total.load(ordering: .relaxed) }

  /// Makes the operation throw `Cancelled` soon, even if it waits on a pipe or a terminal.
  public func cancel() {
    guard !cancelled.exchange(true, ordering: .sequentiallyConsistent),
      blockedThreads.withLock({ !$0.isEmpty })
    else { return }
    // A handler without SA_RESTART makes the blocked call return. SIGURG is otherwise ignored.
    var action = sigaction()
    action.__sigaction_handler.sa_handler = { _ in }
    sigaction(SIGURG, &action, nil)
    try? Thread.detach {
      // Repeated, because a signal may land just before the call blocks.
      while self.blockedThreads.withLock({ !$0.map { pthread_kill($0, SIGURG) }.isEmpty }) {
        Thread.sleep(for: .milliseconds(1))
      }
    }
  }

  package func check() throws { if isCancelled { throw Cancelled() } }
  package func expect(_ bytes: Int) { total.wrappingAdd(bytes, ordering: .relaxed) }
  package func advance(_ bytes: Int) { done.wrappingAdd(bytes, ordering: .relaxed) }

  /// Runs a system call so that `cancel` makes it fail with EINTR.
  package func interruptibly(_ call: () -> Int) throws -> Int {
    let thread = pthread_self()
    blockedThreads.withLock { $0.append(thread) }
    defer {
      let code = errno
      blockedThreads.withLock { $0.removeAll { $0 == thread } }
      errno = code
    }
    try check()
    return call()
  }
}
