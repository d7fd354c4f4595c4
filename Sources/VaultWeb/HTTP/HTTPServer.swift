import CHTTP
import Glibc
import Platform

/// The head of a request. It is valid until its responder has ended.
struct HTTPRequest {
  let method: String
  let path: String
  let socket: Socket
  let header: (String) -> String?
}

/// One request, from its head to the last byte of its reply. Its calls come from one thread.
protocol Responder: AnyObject {
  /// A reply that needs no body, after which the connection is closed.
  var refusal: Reply? { get }
  /// Takes the next part of the body. False closes the connection.
  func take(_ bytes: UnsafeRawBufferPointer) -> Bool
  func reply() -> Reply
  func end()
}

/// The owner of libmicrohttpd. It serves the connections that it is given, each on a thread that
/// may block, and lasts as long as the process.
///
/// Unchecked because nothing changes after `init`.
final class HTTPServer: @unchecked Sendable {
  private final class Box<Value> {
    let value: Value
    init(_ value: Value) { self.value = value }

    static func at(_ pointer: UnsafeMutableRawPointer) -> Unmanaged<Box> { .fromOpaque(pointer) }
    var retained: UnsafeMutableRawPointer { Unmanaged.passRetained(self).toOpaque() }
  }

  private static let blockSize = 512 << 10

  private let addConnection: MHD_add_connection_f
  private let addHeader: MHD_add_response_header_f
  private let responseFromBuffer: MHD_create_response_from_buffer_f
  private let responseFromCallback: MHD_create_response_from_callback_f
  private let destroyResponse: MHD_destroy_response_f
  private let lookUp: MHD_lookup_connection_value_f
  private let queue: MHD_queue_response_f
  private let connectionInfo: UnsafeMutableRawPointer
  private let begin: @Sendable (HTTPRequest) -> any Responder
  private var daemon: OpaquePointer?

  static func library() throws -> SharedLibrary {
    try SharedLibrary("libmicrohttpd.so.12", package: "libmicrohttpd12")
  }

  init(begin: @escaping @Sendable (HTTPRequest) -> any Responder) throws {
    let library = try Self.library()
    addConnection = try library.symbol("MHD_add_connection")
    addHeader = try library.symbol("MHD_add_response_header")
    responseFromBuffer = try library.symbol("MHD_create_response_from_buffer")
    responseFromCallback = try library.symbol("MHD_create_response_from_callback")
    destroyResponse = try library.symbol("MHD_destroy_response")
    lookUp = try library.symbol("MHD_lookup_connection_value")
    queue = try library.symbol("MHD_queue_response")
    connectionInfo = try library.symbol("MHD_get_connection_info")
    self.begin = begin
    let handle: MHD_AccessHandlerCallback = {
      server, connection, path, method, _, data, size, state in
      guard let server, let path, let method, let size, let state else { return http_no }
      let isWell = Box<HTTPServer>.at(server).takeUnretainedValue().value.handle(
        connection, path, method, UnsafeRawBufferPointer(start: data, count: size.pointee), state)
      size.pointee = 0
      return isWell ? http_yes : http_no
    }
    let complete: MHD_RequestCompletedCallback = { _, _, state, _ in
      state?.pointee.take().map(Box<any Responder>.at)?.takeRetainedValue().value.end()
    }
    let (connections, memory, idleSeconds): (UInt32, Int, UInt32) = (64, 2 * Self.blockSize, 300)
    daemon = http_start(
      try library.symbol("MHD_start_daemon"), handle, complete, Box(self).retained, connections,
      memory, idleSeconds)
    guard daemon != nil else {
      throw SystemError(code: errno, operation: "start", subject: "the web server")
    }
  }

  /// Takes over a connected TCP socket.
  func serve(_ connection: File) {
    var peer = sockaddr()
    peer.sa_family = sa_family_t(AF_INET)
    _ = addConnection(
      daemon, fcntl(connection.descriptor, F_DUPFD_CLOEXEC, 0), &peer,
      socklen_t(MemoryLayout<sockaddr>.size))
  }

  private func handle(
    _ connection: OpaquePointer?, _ path: UnsafePointer<CChar>, _ method: UnsafePointer<CChar>,
    _ body: UnsafeRawBufferPointer, _ state: UnsafeMutablePointer<UnsafeMutableRawPointer?>
  ) -> Bool {
    if let responder = state.pointee.map(Box<any Responder>.at)?.takeUnretainedValue().value {
      return body.isEmpty ? send(responder.reply(), over: connection) : responder.take(body)
    }
    let descriptor = http_descriptor(connectionInfo, connection)
    let responder = begin(
      HTTPRequest(
        method: String(cString: method), path: String(cString: path),
        socket: Socket(file: File(borrowing: descriptor, name: "a connection"))
      ) { [lookUp] in lookUp(connection, http_header, $0).map { String(cString: $0) } })
    state.pointee = Box(responder).retained
    return responder.refusal.map { send($0, over: connection) } ?? true
  }

  private func send(_ reply: Reply, over connection: OpaquePointer?) -> Bool {
    let response: OpaquePointer?
    switch reply.body {
    case .bytes(var bytes):
      response = responseFromBuffer(bytes.count, &bytes, http_copy)
    case .stream(let size, let source):
      response = responseFromCallback(
        UInt64(size), Self.blockSize,
        { source, _, buffer, count in
          let read = source.map(Box<Reply.Source>.at)?.takeUnretainedValue().value
          let filled = try? read?(UnsafeMutableRawBufferPointer(start: buffer, count: count))
          let endWithError = -2
          return filled.flatMap { $0 > 0 ? $0 : nil } ?? endWithError
        }, Box(source).retained, { $0.map(Box<Reply.Source>.at)?.release() })
    }
    guard let response else { return false }
    defer { destroyResponse(response) }
    return reply.headers.allSatisfy { addHeader(response, $0.key, $0.value) == http_yes }
      && queue(connection, UInt32(reply.status), response) == http_yes
  }
}
