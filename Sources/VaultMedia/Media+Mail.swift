import MediaWorker
import Platform
import VaultManager

/// Which messages to list. One must meet every condition.
package struct MailFilter: Sendable {
  /// Parts of the sender and of the subject, matched as `find` matches.
  package var sender = ""
  package var subject = ""
  /// In seconds since 1970. A message without a date is in no range but the whole.
  package var dates = Int.min...Int.max
  package var needsAttachments = false

  package init() {}

  fileprivate func matcher() -> (MailSummary) -> Bool {
    func words(_ text: String) -> [ArraySlice<UInt8>] {
      SearchText(Array(text.utf8)).bytes.split { $0 <= 0x20 }
    }
    func holds(_ wanted: [ArraySlice<UInt8>], in text: String) -> Bool {
      wanted.isEmpty || wanted.allSatisfy(SearchText(Array(text.utf8)).bytes.holds)
    }
    let (senders, subjects) = (words(sender), words(subject))
    return { message in
      (message.date.map { dates.contains($0.seconds) } ?? (dates == .min ... .max))
        && (!needsAttachments || message.attachments > 0) && holds(senders, in: message.from)
        && holds(subjects, in: message.subject)
    }
  }
}

extension Media {
  /// Gives `visit` the messages that pass, in the mailbox's order, until it returns false. Returns
  /// the number of all messages. The first call reads the mailbox once, and keeps an index.
  @discardableResult
  package func messages(
    in item: Item, filter: MailFilter = MailFilter(), job: Job = Job(),
    visit: (MailSummary) throws -> Bool
  ) throws -> Int {
    let passes = filter.matcher()
    var isWanted = true
    return try scanIndex(of: item, job: job) { number, line in
      guard isWanted, let message = MailSummary(number: number, line: line), passes(message) else {
        return
      }
      isWanted = try visit(message)
    }
  }

  /// A message, which counts from 1.
  package func message(_ number: Int, in item: Item, job: Job = Job()) throws -> MailMessage {
    let range = try range(ofMessage: number, in: item, job: job)
    return try ask(ReadMessage(range: range), .init(content: snapshot(of: item)), job: job)
  }

  /// Saves attachments, which count from 1, or else all, into a folder of the vault.
  package func saveAttachments(
    _ chosen: [Int]? = nil, ofMessage number: Int, in item: Item, to folder: VaultPath,
    job: Job = Job()
  ) throws -> (items: [Item], report: ImportReport) {
    let range = try range(ofMessage: number, in: item, job: job)
    let terms = Conversation.Terms(content: try snapshot(of: item))
    let message = try ask(ReadMessage(range: range), terms, job: job)
    let all = message.attachments
    let indices = chosen ?? all.indices.map { $0 + 1 }
    guard !indices.isEmpty, indices.allSatisfy({ $0 >= 1 && $0 <= all.count }) else {
      throw MediaError.noSuch("attachment", count: all.count)
    }
    let modified = message.date.map { Timestamp(seconds: $0) } ?? .now
    return try store(in: folder, modified: modified, job: job) { add in
      for index in indices {
        let content = try collect(ReadAttachment(range: range, index: index - 1), terms, job: job)
          .bytes
        try add(Self.fileName(for: all[index - 1].name), content)
      }
    }
  }

  /// The last name of what a sender wrote, cut to fit.
  private static func fileName(for name: String) -> [UInt8] {
    let last =
      name.unicodeScalars.split { "/\\".unicodeScalars.contains($0) }.last ?? "".unicodeScalars[...]
    var scalars = last.filter { $0.value >= 0x20 }.suffix(Limits.nameLength).map { $0 }[...]
    while String(String.UnicodeScalarView(scalars)).utf8.count > Limits.nameLength {
      scalars = scalars.dropFirst()
    }
    let bytes = Array(String(String.UnicodeScalarView(scalars)).utf8)
    return bytes.isEmpty || FilePath.isDotName(bytes) ? Array("attachment".utf8) : bytes
  }

  private func range(ofMessage wanted: Int, in item: Item, job: Job) throws -> Range<Int> {
    var found: MailSummary?
    let count = try scanIndex(of: item, job: job) { number, line in
      if number == wanted { found = MailSummary(number: number, line: line) }
    }
    guard let found else { throw MediaError.noSuch("message", count: count) }
    return found.range
  }

  private func scanIndex(
    of item: Item, job: Job, visit: (Int, UnsafeRawBufferPointer) throws -> Void
  )
    throws -> Int
  {
    var (partial, count): ([UInt8], Int) = ([], 0)
    func take(_ bytes: UnsafeRawBufferPointer) throws {
      var start = 0
      while let end = bytes.position(of: "\n", from: start) {
        partial += bytes.part(start..<end)
        (count, start) = (count + 1, end + 1)
        try partial.withUnsafeBytes { try visit(count, $0) }
        partial.removeAll(keepingCapacity: true)
      }
      partial += bytes.part(start..<bytes.count)
    }
    if try vault.readDerivative("messages", of: item, job: job, receive: take) { return count }
    var lesson = Lesson(try snapshot(of: item))
    let index = try File.inMemory()
    job.expect(item.size)
    try ask(IndexMailbox(), .init(content: lesson.file, showsProgress: true), job: job) {
      try index.write($0)
      try $0.withUnsafeBytes(take)
    }
    lesson.derivatives = [try Derivative("messages", in: index)]
    remember(lesson, job: job)
    return count
  }
}
