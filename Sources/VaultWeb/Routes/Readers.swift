import Platform
import VaultManager
import VaultMedia

/// Looking inside items.
extension Route {
  private static let rowsPerPage = 200
  /// A browser is slow to lay out more text than this at once.
  private static let textPerPage = 256 << 10

  static let readers = [
    action("password") { call in
      let (id, password) = (try call.item().id, try call.secret(0).exposed.text)
      try call.visit.desk.withLock { $0.passwords[id] = password }
    },
    action("password/forget") { try $0.visit.desk.withLock { $0.passwords = [:] } },
    Route("book") { call in
      let (media, item, visit) = (try call.media, try call.item(), try call.visit)
      let book = try visit.book(item, afresh: true, job: call.job)
      // An archive shows that it has a password only when a page is read.
      if try media.kind(of: item) == .archive {
        _ = try visit.withPassword(of: item) { _ in try media.page(1, of: book, job: call.job) }
      }
      let reading = try media.reading(of: item)
      return [
        "pages": book.pageCount, "page": min(reading.page ?? 1, book.pageCount),
        "bookmarks": reading.bookmarks.sorted(), "isFinished": reading.isFinished,
      ] as JSON
    },
    action("reading") { call in
      let fields = call.fields
      try call.media.changeReading(of: call.item()) {
        $0.page = try fields.optional("page") ?? $0.page
        $0.bookmarks = try fields.optional("bookmarks") ?? $0.bookmarks
        $0.isFinished = try fields.optional("isFinished") ?? $0.isFinished
      }
    },
    Route("text") { call in
      let (media, item, job) = (try call.media, try call.item(), call.job)
      var text: [UInt8] = []
      if try media.kind(of: item) == .json {
        text = (try? media.indentedJSON(of: item, job: job)) ?? []
      }
      let isWhole =
        try !text.isEmpty
        || call.visit.withPassword(of: item) {
          try media.text(of: item, password: $0, job: job) { text += $0 }
        }
      let start = min(try call.fields.number("start"), text.count)
      var end = min(start + textPerPage, text.count)
      while end < text.count, UTF8.isContinuation(text[end]) { end += 1 }
      return [
        "text": Array(text[start..<end]).text, "next": end < text.count ? end : nil,
        "isCut": !isWhole,
      ] as JSON
    },
    Route("table") { call in
      let rows = Range(start: try call.fields.number("start"), count: rowsPerPage)
      return try call.media.table(of: call.item(), rows: rows, job: call.job)
    },
    Route("waveform") { try $0.media.waveform(of: $0.item(), job: $0.job) },
    Route("archive") { call in
      let entries = try call.media.entries(of: call.item(), job: call.job).filter {
        !$0.isMacOSResidue
      }
      let page = entries.dropFirst(try call.fields.number("start")).prefix(5 * rowsPerPage)
      return ["count": entries.count, "entries": Array(page)] as JSON
    },
    Route("archive/unpack") { call in
      let (media, item) = (try call.media, try call.item())
      let (folder, report) = try call.visit.withPassword(of: item) {
        try media.unpack(item, password: $0, job: call.job)
      }
      return report.summary.adding(["folder": "\(try media.vault.item(at: folder).id)"])
    },
    Route("mail") { call in
      var filter = MailFilter()
      filter.sender = try call.fields.optional("sender") ?? ""
      filter.subject = try call.fields.optional("subject") ?? ""
      filter.needsAttachments = try call.fields.flag("needsAttachments")
      let (since, until): (Int?, Int?) = (
        try call.fields.optional("since"), try call.fields.optional("until")
      )
      guard since ?? .min <= until ?? .max else {
        return ["messages": [JSON](), "count": 0] as JSON
      }
      filter.dates = (since ?? .min)...(until ?? .max)
      let wanted = Range(start: try call.fields.number("start"), count: rowsPerPage)
      var (messages, count): ([JSON], Int) = ([], 0)
      try call.media.messages(in: call.item(), filter: filter, job: call.job) { message in
        defer { count += 1 }
        guard wanted.contains(count) else { return true }
        messages.append([
          "number": message.number, "from": message.from, "subject": message.subject,
          "date": message.date?.seconds, "attachments": message.attachments,
        ])
        return true
      }
      return ["messages": messages, "count": count] as JSON
    },
    Route("mail/message") {
      try $0.media.message($0.fields.number("number"), in: $0.item(), job: $0.job)
    },
    Route("mail/save") { call in
      let item = try call.item()
      let saved = try call.media.saveAttachments(
        [call.fields.number("attachment")], ofMessage: call.fields.number("number"), in: item,
        to: item.path.parent, job: call.job)
      return try call.made((saved.items, saved.report.skipped))
    },
    // In two steps, since a failure in a download's own request would not reach the page.
    action("strip/prepare") { call in
      let item = try call.item()
      guard let bytes = try call.media.stripped(item, job: call.job) else {
        throw MediaError.wrongKind(needs: "a picture or film")
      }
      try call.vault.recordExport(of: [item.path])
      try call.visit.desk.withLock { $0.parcel = (item.path.name, bytes) }
    },
  ]
}
