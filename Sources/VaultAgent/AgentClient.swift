import Platform

/// Hands command lines to the agent of one store.
package struct AgentClient {
  private let folder: RuntimeFolder
  private let socketName: String

  package init(folder: RuntimeFolder, socketName: String) {
    (self.folder, self.socketName) = (folder, socketName)
  }

  /// The exit status, or nil if there is no agent. Cancelling `job` is Ctrl-C.
  package func run(_ invocation: Invocation, job: Job) throws -> Int32? {
    guard let socket = try Socket.connect(to: socketName, in: folder.file) else { return nil }
    return try exchange(invocation, over: socket, job: job)
  }

  /// As `run`, but starts an agent for the store if there is none.
  package func runStartingAgent(_ invocation: Invocation, store: FilePath, job: Job) throws -> Int32
  {
    // An agent that is just ending takes no more requests, so the first try may come to nothing.
    for _ in 0..<3 {
      if let status = try exchange(invocation, over: connectOrStart(store: store), job: job) {
        return status
      }
    }
    throw AgentError.didNotStart
  }

  /// Gives files to the store's agent, which is started if need be, as a porter does.
  func handOver(_ files: [File], store: FilePath) throws {
    for _ in 0..<5 {
      let socket = try connectOrStart(store: store)
      try? socket.send(Wire.visitor, files: files)
      if (try? socket.receive()?.byte) == Wire.accepted { return }
    }
    throw AgentError.didNotStart
  }

  private func connectOrStart(store: FilePath) throws -> Socket {
    let turn = try folder["."].open(.folder)
    guard try turn.lock(waiting: .seconds(5)) else { throw AgentError.didNotStart }
    defer { turn.unlock() }
    if let socket = try Socket.connect(to: socketName, in: folder.file) { return socket }
    // Whatever is there was left by an agent that was killed.
    try? folder[socketName].remove()
    // Listening and connecting first means that nobody has to wait for the agent to be ready.
    let listener = try Socket.listen(as: socketName, in: folder.file)
    guard let socket = try Socket.connect(to: socketName, in: folder.file) else {
      throw AgentError.didNotStart
    }
    try Host.spawnSelf(
      arguments: [Array(Agent.commandName.utf8), (unlessMissing(store.resolved) ?? store).bytes],
      passing: listener.file)
    return socket
  }

  private func exchange(_ invocation: Invocation, over socket: Socket, job: Job) throws -> Int32? {
    try? Wire.send(invocation, over: socket)
    guard let answer = try? socket.receive()?.byte else { return nil }
    guard answer == Wire.accepted else { throw AgentError.otherVersion }
    // The agent may be killed while it has the echo off.
    let restoreEcho = invocation.terminal?.savingEcho()
    defer { restoreEcho?() }
    var status: UInt8?
    do {
      status = try socket.receive(job: job)?.byte
    } catch is Job.Cancelled {
      try? socket.send(Wire.interrupt)
      status = try? socket.receive()?.byte
    } catch {}
    guard let status else { throw AgentError.ended }
    // An agent that has locked ends here. Waiting for that means its memory is gone on return.
    _ = try? socket.receive()
    return Int32(status)
  }
}
