import Platform
import Synchronization
import VaultAgent
import VaultManager

/// Runs command lines of this process: in the store's agent if there is one, and otherwise here.
final class Dispatcher: Sendable {
  private struct State {
    var job: Job?
    var signal: Signal?
    var roster: Roster?
  }

  static let shared = Dispatcher()

  private let state = Mutex(State())

  static func main(_ arguments: [[UInt8]]) -> Never {
    try? Signal.handle(with: shared.receive)
    var invocation = Invocation(arguments: arguments)
    let status = shared.run(&invocation)
    if let signal = shared.lastSignal, signal != .panic, status != 0 { signal.endProcess() }
    Host.exit(status)
  }

  /// The signal that stopped the latest job, if one did.
  var lastSignal: Signal? { state.withLock { $0.signal } }

  /// Lets a last command run after a signal.
  func forgetSignal() { state.withLock { $0.signal = nil } }

  /// Runs `body` with a job that signals cancel.
  func withJob<Value>(_ body: (Job) throws -> Value) rethrows -> Value {
    let job = Job()
    let outer = state.withLock { state in
      if state.signal == .interrupt { state.signal = nil }
      if state.signal != nil { job.cancel() }
      defer { state.job = job }
      return state.job
    }
    defer { state.withLock { $0.job = outer } }
    return try body(job)
  }

  /// Makes this process one that `panic` stops.
  func joinRoster() {
    state.withLock { state in
      guard state.roster == nil else { return }
      state.roster = try? RuntimeFolder().roster()
      try? state.roster?.join()
    }
  }

  /// Returns the exit status. With `mayAsk` false the command gets no terminal.
  func run(_ invocation: inout Invocation, mayAsk: Bool = true) -> Int32 {
    do {
      let arguments = try Arguments(parsing: invocation.arguments)
      // Before anything is opened, which could take the number that was named.
      invocation.secrets = try Self.secrets(of: arguments)
      invocation.folder = try? FilePath(".").open(.anchor)
      invocation.terminal = mayAsk ? File.terminal() : nil
      let editor = arguments.command.usesEditor ? try Editor(invocation: invocation) : nil
      defer { editor?.stop() }
      invocation.editor = editor?.commandsEnd.file
      return try withJob { [invocation] job in
        try runInAgent(invocation, arguments, job: job) ?? runHere(invocation, arguments, job: job)
      }
    } catch {
      return Console(invocation, job: nil).report(error)
    }
  }

  private func receive(_ signal: Signal) {
    state.withLock { state in
      // A second one ends the process: a store is safe from that at any moment.
      if state.job?.isCancelled == true, signal != .panic { signal.endProcess() }
      state.signal = signal
      state.job?.cancel()
    }
  }

  private func runInAgent(_ invocation: Invocation, _ arguments: Arguments, job: Job) throws
    -> Int32?
  {
    let (place, store) = (arguments.command.place, arguments.storePath)
    guard place != .caller, !arguments.has(.help) else { return nil }
    let name = try? RuntimeFolder.socketName(for: store)
    if place == .agent, let name {
      return try AgentClient(folder: RuntimeFolder(), socketName: name).runStartingAgent(
        invocation, store: store, job: job)
    }
    guard let folder = try? RuntimeFolder() else { return nil }
    var failure: Int32?
    if place == .everyAgent, name == nil || arguments.namedStore == nil {
      var quiet = invocation
      quiet.output = try File.inMemory()
      for other in try folder.socketNames() where other != name {
        let status = try AgentClient(folder: folder, socketName: other).run(quiet, job: job)
        if status != 0 { failure = failure ?? status }
      }
    }
    let status = try name.flatMap {
      try AgentClient(folder: folder, socketName: $0).run(invocation, job: job)
    }
    return failure ?? status
  }

  private func runHere(_ invocation: Invocation, _ arguments: Arguments, job: Job) -> Int32 {
    joinRoster()
    return Context.run(invocation, Session(path: arguments.storePath, isPrivate: true), job) {
      self.lastSignal != .panic
    }
  }

  private static func secrets(of arguments: Arguments) throws -> File? {
    try arguments.number(.pinFD).map { number in
      let file = File(borrowing: Int32(clamping: number), name: "descriptor \(number)")
      guard file.isOpen else {
        throw arguments.misuse("--pin-fd \(number) is not an open descriptor")
      }
      return file
    }
  }

  /// Stops every other mvault process of this user. False if one could not be stopped.
  func stopOthers(grace: Duration) throws -> Bool {
    try (state.withLock { $0.roster } ?? RuntimeFolder().roster()).stopOthers(grace: grace)
  }
}

extension Arguments {
  /// The store that the user chose, if any.
  var namedStore: [UInt8]? { bytes(.store) ?? Host.variable("MVAULT_STORE") }
  var storePath: FilePath {
    namedStore.map { FilePath(bytes: $0) } ?? StoreEnvironment.defaultStorePath
  }
}
