import Platform

/// All that a request can reach: one item's content, some memory files, and its output.
package final class Link {
  private let channel: Channel
  let size: Int
  let token: Int
  let files: [File]
  private var pending: [UInt8] = []

  init(channel: Channel, envelope: Envelope, files: [File]) {
    (self.channel, size, token, self.files) = (channel, envelope.size, envelope.token, files)
  }

  var socket: File { channel.socket.file }

  /// Fills `buffer` with content. A smaller count means that it ended.
  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    let count = max(0, min(buffer.count, size - offset))
    guard count > 0 else { return 0 }
    try [offset, count].withUnsafeBytes { try channel.send(.read, bytes: $0) }
    var done = 0
    while done < count {
      let (kind, length) = try channel.receiveHeader()
      guard kind == .content,
        try socket.read(into: buffer.part(Range(start: done, count: length))) == length
      else { throw Channel.Broken() }
      done += length
    }
    return count
  }

  func bytes(_ range: Range<Int>) throws -> [UInt8] {
    let range = range.clamped(to: 0..<size)
    return try [UInt8](unsafeUninitializedCapacity: range.count) { buffer, count in
      count = try read(
        into: UnsafeMutableRawBufferPointer(buffer).part(0..<range.count), at: range.lowerBound)
    }
  }

  /// The first memory file if there is one, and otherwise the item.
  func wholeContent(limit: Int = MediaLimits.fileSize) throws -> [UInt8] {
    if let file = files.first { return try file.content() }
    guard size <= limit else { throw MediaError.pastLimit("\(limit.asByteCount) for this reader") }
    return try bytes(0..<size)
  }

  func write(_ bytes: UnsafeRawBufferPointer) throws {
    guard pending.count + bytes.count >= Channel.step / 4 else {
      pending += bytes
      return
    }
    try flush()
    for start in stride(from: 0, to: bytes.count, by: Channel.step) {
      try channel.send(.output, bytes: bytes.part(start..<min(bytes.count, start + Channel.step)))
    }
  }

  func write(_ bytes: [UInt8]) throws { try bytes.withUnsafeBytes(write) }

  func write(_ text: String) throws {
    var text = text
    try text.withUTF8 { try write(UnsafeRawBufferPointer($0)) }
  }

  /// Describes the output that comes next.
  func announce(_ record: some Encodable) throws {
    try flush()
    try channel.send(.record, record)
  }

  func flush() throws {
    guard !pending.isEmpty else { return }
    try pending.withUnsafeBytes { try channel.send(.output, bytes: $0) }
    pending.removeAll(keepingCapacity: true)
  }
}
