import CLinux
import Glibc

/// A free TCP port on this machine alone.
package struct Loopback: Sendable {
  package let port: Int
  private let listeners: [File]

  /// "localhost" means both 127.0.0.1 and ::1, so it takes the port on both, or another user could
  /// answer to that name.
  package init() throws {
    var attemptsLeft = 50
    while true {
      var four = sockaddr_in()
      (four.sin_family, four.sin_addr.s_addr) = (sa_family_t(AF_INET), INADDR_LOOPBACK.bigEndian)
      var listeners = [try Self.listen(AF_INET, at: four)]
      let port = Self.port(of: listeners[0], using: getsockname)
      var six = sockaddr_in6()
      (six.sin6_family, six.sin6_addr) = (sa_family_t(AF_INET6), in6addr_loopback)
      six.sin6_port = UInt16(port).bigEndian
      do {
        listeners.append(try Self.listen(AF_INET6, at: six))
      } catch let error as SystemError where error.code == EADDRINUSE && attemptsLeft > 0 {
        attemptsLeft -= 1
        continue
      } catch let error as SystemError where [EAFNOSUPPORT, EADDRNOTAVAIL].contains(error.code) {}
      (self.port, self.listeners) = (port, listeners)
      return
    }
  }

  /// The next connection, or nil if none comes within `patience` or it is another user's.
  package func accept(waiting patience: Duration) -> File? {
    var requests = listeners.map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
    guard poll(&requests, nfds_t(requests.count), Int32(patience.wholeMilliseconds)) > 0,
      let ready = requests.filter({ $0.revents != 0 }).randomElement(),
      case let descriptor = linux_accept(ready.fd), descriptor >= 0
    else { return nil }
    let connection = File(owning: descriptor, name: "a connection")
    // Root can read this process anyway, and relays the connections of some containers.
    let owners = Self.owners(from: Self.port(of: connection, using: getpeername), to: port)
    return owners.allSatisfy([0, Host.userID].contains) ? connection : nil
  }

  private static func listen<Address>(_ family: Int32, at address: Address) throws -> File {
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
    let file = File(
      owning: try systemCall("make", "a socket") { socket(family, type, 0) }, name: "a port")
    try withUnsafePointer(to: address) { address in
      try address.withMemoryRebound(to: sockaddr.self, capacity: 1) { address in
        _ = try systemCall("listen on", "the loopback interface") {
          bind(file.descriptor, address, socklen_t(MemoryLayout<Address>.size))
        }
      }
    }
    try systemCall("listen on", "the loopback interface") { Glibc.listen(file.descriptor, 128) }
    return file
  }

  /// Both families keep the port at the same place.
  private static func port(
    of socket: File,
    using name: (Int32, UnsafeMutablePointer<sockaddr>?, UnsafeMutablePointer<socklen_t>?) -> Int32
  ) -> Int {
    var (address, size) = (sockaddr_in6(), socklen_t(MemoryLayout<sockaddr_in6>.size))
    withUnsafeMutablePointer(to: &address) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        _ = name(socket.descriptor, $0, &size)
      }
    }
    return Int(UInt16(bigEndian: address.sin6_port))
  }

  /// The users whose sockets join these two ports, as far as the kernel tells.
  private static func owners(from source: Int, to target: Int) -> [UInt32] {
    func port(_ address: ArraySlice<UInt8>) -> Int? {
      Int(String(decoding: address.suffix(4), as: UTF8.self), radix: 16)
    }
    for table: FilePath in ["/proc/net/tcp", "/proc/net/tcp6"] {
      let rows = ((try? table.open().readBytes(upTo: 8 << 20)) ?? []).split(separator: 0x0A)
      let owners = rows.compactMap { row -> UInt32? in
        let fields = row.split(separator: 0x20, maxSplits: 8)
        guard fields.count > 8, port(fields[1]) == source, port(fields[2]) == target else {
          return nil
        }
        return UInt32(String(decoding: fields[7], as: UTF8.self))
      }
      if !owners.isEmpty { return owners }
    }
    return []
  }
}

extension Socket {
  /// Whether the other end has closed the connection. It does not wait.
  package var hasHungUp: Bool {
    let peerClosed: Int16 = 0x2000  // POLLRDHUP
    var request = pollfd(fd: file.descriptor, events: peerClosed, revents: 0)
    return poll(&request, 1, 0) == 1
  }
}
