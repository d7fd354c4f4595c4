import FoundationEssentials
import Platform

/// The socket between mvault and a worker. A frame is its kind, its length and its bytes.
package struct Channel: Sendable {
  package enum Kind: UInt8 {
    // To the worker. `file` carries a memory file, and `content` answers `read`.
    case request, file, content
    // From the worker. `record` describes the `output` that follows it.
    case read, output, record, reply, failure
  }

  /// The peer is gone, or does not keep to the protocol.
  package struct Broken: Error { package init() {} }

  /// The most in a frame of `content` or `output`.
  package static let step = 1 << 20
  private static let frameLimit = 256 << 20

  package let socket: Socket

  package init(socket: Socket) { self.socket = socket }

  package func send(_ kind: Kind, bytes: UnsafeRawBufferPointer) throws {
    do {
      let header = [kind.rawValue] + withUnsafeBytes(of: bytes.count, Array.init)
      try header.withUnsafeBytes(socket.send(bytes:))
      try socket.send(bytes: bytes)
    } catch {
      throw Broken()
    }
  }

  package func send(_ kind: Kind, _ value: some Encodable) throws {
    try JSONEncoder().encode(value).withUnsafeBytes { try send(kind, bytes: $0) }
  }

  package func send(file: File) throws {
    try send(.file, bytes: UnsafeRawBufferPointer(start: nil, count: 0))
    do { try socket.send(0, files: [file]) } catch { throw Broken() }
  }

  package func receive() throws -> (kind: Kind, bytes: [UInt8]) {
    let (kind, length) = try receiveHeader()
    guard let bytes = try? socket.file.readBytes(upTo: length), bytes.count == length else {
      throw Broken()
    }
    return (kind, bytes)
  }

  func receiveHeader() throws -> (kind: Kind, length: Int) {
    guard let header = try? socket.file.readBytes(upTo: 9), header.count == 9,
      let kind = Kind(rawValue: header[0])
    else { throw Broken() }
    let length = header.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 1, as: Int.self) }
    guard (0...Self.frameLimit).contains(length) else { throw Broken() }
    return (kind, length)
  }

  package static func decode<Value: Decodable>(_ bytes: [UInt8]) throws -> Value {
    do { return try JSONDecoder().decode(Value.self, from: Data(bytes)) } catch { throw Broken() }
  }
}

/// Something that a worker does. Its properties are the arguments, and `perform` runs confined.
package protocol WorkerRequest: Codable, Sendable {
  associatedtype Reply: Codable & Sendable
  func perform(_ link: Link) throws -> Reply
}

/// The reply of a request whose result is all in its output.
package struct Done: Codable, Sendable {}

/// What precedes a request's arguments.
package struct Envelope: Codable {
  package let name: String
  /// The size of the content that the worker may read.
  package let size: Int
  /// The same for the same content, so that a worker can keep a document open.
  package let token: Int

  package init(for request: some WorkerRequest, size: Int, token: Int) {
    (name, self.size, self.token) = ("\(type(of: request))", size, token)
  }
}
