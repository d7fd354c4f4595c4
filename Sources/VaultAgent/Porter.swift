import FoundationEssentials
import Platform
import VaultManager
import VaultWeb

/// The process that holds the web app's port and window, so that the lock screen outlives a lock
/// although the agent does not. It hands each connection, unread, to the store's agent, and starts
/// one if there is none. It never has a PIN, a key, a name or any content.
package enum Porter {
  package struct Order: Codable {
    let store: [UInt8]
    let ticket: String
    let opensWindow: Bool

    package init(store: FilePath, ticket: String, opensWindow: Bool) {
      (self.store, self.ticket, self.opensWindow) = (store.bytes, ticket, opensWindow)
    }
  }

  package struct Report: Codable {
    package var address: String?
    package var hasWindow = false
    var problem: String?
    var hint: String?
  }

  private struct Failure: ExplainedError { let explanation: Explanation }

  /// The hidden command that starts a porter. Its order comes over descriptor 3, and not as
  /// arguments, which every user can read.
  package static let commandName = "porter"
  private static let tick = Duration.milliseconds(250)
  /// An open page makes a connection at least once a minute.
  private static let ticksWithoutPage = Int(Duration.seconds(10 * 60) / tick)

  /// Returns once the app is served. The store's path must be absolute.
  package static func start(_ order: Order) throws -> Report {
    try Launch.checkAvailable()
    _ = try RuntimeFolder()
    let socket = try {
      let (ours, theirs) = try Socket.pair()
      try Host.spawnSelf(arguments: [Array(commandName.utf8)], passing: theirs.file)
      return ours
    }()
    try socket.send(json: order)
    guard let report: Report = try? socket.receiveJSON() else { throw AgentError.didNotStart }
    if let problem = report.problem {
      throw Failure(explanation: Explanation(.failed, problem, hint: report.hint))
    }
    return report
  }

  package static func serve() -> Never {
    let caller = Socket(file: Host.detachFromParent())
    do {
      // The window closes by itself when this process ends.
      try Signal.handle { _ in Host.exit(0) }
      try serve(caller.receiveJSON(), reportingTo: caller)
      Host.exit(0)
    } catch {
      let explanation = Explanation(of: error)
      try? caller.send(json: Report(problem: explanation.problem, hint: explanation.hint))
      Host.exit(1)
    }
  }

  private static func serve(_ order: Order, reportingTo caller: Socket) throws {
    let (folder, port, store) = (try RuntimeFolder(), try Loopback(), FilePath(bytes: order.store))
    let (roster, launch) = (try folder.roster(), Launch(port: port.port))
    try roster.join()
    let address = launch.address(ticket: order.ticket)
    let window = order.opensWindow ? try Window(showing: address) : nil
    try caller.send(json: Report(address: address, hasWindow: window != nil))
    let papers = try File.inMemory(holding: JSON.bytes(of: launch))
    var quietTicks = 0
    while window?.isOpen ?? (quietTicks < ticksWithoutPage) {
      quietTicks += 1
      guard let connection = port.accept(waiting: tick) else { continue }
      quietTicks = 0
      try? AgentClient(folder: folder, socketName: RuntimeFolder.socketName(forPlace: store))
        .handOver([connection, papers], store: store)
    }
    withExtendedLifetime(roster) {}
  }
}

extension Socket {
  /// As a memory file, which needs no framing.
  fileprivate func send(json value: some Encodable) throws {
    try send(0, files: [File.inMemory(holding: JSON.bytes(of: value))])
  }

  fileprivate func receiveJSON<Value: Decodable>() throws -> Value {
    guard let descriptor = try receive()?.descriptors.first else { throw AgentError.didNotStart }
    return try File(owning: descriptor, name: "a message").decodeJSON()
  }
}

extension File {
  func decodeJSON<Value: Decodable>() throws -> Value {
    try JSONDecoder().decode(Value.self, from: Data(content()))
  }
}
