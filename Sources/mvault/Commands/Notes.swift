import Platform
import VaultManager

extension Option {
  fileprivate static let title = Option(
    "title", value: "TEXT", "the title (default: the first line)")
  fileprivate static let date = Option("date", value: "DATE", "the day or minute that it is about")
  fileprivate static let attach = Option(
    "attach", value: "PATH", "a photo, voice memo or other file of the vault")
  fileprivate static let detach = Option(
    "detach", value: "PATH", "take an attachment off; the file stays")
}

extension Command {
  private static let aboutEditing = """
    The text comes from standard input if that has any, and otherwise from $EDITOR, which works
    in memory; Landlock (Linux 5.13) keeps it from writing anywhere else. Each save in the
    editor is saved in the vault.
    """

  static let noteNew = Command(
    name: "note new", summary: "write a dated note", options: [.title, .date, .tag, .attach, .to],
    secrets: "the PIN",
    details: aboutEditing,
    examples: ["note new", "note new --title 'First day' --tag travel --attach Photos/beach.jpg"],
    usesEditor: true
  ) { context in
    let vault = try context.vault()
    var change = try context.noteChange(in: vault)
    let folder = context.arguments.bytes(.to).map { VaultPath(bytes: $0) } ?? Vault.journalFolder
    var note: Note?
    func save(_ text: String?) throws {
      change.text = text
      note =
        try note.map { try vault.change($0, NoteChange(text: text)) }
        ?? vault.newNote(change, in: folder)
    }
    if let text = try context.pipedText() {
      try save(text)
    } else if context.console.invocation.terminal != nil || context.arguments.describesNothing {
      try context.edit("", save: save)
    }
    if note == nil, !context.arguments.describesNothing { try save(nil) }
    guard let note else { throw CommandError(.failed, "the note is empty, so it was not kept") }
    try context.output(note.json, lines: [note.item.path.description])
  }

  static let noteEdit = Command(
    name: "note edit", summary: "change a note", operands: ["PATH"],
    options: [.title, .date, .tag, .attach, .detach],
    secrets: "the PIN", details: aboutEditing + "\nWith an option, the text stays as it is.",
    examples: ["note edit 'Journal/*First day*'", "note edit 'Journal/*First day*' --tag beach"],
    usesEditor: true
  ) { context in
    let vault = try context.vault()
    var (note, change) = (try context.namedNote(in: vault), try context.noteChange(in: vault))
    change.text = context.arguments.describesNothing ? try context.pipedText() : nil
    if change.text != nil || !context.arguments.describesNothing {
      note = try vault.change(note, change)
    } else {
      try context.edit(vault.text(of: note)) { note = try vault.change(note, NoteChange(text: $0)) }
    }
    try context.output(note.json)
  }

  static let noteShow = Command(
    name: "note show", summary: "print a note", operands: ["PATH"], secrets: "the PIN",
    examples: ["note show 'Journal/*First day*'"]
  ) { context in
    let vault = try context.vault()
    let note = try context.namedNote(in: vault)
    let text = try vault.text(of: note)
    vault.markOpened(note.item)
    let head =
      [note.title.utf8.printable, String(note.date.local.prefix(16)) + note.tagText]
      + note.attachments.map { "Attached: \($0.path)" }
    try context.output(
      note.json.adding(["text": text]), lines: head + ["", context.console.shown(text: text)])
  }

  static let timeline = Command(
    name: "timeline", summary: "list the notes by month, newest first", operands: ["[TEXT...]"],
    options: [.tag, .since, .until],
    secrets: "the PIN", examples: ["timeline", "timeline beach --since 2026"]
  ) { context in
    let notes = try context.vault().notes(matching: context.query(), job: context.job)
    let lines = notes.indices.flatMap { index in
      let note = notes[index]
      let heading =
        index == 0
        ? [note.date.month]
        : note.date.month == notes[index - 1].date.month ? [] : ["", note.date.month]
      let attached =
        note.attachments.isEmpty ? "" : "  +\(note.attachments.count.counting("attachment"))"
      return heading + [
        "  \(note.date.local.dropFirst(8).prefix(8))  \(note.title.utf8.printable)\(note.tagText)\(attached)  (\(note.item.path))"
      ]
    }
    if notes.isEmpty {
      context.console.remark("There are no such notes. 'mvault note new' writes one.")
    }
    try context.output(notes.map(\.json), lines: lines)
  }
}

extension Arguments {
  fileprivate var describesNothing: Bool {
    ![Option.title, .date, .tag, .attach, .detach].contains(where: has)
  }
}

extension Context {
  fileprivate func noteChange(in vault: Vault) throws -> NoteChange {
    func paths(_ option: Option) throws -> [VaultPath] {
      try vault.expand(arguments.all(option).map { VaultPath(bytes: $0) }).map {
        try vault.item(at: $0).path
      }
    }
    var change = NoteChange(title: arguments.text(.title))
    change.date = try arguments.text(.date).map {
      Timestamp(seconds: try Quantity.dates($0).lowerBound)
    }
    (change.addedTags, change.attached, change.detached) = (
      try arguments.list(.tag).map(Vault.checked), try paths(.attach), try paths(.detach)
    )
    return change
  }

  fileprivate func namedNote(in vault: Vault) throws -> Note {
    let paths = try vault.expand(vaultPaths)
    guard paths.count == 1 else {
      throw arguments.misuse("that matches \(paths.count) items, and not one")
    }
    return try vault.note(at: paths[0])
  }

  /// Nil if standard input is a terminal, or empty.
  fileprivate func pipedText() throws -> String? {
    let input = console.invocation.input
    guard !input.isTerminal else { return nil }
    let buffer = try PageBuffer(count: Limits.noteLength + 1)
    let bytes = buffer[0..<(try input.read(into: buffer.bytes, job: job))]
    guard bytes.count <= Limits.noteLength else { throw ItemError.noteTooLong }
    guard let text = String(validating: bytes, as: UTF8.self) else {
      throw CommandError(
        .failed, "the note's text is not UTF-8", hint: "Convert it with iconv, or add it as a file."
      )
    }
    return text.isEmpty ? nil : text
  }
}

extension Note {
  fileprivate var tagText: String {
    tags.isEmpty ? "" : "  [\(tags.joined(separator: ", ").utf8.printable)]"
  }

  var json: JSON {
    JSON.name("path", item.path.bytes).adding([
      "title": title, "date": date.iso8601, "tags": tags,
      "attachments": attachments.map(\.path.bytes.text),
    ])
  }
}
