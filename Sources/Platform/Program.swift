import CLinux
import Glibc

/// Another program of this user's, running with mvault's environment. For one thread.
package final class Program {
  private let id: pid_t
  private var status: Int32?

  /// `streams` become its standard input, output and error.
  package init(_ arguments: [[UInt8]], streams: [File], variables: [String: [UInt8]] = [:]) throws {
    var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, file) in streams.enumerated() {
      posix_spawn_file_actions_adddup2(&actions, file.descriptor, Int32(number))
    }
    // mvault's own handling of signals is not the child's.
    var (none, all) = (sigset_t(), sigset_t())
    sigfillset(&all)
    posix_spawnattr_init(&attributes)
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    let settings = variables.map { Array("\($0)=".utf8) + $1 }
    let words = ([Array("env".utf8)] + settings + arguments).map { strdup($0.asCString) }
    defer { for word in words { free(word) } }
    var child = pid_t()
    let code = posix_spawn(&child, "/usr/bin/env", &actions, &attributes, words + [nil], environ)
    guard code == 0 else {
      throw SystemError(code: code, operation: "start", subject: arguments[0].printable)
    }
    id = child
  }

  deinit {
    guard status == nil else { return }
    kill(id, SIGKILL)
    waitpid(id, nil, 0)
  }

  /// Whether it ended well. Nil while it runs.
  package var succeeded: Bool? {
    var code: Int32 = 0
    if status == nil, waitpid(id, &code, WNOHANG) == id { status = code }
    return status.map { $0 == 0 }
  }

  /// Runs a program to its end. Returns nil if it succeeds, and otherwise what it printed.
  package static func complaint(of arguments: [String]) throws -> String? {
    let output = try File.inMemory()
    let program = try Program(
      arguments.map { Array($0.utf8) }, streams: [File.inMemory(), output, output])
    while program.succeeded == nil { Thread.sleep(for: .milliseconds(2)) }
    return try program.succeeded == true
      ? nil : output.content().split(separator: UInt8(ascii: "\n")).first?.printable ?? ""
  }
}
