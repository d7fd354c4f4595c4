import CryptoLayer
import Platform
import VaultAgent
import VaultManager

/// Runs the user's editor in the caller's process, for a command that may run in the agent.
///
/// The text is in a folder in memory, which is also the editor's home and the only place where it
/// can write, so its swap, backup, undo and history files reach no disk.
final class Editor: Sendable {
  /// Each comes with a memory file: the text, or what went wrong.
  enum Message: UInt8 { case text, finished, failed }

  private static let settings = [
    ".vimrc", ".vim", ".nanorc", ".emacs", ".emacs.d", ".config", ".terminfo",
  ]

  let commandsEnd: Socket
  private let socket: Socket
  private let streams: [File]
  private let job = Job()
  private let running = Monitor()

  init(invocation: Invocation) throws {
    (socket, commandsEnd) = try Socket.pair()
    let screen = invocation.terminal
    streams = [screen ?? invocation.input, screen ?? invocation.error, invocation.error]
    try Thread.detach { self.running.withLock(self.serve) }
  }

  /// Ends the editor if it still runs, and returns once its folder is gone.
  func stop() {
    job.cancel()
    running.withLock {}
  }

  private func serve() {
    do {
      guard let text = try socket.receiveText(job: job)?.text else { return }
      try edit(text)
      try socket.send(.finished, text: [])
    } catch {
      try? socket.send(.failed, text: Array(Explanation(of: error).description.utf8))
    }
  }

  private func edit(_ text: [UInt8]) throws {
    guard let memory = [RuntimeFolder.path, "/dev/shm"].first(where: \.isInMemory) else {
      throw CommandError(
        .failed, "there is no folder in memory to edit in", hint: "Give the text on standard input."
      )
    }
    let home = memory.appending(Random.bytes(8).hex)
    try home.makeFolder()
    defer { try? home.removeTree() }
    let path = home.appending("note.md")
    try path.open(.createNew).write(text)
    let restoreEcho = streams[0].savingEcho()
    defer {
      restoreEcho()
      // An editor that was killed has left the note on its screen.
      if job.isCancelled, streams[1].isTerminal {
        try? streams[1].write(Array("\u{1B}[2J\u{1B}[?1049l".utf8))
      }
    }
    try watch(
      Thread.confiningWrites(to: home) { try self.start(editing: path, isConfined: $0) },
      editing: path, from: text)
  }

  private func start(editing path: FilePath, isConfined: Bool) throws -> ChildProcess {
    let home = path.parent
    // Unconfined, the user's settings could send the editor's own files to the disk.
    for name in Self.settings where isConfined && Host.home.appending(name).exists {
      try home.appending(name).makeLink(to: Host.home.appending(name).bytes)
    }
    var variables = ["HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].reduce(
      into: [:]) { $0[$1] = home.bytes }
    if !isConfined { variables["XDG_CONFIG_HOME"] = home.bytes }
    let editor = Host.variable("VISUAL") ?? Host.variable("EDITOR") ?? Array("editor".utf8)
    let words = [
      Array("sh".utf8), Array("-c".utf8), "exec ".utf8 + editor + " \"$0\"".utf8, path.bytes,
    ]
    return try ChildProcess(command: words, streams: streams, variables: variables)
  }

  /// Passes on each save at once, so that a lock loses only what was not saved.
  private func watch(_ editor: ChildProcess, editing path: FilePath, from original: [UInt8]) throws
  {
    var (saved, seen, outcome): ([UInt8], [UInt8], Bool?) = (original, original, nil)
    while outcome == nil {
      Thread.sleep(for: .milliseconds(20))
      try job.check()
      outcome = editor.hasEnded ? editor.wait() : nil
      guard let text = try? path.open(.withoutWaiting).content(upTo: Limits.noteLength + 1) else {
        continue
      }
      // A save under way is empty or changes from one look to the next.
      if text != saved, outcome == true || (text == seen && !text.isEmpty) {
        try socket.send(.text, text: text)
        saved = text
      }
      seen = text
    }
    guard outcome == true else {
      throw CommandError(
        .failed, "the editor failed", hint: "Set EDITOR to one that runs in a terminal.")
    }
  }
}

extension Socket {
  fileprivate func send(_ message: Editor.Message, text: [UInt8]) throws {
    try send(message.rawValue, files: [File.inMemory(holding: text)])
  }

  fileprivate func receiveText(job: Job) throws -> (message: Editor.Message?, text: [UInt8])? {
    guard let (byte, descriptors) = try receive(job: job) else { return nil }
    let files = descriptors.map { File(owning: $0, name: "the editor's text") }
    return (Editor.Message(rawValue: byte), try files.first?.content() ?? [])
  }
}

extension Context {
  /// Opens `text` in the caller's editor, and calls `save` each time that the user saves it.
  func edit(_ text: String, save: (String) throws -> Void) throws {
    guard let socket = console.invocation.editor.map(Socket.init) else {
      throw AgentError.otherVersion
    }
    console.resumeEcho()
    try socket.send(.text, text: Array(text.utf8))
    while let (message, text) = try socket.receiveText(job: job), message != .finished {
      guard message == .text else { throw CommandError(.failed, text.text) }
      try save(text.text)
    }
  }
}
