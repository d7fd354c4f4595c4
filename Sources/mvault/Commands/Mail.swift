import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let from = Option("from", value: "TEXT", "only from senders with this text")
  fileprivate static let subject = Option("subject", value: "TEXT", "only subjects with this text")
  fileprivate static let attachments = Option("attachments", "only messages with attachments")
}

extension Command {
  static let mailList = Command(
    name: "mail ls", summary: "list the messages of a mailbox", operands: ["PATH"],
    options: [.from, .subject, .since, .until, .attachments], secrets: "the PIN",
    examples: ["mail ls Inbox.mbox", "mail ls Inbox.mbox --from bank --since 2026 --attachments"]
  ) { context in
    var filter = MailFilter()
    filter.sender = context.arguments.text(.from) ?? ""
    filter.subject = context.arguments.text(.subject) ?? ""
    (filter.dates, filter.needsAttachments) = (try context.query().dates, context.has(.attachments))
    try context.withItem { media, item, _ in
      try context.outputList(json: \MailSummary.json, plain: { try context.console.print($0.line) })
      {
        show in
        try media.messages(in: item, filter: filter, job: context.job) {
          try show($0)
          return true
        }
      }
    }
  }

  static let mailShow = Command(
    name: "mail show", summary: "read one message", operands: ["PATH", "[N]"], secrets: "the PIN",
    details: "N is the number that 'mail ls' shows.", examples: ["mail show Inbox.mbox 12"]
  ) { context in
    let number = try context.number(at: 1) ?? 1
    let message = try context.withItem("Reading") { media, item, _ in
      try media.message(number, in: item, job: context.job)
    }
    var facts = Facts(json: ["text": message.text, "html": message.html])
    let date = message.date.map { Timestamp(seconds: $0) }
    facts.add("from", message.from, label: "From")
    facts.add("to", message.to, label: "To")
    facts.add("cc", message.cc, label: "Cc")
    facts.add("date", date?.iso8601, label: "Date", text: date?.local)
    facts.add("subject", message.subject, label: "Subject")
    facts.add("attachments", message.attachments, label: "", text: "")
    for (index, file) in message.attachments.enumerated() {
      facts.show("File \(index + 1)", "\(file.name) (\(max(0, file.size).asByteCount))")
    }
    try context.output(facts.json, lines: facts.lines + [""])
    if !context.wantsJSON { try context.write(text: Array((message.text.trimmed + "\n").utf8)) }
  }

  static let mailSave = Command(
    name: "mail save", summary: "save a message's attachments into the vault",
    operands: ["PATH", "N", "[FILE...]"], options: [.to], secrets: "the PIN",
    details: """
      Each FILE is a number that 'mail show' gives; without any, all are saved. They go beside the
      mailbox unless --to names a folder.
      """,
    examples: ["mail save Inbox.mbox 12 --to Invoices", "mail save Inbox.mbox 12 1 3"]
  ) { context in
    let numbers = try context.operands.indices.dropFirst().compactMap(context.number(at:))
    let saved = try context.withItem("Saving") { media, item, _ in
      try media.saveAttachments(
        numbers.count > 1 ? Array(numbers.dropFirst()) : nil, ofMessage: numbers[0], in: item,
        to: context.arguments.bytes(.to).map { VaultPath(bytes: $0) } ?? item.path.parent,
        job: context.job)
    }
    try context.outputItems(named: \.path.bytes) { try saved.items.forEach($0) }
  }
}

extension MailSummary {
  fileprivate var json: JSON {
    [
      "number": number, "from": from, "to": to, "date": date?.iso8601,
      "subject": subject, "attachments": attachments, "size": range.count,
    ]
  }

  fileprivate var line: String {
    [
      String(number).padded(to: 6, alignRight: true),
      String(date?.local.prefix(16) ?? "").padded(to: 16), attachments > 0 ? "@" : " ",
      String(from.prefix(32)).utf8.printable.padded(to: 32), subject.utf8.printable,
    ].joined(separator: " ")
  }
}
