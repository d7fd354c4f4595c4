import Platform
import VaultManager

/// Notes and voice memos. Pages save both as they go.
extension Route {
  static let journal = [
    Route("notes") { call in
      var query = Query(try call.fields.optional("text") ?? "")
      query.folder = try call.folder()
      query.isRecursive = try call.fields.optional("folder", as: String.self) == nil
      query.page = Range(start: try call.fields.number("start"), count: 50)
      let vault = try call.vault
      return try vault.notes(matching: query, job: call.job).map { note in
        let start = (try? vault.read(note.item.path, range: 0..<1200)) ?? []
        return try describe(note, text: String(start.text.prefix(280)), in: vault)
      }
    },
    Route("notes/folders") { call in
      let vault = try call.vault
      let groups = Dictionary(grouping: try vault.notes(job: call.job), by: \.item.path.parent)
      return try groups.sorted { $0.value[0].date > $1.value[0].date }.map { folder, notes in
        [
          "id": "\(try vault.item(at: folder).id)", "name": folder.bytes.text, "count": notes.count,
          "date": notes[0].date.seconds, "titles": notes.prefix(3).map(\.title),
        ] as JSON
      }
    },
    Route("note") { call in
      let (vault, item) = (try call.vault, try call.item())
      let note = try vault.note(at: item.path)
      // The editor would save back less than the file holds.
      guard item.size <= Limits.noteLength else { throw ItemError.noteTooLong }
      return try describe(note, text: vault.text(of: note), in: vault)
    },
    Route("note/save") { call in
      let (vault, fields) = (try call.vault, call.fields)
      var change = NoteChange(
        title: try fields.optional("title"), text: try fields.optional("text"))
      change.date = try fields.optional("date").map { Timestamp(seconds: $0) }
      (change.attached, change.detached) = (try call.paths("attach"), try call.paths("detach"))
      if try fields.optional("id", as: String.self) != nil {
        return try describe(vault.change(vault.note(at: call.item().path), change), in: vault)
      }
      // The first save comes with the first letter, which would make a poor name for the file.
      let folder = try fields.optional("folder", as: String.self).map { _ in try call.folder() }
      var blank = NoteChange(title: "")
      blank.date = change.date
      return try describe(
        vault.change(vault.newNote(blank, in: folder ?? Vault.journalFolder), change), in: vault)
    },
    Route("memo/start") { call in
      let vault = try call.vault
      let note = try vault.note(at: call.item().path)
      let ending = try call.fields.flag("isOgg") ? "opus" : "weba"
      let name = "Voice memo \(Timestamp.now.local.replacing(":", with: "-")).\(ending)"
      let memo = try vault.newFile(at: note.item.path.parent.appending(Array(name.utf8)))
      var change = NoteChange()
      change.attached = [memo.path]
      try vault.change(note, change)
      return "\(memo.id)"
    },
    action("memo/append") { try $0.vault.append(Array($0.tail), to: $0.item()) },
  ]

  private static func describe(_ note: Note, text: String? = nil, in vault: Vault) throws -> JSON {
    let folder = try vault.item(at: note.item.path.parent)
    return [
      "id": "\(note.item.id)", "title": note.title, "date": note.date.seconds, "text": text,
      "tags": note.tags, "folder": "\(folder.id)", "place": folder.path.bytes.text,
      "attachments": try vault.cards(of: note.attachments),
    ]
  }
}
