import Platform

/// One message of a mailbox's index.
package struct MailSummary: Sendable {
  /// Counts from 1.
  package let number: Int
  /// Where the message lies in the mailbox.
  package let range: Range<Int>
  package let date: Timestamp?
  /// The parts that have a file name.
  package let attachments: Int
  package let from: String
  package let to: String
  package let subject: String

  /// Reads a line of the index, whose fields `IndexMailbox` separates with tabs.
  package init?(number: Int, line: UnsafeRawBufferPointer) {
    let fields = line.split(separator: 0x09, omittingEmptySubsequences: false).map {
      String(utf8: UnsafeRawBufferPointer(rebasing: $0))
    }
    guard fields.count == 7, let start = Int(fields[0]), let end = Int(fields[1]),
      0 <= start, start <= end, let attachments = Int(fields[3])
    else { return nil }
    (self.number, range, self.attachments) = (number, start..<end, attachments)
    date = Int(fields[2]).map { Timestamp(seconds: $0) }
    (from, to, subject) = (fields[4], fields[5], fields[6])
  }
}

package struct MailMessage: Codable, Sendable {
  package struct Attachment: Codable, Sendable {
    /// As the sender wrote it, so it may not be fit for a file.
    package let name: String
    package let type: String
    package let size: Int
  }

  package let from: String
  package let to: String
  package let cc: String
  package let subject: String
  /// Seconds since 1970.
  package let date: Int?
  /// The plain body, or else the words of the HTML one.
  package let text: String
  /// As it was sent: it may hold scripts and links to remote content.
  package let html: String?
  package let attachments: [Attachment]
}

/// The output has a line for each message, and the reply is their number.
package struct IndexMailbox: WorkerRequest {
  package init() {}

  package func perform(_ link: Link) throws -> Int {
    var count = 0
    try MailboxSplitter.split(link) { message, range in
      let headers = try MailHeaders(of: message)
      let attachments = headers.isPlain ? 0 : MIMEMessage(message).files.count
      let numbers = [range.lowerBound, range.upperBound, headers.date, attachments]
      let fields =
        numbers.map { $0.map(String.init) ?? "" }
        + ["from", "to", "subject"].map { String(utf8: headers[$0].utf8.prefix(1000)) }
      try link.write(fields.joined(separator: "\t") + "\n")
      count += 1
      return true
    }
    return count
  }
}

/// The output is the words of the messages, up to `limit`. The reply says whether that is all.
package struct ReadMailboxText: WorkerRequest {
  let limit: Int

  package init(limit: Int) { self.limit = limit }

  package func perform(_ link: Link) throws -> Bool {
    var size = 0
    try MailboxSplitter.split(link) { bytes, _ in
      let (headers, message) = (try MailHeaders(of: bytes), MIMEMessage(bytes))
      let lines =
        ["From", "To", "Subject"].map { "\($0): \(headers[$0.lowercased()])" }
        + message.attachments.compactMap(\.name).map { "Attachment: \($0)" }
      let text = lines.joined(separator: "\n") + "\n\n" + message.text.trimmed + "\n\n"
      try link.write(text)
      size += text.utf8.count
      return size < limit
    }
    return size < limit
  }
}

package struct ReadMessage: WorkerRequest {
  let range: Range<Int>

  package init(range: Range<Int>) { self.range = range }

  package func perform(_ link: Link) throws -> MailMessage {
    let (headers, message) = try parse(link)
    let attachments = message.attachments.map {
      MailMessage.Attachment(
        name: $0.name ?? ($0.type == "message/rfc822" ? "message.eml" : "attachment"),
        type: $0.type, size: message.content(of: $0).count)
    }
    return MailMessage(
      from: headers["from"], to: headers["to"], cc: headers["cc"], subject: headers["subject"],
      date: headers.date, text: Self.unescaped(message.text), html: message.body("text/html"),
      attachments: attachments)
  }

  fileprivate func parse(_ link: Link) throws -> (MailHeaders, MIMEMessage) {
    guard range.count <= MediaLimits.partSize else {
      throw MediaError.pastLimit("\(MediaLimits.partSize.asByteCount) for a message")
    }
    return try link.bytes(range).withUnsafeBytes { (try MailHeaders(of: $0), MIMEMessage($0)) }
  }

  /// Takes off the ">" that a mailbox puts before a line that starts with "From ".
  private static func unescaped(_ text: String) -> String {
    text.split(separator: "\n", omittingEmptySubsequences: false).map {
      $0.hasPrefix(">") && $0.drop { $0 == ">" }.hasPrefix("From ") ? $0.dropFirst() : $0
    }.joined(separator: "\n")
  }
}

/// The output is one attachment, which counts from 0.
package struct ReadAttachment: WorkerRequest {
  let range: Range<Int>
  let index: Int

  package init(range: Range<Int>, index: Int) { (self.range, self.index) = (range, index) }

  package func perform(_ link: Link) throws -> Done {
    let (_, message) = try ReadMessage(range: range).parse(link)
    let attachments = message.attachments
    guard attachments.indices.contains(index) else {
      throw MediaError.noSuch("attachment", count: attachments.count)
    }
    try link.write(message.content(of: attachments[index]))
    return Done()
  }
}
