import CLinux
import Glibc

/// The signals that mvault answers. They arrive on a thread, where any code may run.
package enum Signal: Int32, CaseIterable, Sendable {
  case hangUp = 1
  case interrupt = 2
  /// SIGUSR1, from `mvault panic`.
  case panic = 10
  case terminate = 15

  /// Call this before any other thread starts. Closed pipes and file-size limits become errors.
  package static func handle(with handler: @escaping @Sendable (Signal) -> Void) throws {
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    var handled = sigset_t()
    for signal in allCases {
      // One that is ignored, as under nohup, stays so.
      var action = sigaction()
      sigaction(signal.rawValue, nil, &action)
      let isIgnored = unsafeBitCast(action.__sigaction_handler, to: Int.self) == 1
      if signal != .hangUp || !isIgnored { sigaddset(&handled, signal.rawValue) }
    }
    pthread_sigmask(SIG_BLOCK, &handled, nil)
    try Thread.detach { [handled] in
      var (handled, number): (sigset_t, Int32) = (handled, 0)
      while sigwait(&handled, &number) == 0 { Signal(rawValue: number).map(handler) }
    }
  }

  /// Ends the process as this signal would have, so that a shell sees it was interrupted.
  package func endProcess() -> Never {
    var set = sigset_t()
    sigaddset(&set, rawValue)
    signal(rawValue, SIG_DFL)
    pthread_sigmask(SIG_UNBLOCK, &set, nil)
    raise(rawValue)
    Host.exit(128 + rawValue)
  }
}
