import Platform

/// Finds the messages of an mbox file as it streams by, and holds only one at a time.
///
/// A message starts at a "From " line that a header follows, since not every program escapes such
/// lines in a body. Content that starts with headers instead is a single message.
struct MailboxSplitter {
  private static let lookAhead = 2048

  private let link: Link
  private var buffer: PageBuffer
  /// Which of the content the buffer holds.
  private var held = 0..<0

  /// Gives `visit` each message without its "From " line, and where that lies, until it returns
  /// false. Of a message past the size limit it gives the start.
  static func split(_ link: Link, visit: (UnsafeRawBufferPointer, Range<Int>) throws -> Bool) throws
  {
    var splitter = MailboxSplitter(link: link, buffer: try PageBuffer(count: 2 * Channel.step))
    try splitter.run(visit)
  }

  private var bytes: UnsafeRawBufferPointer { buffer[0..<held.count].readOnly }

  private mutating func run(_ visit: (UnsafeRawBufferPointer, Range<Int>) throws -> Bool) throws {
    try refill(from: 0)
    let first = bytes.prefix { $0 <= 0x20 || [0xEF, 0xBB, 0xBF].contains($0) }.count
    guard first < link.size else { return }
    let isSingle = !bytes.dropFirst(first).starts(with: "From ".utf8)
    guard var start = isSingle ? (isHeader(at: first) ? first : nil) : headers(after: first) else {
      throw MediaError.wrongKind(needs: "a mailbox")
    }
    var (searched, head) = (start, [UInt8]?.none)
    while true {
      let isLast = held.upperBound == link.size
      let safeEnd = isLast ? held.upperBound : held.upperBound - Self.lookAhead
      let found = isSingle ? nil : bytes.position(of: "\nFrom ", from: searched - held.lowerBound)
      let end = found.map { held.lowerBound + $0 + 1 }.flatMap { $0 <= safeEnd ? $0 : nil }
      if let end { searched = end }
      let next = end.flatMap { headers(after: $0 - held.lowerBound) }
      if next != nil || end == nil && isLast {
        let range = start..<(end ?? link.size)
        let goesOn =
          try head.take()?.withUnsafeBytes { try visit($0, range) }
          ?? visit(bytes.part(Range(start: start - held.lowerBound, count: range.count)), range)
        guard goesOn, let next else { return }
        (start, searched) = (held.lowerBound + next, held.lowerBound + next)
      } else if end == nil {
        searched = max(searched, safeEnd)
        if head == nil, searched - start > MediaLimits.partSize {
          head = Array(bytes.dropFirst(start - held.lowerBound).prefix(Channel.step))
        }
        try refill(from: head == nil ? start : searched)
      }
    }
  }

  /// Drops what lies before `start`, and reads on.
  private mutating func refill(from start: Int) throws {
    let (old, kept) = (buffer, bytes.part(start - held.lowerBound..<held.count))
    if kept.count + Channel.step > buffer.bytes.count {
      buffer = try PageBuffer(count: 2 * kept.count + Channel.step)
    }
    if buffer !== old || start > held.lowerBound {
      withExtendedLifetime(old) { buffer.bytes.copyMemory(from: kept) }
    }
    let room = buffer[Range(start: kept.count, count: Channel.step)]
    held = start..<held.upperBound + (try link.read(into: room, at: held.upperBound))
  }

  /// Where in the buffer the line after this one starts, if that is a header.
  private func headers(after line: Int) -> Int? {
    guard let end = bytes.position(of: "\n", from: line), end - line < Self.lookAhead / 2 else {
      return nil
    }
    // A sender and a date, and not a sentence.
    let words = bytes.part(line..<end)
    let isPlausible =
      words.contains { (0x30...0x39).contains($0) } || words.split { $0 <= 0x20 }.count <= 2
    let isQuoted = words.contains(0x3A) && bytes.dropFirst(end + 1).starts(with: ">From ".utf8)
    return isPlausible && (isQuoted || isHeader(at: end + 1)) ? end + 1 : nil
  }

  private func isHeader(at offset: Int) -> Bool {
    let name = bytes.dropFirst(offset).prefix(80).prefix { $0 > 0x20 && $0 < 0x7F && $0 != 0x3A }
    return !name.isEmpty && name.endIndex < bytes.count && bytes[name.endIndex] == 0x3A
      && !bytes.dropFirst(name.endIndex).starts(with: "://".utf8)
  }
}
