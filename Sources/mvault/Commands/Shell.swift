import Platform
import VaultAgent
import VaultManager

extension Command {
  static let shell = Command(
    name: "shell", summary: "a prompt for mvault commands that keeps no history",
    secrets: "the PIN",
    details: """
      Tab completes commands and the vault's paths. Leaving it, with 'exit' or Ctrl-D, locks
      the vault and clears the screen and its scrollback.
      """,
    examples: ["shell"], place: .caller
  ) { context in
    Host.scrubFreedMemory()
    try Shell(context: context).run()
  }
}

private struct Shell {
  let context: Context

  func run() throws {
    if context.session.path.exists, context.has(.pinFD) || capture("config") == nil {
      let pinFD = context.arguments.text(.pinFD).map { ["--pin-fd=\($0)"] } ?? []
      let status = run((["unlock"] + pinFD).map { Array($0.utf8) })
      // Without a PIN that works, `recover` must still be possible where no history is kept.
      guard status == 0 || (context.console.isInteractive && Dispatcher.shared.lastSignal == nil)
      else { return context.fail(status: status) }
      if status != 0 { context.console.note("No vault is open. 'unlock' and 'recover' work here.") }
    }
    defer {
      context.console.clearScreen()
      Dispatcher.shared.forgetSignal()
      _ = capture("lock", "--store", context.session.path.bytes)
    }
    context.console.remark("Type 'help' for the commands, and 'exit' to lock and leave.")
    let editor = LineEditor(completer: completions)
    while [nil, .interrupt].contains(Dispatcher.shared.lastSignal) {
      do {
        guard let line = try Dispatcher.shared.withJob(editor.readLine), handle(line) else {
          return
        }
      } catch is Job.Cancelled {
        context.console.note("")
      }
    }
  }

  /// False if the user wants to leave.
  private func handle(_ line: [UInt8]) -> Bool {
    guard var words = LineEditor.words(of: line) else {
      context.console.note("mvault: a quote is not closed")
      return true
    }
    if words.first?.text == "mvault" { words.removeFirst() }
    switch words.first?.text {
    case "exit", "quit": return false
    case "clear": context.console.clearScreen()
    case nil, "shell": break
    default: _ = run(words.map(Self.expandingHome))
    }
    return true
  }

  private func run(_ words: [[UInt8]], into file: File? = nil, errors: File? = nil) -> Int32 {
    let store = context.arguments.bytes(.store).map { [Array("--store=".utf8) + $0] } ?? []
    var invocation = Invocation(arguments: store + words)
    (invocation.output, invocation.error) = (file ?? invocation.output, errors ?? invocation.error)
    return Dispatcher.shared.run(&invocation, mayAsk: file == nil)
  }

  /// The output of a command that may ask nothing. Nil if it fails.
  private func capture(_ command: String, _ option: String? = nil, _ operand: [UInt8]? = nil)
    -> [UInt8]?
  {
    let words = [Array(command.utf8), option.map { Array($0.utf8) }, operand].compactMap { $0 }
    guard let file = try? File.inMemory(), let errors = try? File.inMemory(),
      run(words, into: file, errors: errors) == 0
    else { return nil }
    return try? file.content()
  }

  private func completions(after words: [[UInt8]]) -> [[UInt8]] {
    let (before, word) = (words.dropLast().map(\.text), words.last ?? [])
    let choices = Command.choices(after: before)
    guard word.first != UInt8(ascii: "-"),
      Command.all.contains(where: { before.starts(with: $0.words) })
    else {
      return choices.map { Array($0.utf8) }
    }
    let folder = word.lastIndex(of: FilePath.separator).map { Array(word[...$0]) } ?? []
    let isOutside = choices.last == Command.files
    let names =
      isOutside
      ? Self.files(in: folder)
      : capture("ls", "--null", "/".utf8 + folder)?.split(separator: 0).map(Array.init)
    return (names ?? []).map { folder + $0 }
  }

  private static func files(in folder: [UInt8]) -> [[UInt8]]? {
    let path = FilePath(bytes: expandingHome(folder + ".".utf8))
    return try? path.open(.folder).names().map { name in
      (try? path.appending(name).status(followingLink: true).kind) == .folder
        ? name + "/".utf8 : name
    }
  }

  private static func expandingHome(_ word: [UInt8]) -> [UInt8] {
    word.starts(with: "~/".utf8) ? Host.home.bytes + word.dropFirst() : word
  }
}
