import Glibc
import Platform

/// What a program left behind.
struct Outcome: CustomStringConvertible {
  /// The exit status, or 128 plus the signal that ended it.
  let status: Int32
  let bytes: [UInt8]
  let error: String

  var output: String { String(decoding: bytes, as: UTF8.self) }
  var lines: [String] { output.split(separator: "\n").map(String.init) }
  var json: JSONValue { JSONValue(parsing: bytes) }
  var description: String {
    "exit \(status)\nout: \(output.prefix(2000))\nerr: \(error.suffix(2000))"
  }

  struct Failed: Error { let outcome: Outcome }

  /// Throws unless the program exited with 0.
  @discardableResult
  func succeeding() throws -> Outcome {
    guard status == 0 else { throw Failed(outcome: self) }
    return self
  }
}

/// A child in a session of its own, so that it has no terminal to ask on.
final class Subprocess {
  let id: pid_t
  private let output: File
  private let error: File

  /// `secrets` are the lines on descriptor 3.
  init(
    _ arguments: [String], environment: [String: String], folder: FilePath, input: File? = nil,
    secrets: [String] = []
  ) throws {
    (output, error) = (try File.inMemory(), try File.inMemory())
    let files = [
      try input ?? File(holding: []), output, error,
      try File(holding: Array(secrets.map { $0 + "\n" }.joined().utf8)),
    ]
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, file) in files.enumerated() {
      posix_spawn_file_actions_adddup2(&actions, file.descriptor, Int32(number))
    }
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    var (none, all) = (sigset_t(), sigset_t())
    sigfillset(&all)
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    let newSession: Int32 = 0x80
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | newSession))
    let words = (["env", "-C", folder.text] + arguments).map { strdup($0) }
    let variables = environment.map { strdup("\($0)=\($1)") }
    defer { for text in words + variables { free(text) } }
    var child = pid_t()
    let code = withExtendedLifetime(files) {
      posix_spawnp(&child, "env", &actions, &attributes, words + [nil], variables + [nil])
    }
    guard code == 0 else {
      throw SystemError(code: code, operation: "start", subject: arguments[0])
    }
    id = child
  }

  func signal(_ number: Int32) { kill(id, number) }

  /// Waits for the end. A child that outstays `limit` is killed.
  @discardableResult
  func wait(atMost limit: Duration = .seconds(180)) throws -> Outcome {
    var status: Int32 = 0
    if !eventually(within: limit, { waitpid(id, &status, WNOHANG) != 0 }) {
      kill(-id, SIGKILL)
      waitpid(id, &status, 0)
    }
    return Outcome(
      status: status & 0x7F == 0 ? status >> 8 & 0xFF : 128 + status & 0x7F,
      bytes: try output.content(), error: String(decoding: try error.content(), as: UTF8.self))
  }
}

/// Polls until `condition` holds. False if it never did.
func eventually(within limit: Duration = .seconds(30), _ condition: () throws -> Bool) rethrows
  -> Bool
{
  let start = ContinuousClock.now
  while try !condition() {
    let elapsed = ContinuousClock.now - start
    guard elapsed < limit else { return false }
    Thread.sleep(for: min(.milliseconds(1) + elapsed / 20, .milliseconds(50)))
  }
  return true
}
