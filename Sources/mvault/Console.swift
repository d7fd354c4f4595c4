import CryptoLayer
import LockPolicy
import Platform
import VaultAgent
import VaultManager

/// The caller's streams and terminal. Data goes to standard output, and nothing else does.
final class Console {
  private static let bufferLimit = 64 << 10

  let invocation: Invocation
  private let job: Job?
  private var pending: [UInt8] = []
  private var restoreEcho: (() -> Void)?
  private var isShowingSecret = false

  init(_ invocation: Invocation, job: Job?) { (self.invocation, self.job) = (invocation, job) }

  private(set) lazy var isOutputTerminal = invocation.output.isTerminal
  /// Whether secrets come from a person, who can be asked again.
  var isInteractive: Bool { invocation.secrets == nil && invocation.terminal != nil }

  func write(_ bytes: some Sequence<UInt8>) throws {
    pending += bytes
    if pending.count >= Self.bufferLimit { try flush() }
  }

  func print(_ line: String) throws { try write((line + "\n").utf8) }

  /// A name for standard output: escaped on a terminal, and as it is for a program.
  func shown(_ name: [UInt8]) -> [UInt8] { isOutputTerminal ? Array(name.printable.utf8) : name }

  /// Lines of text for standard output. A terminal only displays them.
  func shown(text: String) -> String {
    guard isOutputTerminal else { return text }
    return text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      .map {
        $0.split(separator: "\t", omittingEmptySubsequences: false).map(\.utf8.printable).joined(
          separator: "\t")
      }
      .joined(separator: "\n")
  }

  func flush() throws {
    defer { pending.removeAll(keepingCapacity: true) }
    try invocation.output.write(pending, job: job)
  }

  /// Writes a secret to standard output, with no copy in ordinary memory. It is shown only
  /// once, so not even Ctrl-C stops it.
  func printSecret(_ secret: SecureBytes, after label: String) throws {
    try invocation.output.write(pending + label.utf8)
    pending = []
    try secret.withBytes { try invocation.output.write($0) }
    try invocation.output.write([UInt8(ascii: "\n")])
    isShowingSecret = isShowingSecret || (isInteractive && isOutputTerminal)
  }

  /// Tells the user something, on standard error.
  func note(_ line: String) {
    try? invocation.error.write(
      Array((line + "\n").utf8), job: job?.isCancelled == false ? job : nil)
  }

  /// As `note`, but only for a person who is watching.
  func remark(_ line: String) { if invocation.error.isTerminal { note(line) } }

  /// Says what failed and what to do, and returns the exit status.
  func report(_ error: any Error) -> Int32 {
    // A reader that has seen enough is not worth a message.
    if (error as? SystemError)?.isClosedPipe == true { return 1 }
    let explanation = Explanation(of: error)
    note(
      "mvault: \(explanation.problem)" + (explanation.hint.map { "\nmvault: hint: \($0)" } ?? ""))
    return explanation.kind.exitStatus
  }

  /// The next line of `--pin-fd`, or else a line typed without echo. Nil at the end of the input.
  func readSecret(_ prompt: String) throws -> SecureBytes? {
    if let secrets = invocation.secrets { return try readLine(from: secrets) }
    guard let terminal = invocation.terminal else { throw StoreError.locked }
    defer { try? terminal.write([UInt8(ascii: "\n")]) }
    // It stays off while Argon2id runs, when a quick typist has begun the next secret already.
    let restore = try terminal.stopEcho()
    restoreEcho = restoreEcho ?? restore
    try terminal.write(Array("\(prompt): ".utf8), job: job)
    let line = try readLine(from: terminal)
    // The rest of a line that is too long must not reach the shell.
    var last = line
    while last?.count ?? 0 > PIN.byteLimit + 1 { last = try readLine(from: terminal) }
    return line
  }

  /// Call this before the user types anything that is no secret, and when the command ends.
  func resumeEcho() { restoreEcho.take()?() }

  /// Shows a new passphrase on the terminal alone.
  func showPassphrase(_ text: SecureBytes, after label: String) throws {
    guard let terminal = invocation.terminal else { return }
    try terminal.write(Array(label.utf8))
    try text.withBytes { try terminal.write($0) }
    try terminal.write([UInt8(ascii: "\n")])
    isShowingSecret = true
  }

  /// Waits for the user, and then takes any secret that was shown out of the scrollback.
  func clearSecrets() throws {
    guard isShowingSecret else { return }
    isShowingSecret = false
    _ = try ask("\nPress Enter when you have written it down, and the screen will be cleared.")
    clearScreen()
  }

  /// Asks on the terminal, and returns the answer without the spaces around it.
  func ask(_ question: String) throws -> String {
    guard let terminal = invocation.terminal else { return "" }
    resumeEcho()
    try terminal.write(Array("\(question) ".utf8), job: job)
    return (try readLine(from: terminal)?.exposed.text ?? "").split(separator: " ").joined(
      separator: " ")
  }

  func askYesOrNo(_ question: String) throws -> Bool {
    ["y", "yes"].contains(try ask("\(question) [y/N]").lowercased())
  }

  /// Clears the terminal and its scrollback.
  func clearScreen() { try? invocation.terminal?.write(Array("\u{1B}[H\u{1B}[2J\u{1B}[3J".utf8)) }

  private func readLine(from file: File) throws -> SecureBytes? {
    var count: Int?
    let line = try SecureBytes(capacity: PIN.byteLimit + 2) {
      count = try file.readLine(into: $0, job: job)
      return count ?? 0
    }
    return count == nil ? nil : line
  }
}
