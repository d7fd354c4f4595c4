import Platform
import VaultAgent
import VaultManager

/// All that one run of a command has. It is the same in the agent and in the caller's process.
final class Context {
  let arguments: Arguments
  let console: Console
  let session: Session
  let request: Session.Request
  private var status: Int32 = 0
  var hasPrintedJSON = false

  private init(arguments: Arguments, console: Console, session: Session, request: Session.Request) {
    (self.arguments, self.console, self.session, self.request) = (
      arguments, console, session, request
    )
  }

  @Sendable static func run(
    _ invocation: Invocation, _ session: Session, _ job: Job, wasInterrupted: @Sendable () -> Bool
  ) -> Int32 {
    let parsed = Result { try Arguments(parsing: invocation.arguments) }
    let outlastsLock = (try? parsed.get().command.outlastsLock) == true
    let console = Console(invocation, job: outlastsLock ? nil : job)
    let request = session.begin(job)
    let outcome = Result {
      try Context(
        arguments: parsed.get(), console: console, session: session,
        request: request
      ).run()
    }
    // Before any message, which could block on a pipe that nobody reads while a lock waits.
    session.end(request)
    console.resumeEcho()
    do {
      let status = try outcome.get()
      // Only now, so that a prompt which nobody answers keeps no vault open.
      try? console.clearSecrets()
      return status
    } catch is Job.Cancelled {
      let problem = wasInterrupted() ? "interrupted" : "stopped, because the vault was locked"
      return console.report(CommandError(wasInterrupted() ? .cancelled : .locked, problem))
    } catch {
      try? console.flush()
      return console.report(error)
    }
  }

  var job: Job { request.job }
  var operands: [[UInt8]] { arguments.operands }
  var vaultPaths: [VaultPath] { operands.map { VaultPath(bytes: $0) } }
  var wantsJSON: Bool { arguments.has(.json) }

  func has(_ option: Option) -> Bool { arguments.has(option) }

  /// A path on this machine, as the caller means it.
  func filePath(_ bytes: [UInt8]) throws -> FilePath {
    guard !bytes.isEmpty else { throw arguments.misuse("a path is empty") }
    guard console.invocation.folder != nil || bytes.first == FilePath.separator else {
      throw CommandError(
        .failed, "the working folder cannot be opened", hint: "Give an absolute path.")
    }
    return FilePath(bytes: bytes, base: console.invocation.folder)
  }

  func filePath(_ option: Option) throws -> FilePath? { try arguments.bytes(option).map(filePath) }

  /// Prints the command's result: `json` under --json, and otherwise `lines`.
  func output(_ json: some Encodable, lines: @autoclosure () -> [String] = []) throws {
    guard wantsJSON else { return try lines().forEach(console.print) }
    try console.write(JSON.bytes(of: json) + "\n".utf8)
    hasPrintedJSON = true
  }

  /// Prints a list of any length, as a JSON array or through `plain`, without holding all of it.
  func outputList<Element>(
    json: @escaping (Element) -> JSON, plain: @escaping (Element) throws -> Void,
    _ produce: ((Element) throws -> Void) throws -> Void
  ) throws {
    guard wantsJSON else { return try produce(plain) }
    var (page, isFirst): ([JSON], Bool) = ([], true)
    func writePage() throws {
      try console.write((isFirst ? "[" : page.isEmpty ? "" : ",").utf8)
      try console.write(JSON.bytes(of: page).dropFirst().dropLast())
      (page, isFirst) = ([], false)
    }
    try produce { element in
      page.append(json(element))
      if page.count == 1000 { try writePage() }
    }
    try writePage()
    try console.print("]")
    hasPrintedJSON = true
  }

  /// Sets the exit status of a command that ran to its end, but did not succeed in full.
  func fail(_ kind: Explanation.Kind) { fail(status: kind.exitStatus) }
  func fail(status: Int32) { self.status = max(self.status, status) }

  /// Names what was left out, with each next step once, and sets the exit status.
  func reportSkipped(_ skipped: [Skipped], as verb: String = "skipped") {
    var hints: [String] = []
    for item in skipped {
      let explanation = Explanation(of: item.error)
      console.note("mvault: \(verb) \(item.name): \(explanation.problem)")
      if let hint = explanation.hint, !hints.contains(hint) { hints.append(hint) }
      fail(explanation.kind == .damaged ? .damaged : .failed)
    }
    for hint in hints { console.note("mvault: hint: \(hint)") }
  }

  /// Throws now if `confirm` would have nobody to ask.
  func checkCanConfirm() throws {
    guard has(.yes) || console.invocation.terminal != nil else {
      throw CommandError(
        .usage, "this needs confirming, and there is no terminal", hint: "Pass --yes.")
    }
  }

  /// Throws unless the user agrees: with --yes, with "y", or by typing `word` if there is one.
  func confirm(_ question: String, byTyping word: String? = nil) throws {
    try checkCanConfirm()
    guard !has(.yes) else { return }
    let agrees =
      try word.map { try console.ask("\(question) Type '\($0)' to go on:").lowercased() == $0 }
      ?? console.askYesOrNo(question)
    guard agrees else { throw CommandError(.failed, "not confirmed, so nothing was changed") }
  }

  private func run() throws -> Int32 {
    if has(.help), arguments.command.name != Command.help.name {
      try console.write(Help.page(of: arguments.command).utf8)
    } else {
      try arguments.command.run(self)
      if wantsJSON, !hasPrintedJSON { try output(["ok": status == 0] as JSON) }
    }
    try console.flush()
    return status
  }
}
