import LockPolicy
import Platform

/// Why a vault was locked, as its log says.
public enum LockCause: String, Sendable {
  /// `mvault lock`, and also a PIN of another vault: the log must not tell them apart.
  case requested
  case idle, panic, suspend, logout
  case screenLock = "screen lock"
  case shutdown
}

/// A store and the one vault in it that is in use, shared by the requests that run at a time.
/// The agent keeps a session for as long as it lives; a command on its own has one to itself.
///
/// Unchecked: `monitor` guards all state, that of its requests too.
package final class Session: @unchecked Sendable {
  /// One command or call, from `begin` to `end`. It can only ever reach one of the served vaults.
  package final class Request: @unchecked Sendable {
    package let job: Job
    fileprivate let generation: Int
    fileprivate var usesVault = false
    fileprivate var isActivity = false

    fileprivate init(job: Job, generation: Int) { (self.job, self.generation) = (job, generation) }
  }

  package let path: FilePath
  /// Whether it will only ever serve one request.
  package let isPrivate: Bool
  package let environment: StoreEnvironment
  private let monitor = Monitor()
  /// Taken before `monitor`, by whoever changes which vault is in use.
  private let switchLock = Monitor(recursive: true)
  private var openStore: Store?
  private var vault: Vault?
  /// Counts the vaults that were closed.
  private var generation = 0
  /// Set while the vault stays open between requests.
  private var timer: IdleTimer?
  private var isClosing = false
  private var hasNotedActivity = false
  private var requests: [Request] = []
  private var closeHandlers: [@Sendable () throws -> Void] = []
  private var requestHandler: (@Sendable () -> Void)?

  package init(path: FilePath, isPrivate: Bool, environment: StoreEnvironment = StoreEnvironment())
  {
    (self.path, self.isPrivate, self.environment) = (path, isPrivate, environment)
  }

  /// The idle time left, or nil if no vault is being kept open.
  package var timeLeft: Duration? { monitor.withLock { timer?.remaining } }
  package var isInUse: Bool { monitor.withLock { vault != nil || isClosing || !requests.isEmpty } }

  package func begin(_ job: Job) -> Request {
    monitor.withLock {
      let request = Request(job: job, generation: generation)
      requests.append(request)
      return request
    }
  }

  /// Closes the vault and the store, unless they are kept open or another request needs them.
  package func end(_ request: Request) {
    monitor.withLock { request.usesVault ? requestHandler : nil }?()
    monitor.withLock {
      requests.removeAll { $0 === request }
      if request.isActivity { timer?.jobEnded() }
      if !isClosing { closeIfUnused() }
      monitor.broadcast()
    }
  }

  /// The store, opened by `open` or in the usual way if this is its first use.
  package func store(open: (() throws -> Store)? = nil) throws -> Store {
    try switchLock.withLock {
      if let openStore = monitor.withLock({ openStore }) { return openStore }
      let store = try open?() ?? Store(at: path, environment: environment)
      monitor.withLock { openStore = store }
      return store
    }
  }

  /// The vault that was being kept open when the request began, if it still is.
  package func servedVault(for request: Request, isActivity: Bool = true) -> Vault? {
    monitor.withLock {
      guard timer != nil, request.generation == generation else { return nil }
      attach(request, isActivity: isActivity)
      return vault
    }
  }

  /// Makes `selected` the vault in use. If another one is, that is first locked.
  package func select(_ selected: Vault, for request: Request) throws {
    try switchLock.withLock {
      if monitor.withLock({ vault != nil && vault !== selected }) {
        close(.requested, sparing: request) { $0.usesVault }
      }
      try monitor.withLock {
        try request.job.check()
        vault = selected
        attach(request, isActivity: true)
      }
    }
  }

  /// Keeps the request's vault open until it is locked or has been idle for `timeout`.
  package func keepOpen(for request: Request, timeout: Duration) throws {
    try monitor.withLock {
      try request.job.check()
      if timer == nil {
        timer = IdleTimer(limit: timeout, clock: environment.clock)
        for user in requests where user.usesVault { attach(user, isActivity: true) }
      }
      timer?.limit = timeout
    }
  }

  /// Changes the idle limit of a vault that is being kept open.
  package func setTimeout(_ timeout: Duration) { monitor.withLock { timer?.limit = timeout } }

  /// Has `handler` called once, just before the vault in use is closed or given to one request.
  /// It throws if changes were lost.
  package func onClose(_ handler: @escaping @Sendable () throws -> Void) {
    monitor.withLock { closeHandlers.append(handler) }
  }

  /// Has `handler` called, in place of any earlier one, as each request that used the vault ends.
  package func afterEachRequest(_ handler: @escaping @Sendable () -> Void) {
    monitor.withLock { requestHandler = handler }
  }

  /// Starts the idle time again, for use that comes through no request.
  package func noteActivity() {
    monitor.withLock {
      timer?.jobBegan()
      timer?.jobEnded()
      hasNotedActivity = true
    }
  }

  /// Whether `noteActivity` was called since this last was.
  package func takeNotedActivity() -> Bool {
    monitor.withLock {
      defer { hasNotedActivity = false }
      return hasNotedActivity
    }
  }

  /// Stops all other use of the request's vault, for a change after which it is gone.
  package func takeOver(by request: Request) throws {
    try switchLock.withLock {
      try request.job.check()
      wait(for: stop { $0.usesVault && $0 !== request }.users, unless: request)
      monitor.withLock { closeIfUnused() }
    }
  }

  /// Stops every request but `caller`, logs the cause and closes the vault. It always does, and
  /// returns the reason if changes that were waiting for a commit were lost.
  @discardableResult
  package func lock(_ cause: LockCause, by caller: Request? = nil) -> (any Error)? {
    // Before the switch lock, which a request that is to be stopped may hold.
    for request in monitor.withLock({ requests }) where request !== caller { request.job.cancel() }
    return switchLock.withLock { close(cause, sparing: caller) { _ in true } }
  }

  package func lockIfIdle() { if timeLeft == .zero { lock(.idle) } }

  @discardableResult
  private func close(
    _ cause: LockCause, sparing caller: Request?, stopping isAffected: (Request) -> Bool
  ) -> (any Error)? {
    let (stopped, wasKeptOpen, loss) = stop { $0 !== caller && isAffected($0) }
    let detail = cause.rawValue + (loss == nil ? "" : "; unsaved changes were lost")
    if wasKeptOpen { monitor.withLock { vault }?.record(.lock, detail) }
    monitor.withLock { takeVault() }?.close()
    // A stopped writer may still be filling sectors that a new opening would take for free.
    wait(for: stopped, unless: caller)
    monitor.withLock { closeIfUnused() }
    return loss
  }

  /// Ends the serving of the vault, and cancels the requests that `isAffected` picks. Returns
  /// those of them that use the vault. The caller must end the state of closing.
  private func stop(_ isAffected: (Request) -> Bool) -> (
    users: [Request], wasKeptOpen: Bool, loss: (any Error)?
  ) {
    let (users, wasKeptOpen, handlers) = monitor.withLock {
      defer { closeHandlers = [] }
      isClosing = true
      for request in requests {
        request.isActivity = false
        if isAffected(request) { request.job.cancel() }
      }
      return (
        requests.filter { isAffected($0) && $0.usesVault }, timer.take() != nil, closeHandlers
      )
    }
    var loss: (any Error)?
    for handler in handlers {
      do { try handler() } catch { loss = error }
    }
    return (users, wasKeptOpen, loss)
  }

  private func closeIfUnused() {
    isClosing = false
    if timer == nil, !requests.contains(where: \.usesVault) { takeVault()?.close() }
    if vault == nil, requests.isEmpty { openStore.take()?.close() }
  }

  private func wait(for stopped: [Request], unless caller: Request?) {
    monitor.withLock {
      func isOver() -> Bool {
        !requests.contains { request in stopped.contains { $0 === request } }
      }
      // In steps, since a caller that is itself stopped may be what the others wait for.
      while !monitor.wait(atMost: .milliseconds(20), until: isOver), caller?.job.isCancelled != true
      {}
    }
  }

  private func attach(_ request: Request, isActivity: Bool) {
    request.usesVault = true
    guard isActivity, !request.isActivity, timer != nil else { return }
    request.isActivity = true
    timer?.jobBegan()
  }

  private func takeVault() -> Vault? {
    if vault != nil { generation += 1 }
    return vault.take()
  }
}
