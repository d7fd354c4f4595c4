import Platform
import Synchronization
import VaultManager

/// The web app inside an agent: who may ask what, and what is being answered.
package final class WebApp: Sendable {
  private struct State {
    var launches: [String: Launch] = [:]
    var exchanges: [ObjectIdentifier: Exchange] = [:]
    var visits: [Visit] = []
    /// Connections that have not asked anything yet.
    var newcomers = 0
    var lastArrival = ContinuousClock.now - .seconds(60)
    var lastAnswer = ContinuousClock.now - .seconds(60)
    /// Whether this process has seen a PIN or a vault.
    var isSpent = false
  }

  private static let tick = Duration.milliseconds(50)

  let session: Session
  /// Whether this is still the agent of the file at the store's path.
  private let isCurrent: @Sendable () -> Bool
  private let mayEnd: @Sendable () -> Void
  private let state = Mutex(State())
  private let server = Mutex<HTTPServer?>(nil)

  /// `mayEnd` is called whenever `isNeeded` may have become false.
  package init(
    session: Session, isCurrent: @escaping @Sendable () -> Bool,
    mayEnd: @escaping @Sendable () -> Void
  ) {
    (self.session, self.isCurrent, self.mayEnd) = (session, isCurrent, mayEnd)
  }

  /// Whether the process should go on although no vault is open. One that has seen a secret only
  /// finishes its answers: the lock screen then gets a new one.
  package var isNeeded: Bool {
    state.withLock { state in
      let now = ContinuousClock.now
      guard state.isSpent else {
        return !state.exchanges.isEmpty
          || now - max(state.lastArrival, state.lastAnswer) < .seconds(2)
      }
      return state.exchanges.values.contains(where: \.isOwedAnswer)
        || state.newcomers > 0 && now - state.lastArrival < .milliseconds(100)
    }
  }

  package func markSpent() { state.withLock { $0.isSpent = true } }

  package func serve(_ connection: File, of launch: Launch) throws {
    state.withLock { state in
      for host in launch.hosts { state.launches[host] = launch }
      (state.newcomers, state.lastArrival) = (state.newcomers + 1, .now)
    }
    try server.withLock { server in
      if server == nil {
        server = try HTTPServer { Exchange($0, app: self) }
        try Thread.detach(tend)
      }
      return server
    }?.serve(connection)
  }

  /// A word with which one page, within a minute, enters the vault that the request keeps open.
  package func ticket(to vault: Vault, for request: Session.Request) throws -> String {
    try admit(to: vault, for: request).issueTicket()
  }

  func admit(to vault: Vault, for request: Session.Request) throws -> Visit {
    try session.keepOpen(vault, for: request)
    let visit = Visit(vault)
    state.withLock { $0.visits.append(visit) }
    session.onClose { [weak visit] in visit.map(self.end) }
    // A lock that came first has not called that, but has cancelled the job.
    do { try request.job.check() } catch {
      end(visit)
      throw error
    }
    return visit
  }

  func visit(where isMeant: (Visit) -> Bool) -> Visit? {
    state.withLock { $0.visits }.first(where: isMeant)
  }

  func job(named name: String) -> Job? {
    state.withLock { $0.exchanges.values.first { $0.jobName == name }?.job }
  }

  /// Counts an exchange in, and returns the launch that its Host header names.
  func begin(_ exchange: Exchange, host: String) throws -> Launch {
    let launch = state.withLock { state in
      state.exchanges[ObjectIdentifier(exchange)] = exchange
      state.newcomers = max(0, state.newcomers - 1)
      return state.launches[host]
    }
    guard let launch else { throw WebError.forbidden }
    return launch
  }

  func end(_ exchange: Exchange) {
    state.withLock { state in
      state.exchanges[ObjectIdentifier(exchange)] = nil
      state.lastAnswer = .now
    }
    mayEnd()
  }

  /// A connection outlives the making or replacing of a store, whose agent is then another one.
  func checkCurrent() throws {
    guard !isCurrent() else { return }
    markSpent()
    throw WebError.askAgain
  }

  /// Whether a browser should keep its connection after an answer.
  var keepsConnections: Bool {
    (!state.withLock { $0.isSpent } || session.timeLeft != nil) && isCurrent()
  }

  private func end(_ visit: Visit) {
    visit.end()
    state.withLock { state in
      state.visits.removeAll { $0 === visit }
      // Under the lock, since the descriptor is the exchange's only until that ends.
      for exchange in state.exchanges.values { exchange.cutOff(ifServing: visit) }
    }
  }

  /// libmicrohttpd does not notice that a browser has left while an answer is being worked out.
  @Sendable private func tend() {
    while true {
      Thread.sleep(for: Self.tick)
      state.withLock { for exchange in $0.exchanges.values { exchange.cancelIfAbandoned() } }
    }
  }
}
