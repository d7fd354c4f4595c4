import CLinux
import Glibc

/// A Unix stream socket between two processes of one user, which can carry open files.
package struct Socket: Sendable {
  package static let fileLimit = 8
  private static let controlHeader = MemoryLayout<cmsghdr>.size

  package let file: File

  package init(file: File) { self.file = file }

  package static func listen(as name: String, in folder: File) throws -> Socket {
    let socket = try withAddress(name, in: folder, "create") { bind($0, $1, $2) }
    try systemCall("listen on", name) { Glibc.listen(socket.file.descriptor, 128) }
    return socket
  }

  /// Nil if nobody of this user listens there.
  package static func connect(to name: String, in folder: File) throws -> Socket? {
    do {
      let socket = try withAddress(name, in: folder, "connect to") { Glibc.connect($0, $1, $2) }
      return socket.isPeerThisUser ? socket : nil
    } catch let error as SystemError where [ENOENT, ECONNREFUSED].contains(error.code) {
      return nil
    }
  }

  /// The next connection from this user, or nil if none comes within `patience`.
  package func accept(waiting patience: Duration) throws -> Socket? {
    var request = pollfd(fd: file.descriptor, events: Int16(POLLIN), revents: 0)
    guard poll(&request, 1, Int32(patience.wholeMilliseconds)) == 1 else { return nil }
    let descriptor = try systemCall("accept on", file.name) { linux_accept(file.descriptor) }
    let socket = Socket(file: File(owning: descriptor, name: "a connection"))
    return socket.isPeerThisUser ? socket : nil
  }

  /// Sends one byte, and copies of `files` with it.
  package func send(_ byte: UInt8, files: [File] = []) throws {
    precondition(files.count <= Self.fileLimit)
    var byte = byte
    try withMessage(&byte) { message, control in
      let length = Self.controlHeader + 4 * files.count
      var header = cmsghdr()
      (header.cmsg_len, header.cmsg_level, header.cmsg_type) = (
        length, SOL_SOCKET, Int32(SCM_RIGHTS)
      )
      control.storeBytes(of: header, as: cmsghdr.self)
      files.map(\.descriptor).withUnsafeBytes {
        control.part(Self.controlHeader..<length).copyMemory(from: $0)
      }
      message.msg_controllen = files.isEmpty ? 0 : length.roundedUp(toMultipleOf: 8)
      try systemCall("write", file.name) { sendmsg(file.descriptor, &message, Int32(MSG_NOSIGNAL)) }
    }
  }

  /// One byte and the descriptors that came with it, which the caller must close. Nil at the end.
  package func receive(job: Job? = nil) throws -> (byte: UInt8, descriptors: [Int32])? {
    var byte: UInt8 = 0
    let descriptors = try withMessage(&byte) { message, control -> [Int32]? in
      func call() -> Int { recvmsg(file.descriptor, &message, Int32(MSG_CMSG_CLOEXEC)) }
      guard try systemCall("read", file.name, { try job?.interruptibly(call) ?? call() }) == 1
      else { return nil }
      guard message.msg_controllen >= Self.controlHeader else { return [] }
      let end = min(control.load(as: cmsghdr.self).cmsg_len, control.count)
      return stride(from: Self.controlHeader, to: end, by: 4).map {
        control.load(fromByteOffset: $0, as: Int32.self)
      }
    }
    return descriptors.map { (byte, $0) }
  }

  /// Ends the connection, also for a thread that is waiting on it.
  package func shutDown() { shutdown(file.descriptor, Int32(SHUT_RDWR)) }

  private var isPeerThisUser: Bool {
    var user: UInt32 = 0
    return linux_peer_user(file.descriptor, &user) == 0 && user == Host.userID
  }

  private func withMessage<Value>(
    _ byte: UnsafeMutablePointer<UInt8>,
    _ body: (inout msghdr, UnsafeMutableRawBufferPointer) throws -> Value
  ) rethrows -> Value {
    try withUnsafeTemporaryAllocation(
      byteCount: Self.controlHeader + 4 * Self.fileLimit, alignment: 8
    ) { control in
      control.initializeMemory(as: UInt8.self, repeating: 0)
      var vector = iovec(iov_base: byte, iov_len: 1)
      return try withUnsafeMutablePointer(to: &vector) { vector in
        var message = msghdr()
        (message.msg_iov, message.msg_iovlen) = (vector, 1)
        (message.msg_control, message.msg_controllen) = (control.baseAddress, control.count)
        return try body(&message, control)
      }
    }
  }

  /// The address goes through the open folder, whose own path may be too long for one.
  private static func withAddress(
    _ name: String, in folder: File, _ operation: String,
    _ call: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Int32
  ) throws -> Socket {
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    let descriptor = try systemCall("make", "a socket") { socket(AF_UNIX, type, 0) }
    let made = Socket(file: File(owning: descriptor, name: "the agent's socket"))
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) {
      $0.copyBytes(from: "/proc/self/fd/\(folder.descriptor)/\(name)".utf8.prefix($0.count - 1))
    }
    try withExtendedLifetime(folder) {
      try withUnsafePointer(to: address) { address in
        try address.withMemoryRebound(to: sockaddr.self, capacity: 1) { address in
          _ = try systemCall(operation, made.file.name) {
            call(descriptor, address, socklen_t(MemoryLayout<sockaddr_un>.size))
          }
        }
      }
    }
    return made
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
