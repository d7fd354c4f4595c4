import CryptoLayer
import Platform

/// A command line with its caller's open files. The agent runs one just as the caller would.
package struct Invocation: Sendable {
  package var arguments: [[UInt8]]
  package var input = File.standardInput
  package var output = File.standardOutput
  package var error = File.standardError
  /// The caller's working folder. Nil if it cannot be opened.
  package var folder: File?
  package var terminal: File?
  /// The descriptor that `--pin-fd` names.
  package var secrets: File?
  /// A socket to the caller, who alone can run an editor on its terminal.
  package var editor: File?

  package init(arguments: [[UInt8]]) { self.arguments = arguments }
}

/// What passes over the agent's socket. Every message is one byte, and only a request has a body.
package enum Wire {
  /// Starts a request, and carries its files.
  static let version: UInt8 = 1
  /// From a porter, in place of a request: a browser's connection, and the launch that it is of.
  static let visitor: UInt8 = 0x40
  /// The agent will run the request. Until it says so, the client may take it elsewhere.
  static let accepted: UInt8 = 0x80
  static let refused: UInt8 = 0x81
  /// From the client: Ctrl-C. Any other byte from the agent is the exit status.
  static let interrupt: UInt8 = 0x82
  package static let bodyLimit = 16 << 20

  /// A byte whose bits say which optional files are there, then each argument and a NUL.
  package static func encodeBody(arguments: [[UInt8]], present: [Bool]) -> [UInt8] {
    [present.reversed().reduce(0) { $0 << 1 | ($1 ? 1 : 0) }] + arguments.flatMap { $0 + [0] }
  }

  package static func decodeBody(_ body: [UInt8]) throws -> (arguments: [[UInt8]], present: [Bool])
  {
    guard let flags = body.first, flags < 16, body.count == 1 || body.last == 0 else {
      throw MalformedRecord()
    }
    let words = body.dropFirst().split(separator: 0, omittingEmptySubsequences: false).dropLast()
    return (words.map(Array.init), (0..<4).map { flags >> $0 & 1 == 1 })
  }

  static func send(_ invocation: Invocation, over socket: Socket) throws {
    let optional = [invocation.folder, invocation.terminal, invocation.secrets, invocation.editor]
    let body = encodeBody(arguments: invocation.arguments, present: optional.map { $0 != nil })
    try socket.send(
      version,
      files: [invocation.input, invocation.output, invocation.error] + optional.compactMap { $0 })
    try socket.file.write(body.count.littleEndianBytes + body)
  }

  /// The rest of a request, after its first byte.
  static func receive(after byte: UInt8, with descriptors: [Int32], from socket: Socket) throws
    -> Invocation
  {
    let names: [FilePath] = ["standard input", "standard output", "standard error"]
    var files = descriptors.enumerated().map {
      File(owning: $1, name: $0 < names.count ? names[$0] : "the caller's input")
    }[...]
    guard byte == version else { throw AgentError.otherVersion }
    let header = try socket.file.readBytes(upTo: 8)
    let count =
      header.count == 8
      ? header.withUnsafeBytes { Int(littleEndian: $0.loadUnaligned(as: Int.self)) } : 0
    guard (1...bodyLimit).contains(count) else { throw MalformedRecord() }
    let body = try socket.file.readBytes(upTo: count)
    let (arguments, present) = try decodeBody(body)
    guard body.count == count, files.count == names.count + present.count(where: { $0 }) else {
      throw MalformedRecord()
    }
    var invocation = Invocation(arguments: arguments)
    (invocation.input, invocation.output, invocation.error) = (
      files.removeFirst(), files.removeFirst(), files.removeFirst()
    )
    let optional = present.map { $0 ? files.removeFirst() : nil }
    (invocation.folder, invocation.terminal, invocation.secrets) = (
      optional[0], optional[1], optional[2]
    )
    invocation.editor = optional[3]
    return invocation
  }
}
