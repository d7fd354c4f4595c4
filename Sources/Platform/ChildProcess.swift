import Glibc
import Synchronization

/// A program that this process started. It is killed with the last reference to it.
package final class ChildProcess: Sendable {
  package let id: Int32
  /// Set once the child is collected, after which its ID may be another process's.
  private let status = Mutex<Int32?>(nil)

  /// Starts a helper with nothing of this process but `files`, under the numbers that are their
  /// keys. A nil `environment` is this process's own. Ctrl-C reaches it only through its owner.
  package init(
    _ program: FilePath, arguments: [String], environment: [String]?, files: [Int32: File]
  ) throws {
    id = try Self.spawn(
      program, arguments: arguments.map { Array($0.utf8) }, environment: environment, files: files)
  }

  /// Starts a program as a shell would. `streams` become its standard input, output and error.
  package init(command: [[UInt8]], streams: [File], variables: [String: [UInt8]] = [:]) throws {
    let settings = variables.map { Array("\($0)=".utf8) + $1 }
    id = try Self.spawn(
      "/usr/bin/env", arguments: [Array("env".utf8)] + settings + command,
      files: Dictionary(uniqueKeysWithValues: zip(0..., streams)), resettingSignals: true)
  }

  deinit {
    kill()
    _ = wait()
  }

  package func kill() { status.withLock { if $0 == nil { Glibc.kill(id, SIGKILL) } } }

  /// Waits for its end, and says whether it exited with 0.
  package func wait() -> Bool {
    while !hasEnded { Thread.sleep(for: .microseconds(200)) }
    return status.withLock { $0 == 0 }
  }

  package var hasEnded: Bool {
    status.withLock { status in
      var raw: Int32 = -1
      if status == nil, waitpid(id, &raw, WNOHANG) != 0 { status = raw }
      return status != nil
    }
  }

  /// Runs a program to its end. Returns nil if it succeeds, and otherwise its first line.
  package static func complaint(of command: [String]) throws -> String? {
    let output = try File.inMemory()
    let child = try ChildProcess(
      command: command.map { Array($0.utf8) }, streams: [File.inMemory(), output, output])
    guard !child.wait() else { return nil }
    return try output.content().split(separator: UInt8(ascii: "\n")).first?.printable ?? ""
  }

  /// Standard streams that are not among `files` are /dev/null.
  static func spawn(
    _ program: FilePath, arguments: [[UInt8]], environment: [String]? = nil, files: [Int32: File],
    resettingSignals: Bool = false
  ) throws -> pid_t {
    var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, file) in files.sorted(by: { $0.key < $1.key }) {
      posix_spawn_file_actions_adddup2(&actions, file.descriptor, number)
    }
    for stream: Int32 in 0...2 where files[stream] == nil {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
    }
    posix_spawnattr_init(&attributes)
    if resettingSignals {
      var (none, all) = (sigset_t(), sigset_t())
      sigfillset(&all)
      posix_spawnattr_setsigmask(&attributes, &none)
      posix_spawnattr_setsigdefault(&attributes, &all)
      posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    }
    let words = arguments.map { strdup($0.asCString) }
    let variables = environment?.map { strdup($0) }
    defer { for text in words + (variables ?? []) { free(text) } }
    var child = pid_t()
    func spawn(_ variables: UnsafePointer<UnsafeMutablePointer<CChar>?>) -> Int32 {
      posix_spawnp(&child, program.bytes.asCString, &actions, &attributes, words + [nil], variables)
    }
    let code = withExtendedLifetime(files) {
      variables.map { spawn($0 + [nil]) } ?? spawn(environ)
    }
    guard code == 0 else {
      throw SystemError(code: code, operation: "start", subject: program.description)
    }
    return child
  }
}

extension Host {
  /// Becomes another program, whose standard output is `output`. The `kept` files stay open.
  package static func become(
    _ program: FilePath, arguments: [String], output: File, keeping kept: [File]
  ) throws -> Never {
    try output.becomeStandardOutput()
    for file in kept { _ = fcntl(file.descriptor, F_SETFD, 0) }
    execv(program.bytes.asCString, ([program.description] + arguments).map { strdup($0) } + [nil])
    throw SystemError(code: errno, operation: "start", subject: program.description)
  }
}

extension File {
  /// A path by which a library or program of this process can open the file again.
  package var ownPath: String { "/proc/self/fd/\(descriptor)" }

  package func becomeStandardOutput() throws {
    try systemCall("redirect", "standard output") { dup2(descriptor, 1) }
  }
}
