import Platform
import Synchronization
import VaultManager
import VaultWeb

/// The process that keeps a vault open and runs its callers' commands. It ends when the vault is
/// locked, so that nothing of the vault stays in any process.
///
/// Unchecked: `monitor` guards `connections`.
package final class Agent: @unchecked Sendable {
  /// Runs one command line and returns its exit status. The last argument says whether the job
  /// was cancelled by its caller, and not by a lock.
  package typealias Runner =
    @Sendable (Invocation, Session, Job, _ wasInterrupted: @escaping @Sendable () -> Bool) -> Int32

  /// The hidden command that starts an agent. Its one argument is the store's path.
  package static let commandName = "agent"
  private static let tick = Duration.milliseconds(250)

  private static let web = Mutex<WebApp?>(nil)

  /// The web app of this process, if it is an agent.
  package static var webApp: WebApp? { web.withLock { $0 } }

  private let session: Session
  private let socketPath: FilePath
  private let run: Runner
  private let idleWorker: IdleWorker
  private let monitor = Monitor()
  private var connections = 0

  package static func serve(
    store: FilePath, run: @escaping Runner, whenIdle work: @escaping IdleWorker.Work
  ) throws -> Never {
    let listener = Socket(file: Host.detachFromParent())
    Host.scrubFreedMemory()
    let folder = try RuntimeFolder()
    let name = RuntimeFolder.socketName(forPlace: store)
    let agent = Agent(
      session: Session(path: store, isPrivate: false), socketPath: folder[name], run: run,
      work: work)
    web.withLock {
      $0 = WebApp(
        session: agent.session, isCurrent: { RuntimeFolder.socketName(forPlace: store) == name },
        mayEnd: { agent.endIfUnused() })
    }
    try Signal.handle { agent.lock($0 == .panic ? .panic : .shutdown) }
    let roster = try folder.roster()
    try roster.join()
    agent.watchLogind()
    // The caller that started the agent is waiting already, so the first round cannot end it.
    while true {
      if let socket = try? listener.accept(waiting: tick) { agent.start(serving: socket) }
      agent.session.lockIfIdle()
      if agent.session.takeNotedActivity() || agent.monitor.withLock({ agent.connections > 0 }) {
        agent.idleWorker.makeWay()
      }
      agent.idleWorker.startIfQuiet()
      withExtendedLifetime(roster) { agent.endIfUnused() }
    }
  }

  private init(
    session: Session, socketPath: FilePath, run: @escaping Runner, work: @escaping IdleWorker.Work
  ) {
    idleWorker = IdleWorker(session: session, work: work)
    (self.session, self.socketPath, self.run) = (session, socketPath, run)
  }

  private func lock(_ cause: LockCause) {
    Self.webApp?.markSpent()
    session.lock(cause)
    endIfUnused()
  }

  /// Without logind, everything else still works.
  private func watchLogind() {
    let (started, isReady) = (Monitor(), Flag())
    let markReady: @Sendable () -> Void = {
      isReady.set()
      started.withLock { started.broadcast() }
    }
    try? Thread.detach {
      defer { markReady() }
      try? Logind().watch(ready: markReady) { event in
        switch event {
        case .suspend: self.lock(.suspend)
        case .shutdown: self.lock(.shutdown)
        case .screenLock: self.lock(.screenLock)
        case .logout: self.lock(.logout)
        }
      }
    }
    _ = started.withLock { started.wait(atMost: .milliseconds(500)) { isReady.isSet } }
  }

  private func start(serving socket: Socket) {
    monitor.withLock { connections += 1 }
    do {
      try Thread.detach { self.finish(socket, status: self.serve(socket)) }
    } catch {
      finish(socket, status: nil)
    }
  }

  private func serve(_ socket: Socket) -> UInt8? {
    do {
      guard let (byte, descriptors) = try socket.receive() else { return nil }
      if byte == Wire.visitor, descriptors.count == 2 {
        let files = descriptors.map { File(owning: $0, name: "a connection") }
        try Self.webApp?.serve(files[0], of: files[1].decodeJSON())
        return Wire.accepted
      }
      idleWorker.makeWay()
      Self.webApp?.markSpent()
      let invocation = try Wire.receive(after: byte, with: descriptors, from: socket)
      let (job, interrupted) = (Job(), Flag())
      try Thread.detach {
        // Ctrl-C, or the caller's death.
        _ = try? socket.receive()
        interrupted.set()
        job.cancel()
      }
      try socket.send(Wire.accepted)
      return UInt8(clamping: run(invocation, session, job) { interrupted.isSet })
    } catch AgentError.otherVersion {
      return Wire.refused
    } catch {
      return nil
    }
  }

  private func finish(_ socket: Socket, status: UInt8?) {
    if let status { try? socket.send(status) }
    monitor.withLock { connections -= 1 }
    endIfUnused()
    socket.shutDown()
  }

  private func endIfUnused() {
    monitor.withLock {
      guard connections == 0, !session.isInUse, Self.webApp?.isNeeded != true else { return }
      try? socketPath.remove()
      Host.exit(0)
    }
  }
}

private final class Flag: Sendable {
  private let value = Atomic(false)

  var isSet: Bool { value.load(ordering: .sequentiallyConsistent) }
  func set() { value.store(true, ordering: .sequentiallyConsistent) }
}
