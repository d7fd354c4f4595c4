import Glibc
import Synchronization

/// A program that this process started. It is killed with the last reference to it.
package final class ChildProcess: Sendable {
  package let id: Int32
  /// Set once the child is collected, after which its ID may be another process's.
  private let status = Mutex<Int32?>(nil)

  /// Starts `program` with nothing of this process but `files`, under the numbers that are their
  /// keys. Other standard streams are /dev/null. A nil `environment` is this process's own.
  package init(
    _ program: FilePath, arguments: [String], environment: [String]?, files: [Int32: File]
  ) throws {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (number, file) in files {
      posix_spawn_file_actions_adddup2(&actions, file.descriptor, number)
    }
    for stream: Int32 in 0...2 where files[stream] == nil {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
    }
    let (words, variables) = (arguments.map { strdup($0) }, environment?.map { strdup($0) })
    defer { for text in words + (variables ?? []) { free(text) } }
    var child = pid_t()
    func spawn(_ variables: UnsafePointer<UnsafeMutablePointer<CChar>?>) -> Int32 {
      posix_spawnp(&child, program.bytes.asCString, &actions, nil, words + [nil], variables)
    }
    let code = withExtendedLifetime(files) {
      variables.map { spawn($0 + [nil]) } ?? spawn(environ)
    }
    guard code == 0 else {
      throw SystemError(code: code, operation: "start", subject: program.description)
    }
    id = child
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

extension Socket {
  /// Two sockets that are connected to each other.
  package static func pair() throws -> (Socket, Socket) {
    var ends: [Int32] = [0, 0]
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    try systemCall("make", "a socket") { socketpair(AF_UNIX, type, 0, &ends) }
    let sockets = ends.map { Socket(file: File(owning: $0, name: "a reader's socket")) }
    return (sockets[0], sockets[1])
  }

  /// Sends all of `bytes`. A peer that is gone is an error, never a signal.
  package func send(bytes: UnsafeRawBufferPointer) throws {
    var rest = bytes
    while !rest.isEmpty {
      let sent = try systemCall("write", file.name) {
        Glibc.send(file.descriptor, rest.baseAddress, rest.count, Int32(MSG_NOSIGNAL))
      }
      rest = rest.part(sent..<rest.count)
    }
  }
}
