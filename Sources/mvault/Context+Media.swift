import MediaWorker
import Platform
import VaultManager
import VaultMedia

extension Option {
  static let pixels = Option("pixels", value: "N", "the most pixels on the longer side")
}

extension Command {
  static let mediaReaders: [Command] = [
    .text, .view, .thumbnail, .page, .reading, .waveform, .mailList, .mailShow, .mailSave,
    .archiveList, .archiveUnpack, .index,
  ]
  static let documentSecrets = "the PIN, then the document's password if it has one"
}

extension Context {
  /// Runs a reader on the item that the first operand names, with a progress bar. If the item
  /// turns out to have a password, it asks for that and runs the reader again.
  func withItem<Value>(
    _ title: String? = nil, _ work: (Media, Item, _ password: String?) throws -> Value
  ) throws -> Value {
    let media = Media(try vault())
    let item = try media.vault.item(at: vaultPaths[0])
    func attempt(_ password: String?) throws -> Value {
      try title.map { try withProgress($0) { _ in try work(media, item, password) } }
        ?? work(media, item, password)
    }
    return try ItemFailure.naming(item) {
      defer { media.vault.markOpened(item) }
      do { return try attempt(nil) } catch MediaError.needsPassword {
        return try attempt(readPassword(of: item))
      }
    }
  }

  /// A reader that fails does not keep `info` from saying the rest.
  func mediaFacts(of item: Item, in vault: Vault) throws -> MediaFacts {
    do {
      return try ItemFailure.naming(item) { try Media(vault).facts(of: item, job: job) }
    } catch let failure as ItemFailure {
      _ = console.report(failure)
      return MediaFacts()
    }
  }

  func readPassword(of item: Item) throws -> String {
    guard console.invocation.secrets != nil || console.isInteractive,
      let line = try console.readSecret("Password of \(item.path)")
    else { throw MediaError.needsPassword }
    return line.exposed.text
  }

  /// An operand that counts from 1.
  func number(at index: Int) throws -> Int? {
    try operands.dropFirst(index).first.map {
      guard let number = Int($0.text), number >= 0 else {
        throw arguments.misuse("'\($0.prefix(40).printable)' is not a whole number")
      }
      return number
    }
  }

  /// Throws unless standard output can take a picture.
  func checkCanWritePicture() throws {
    if wantsJSON { throw arguments.misuse("a picture is not JSON") }
    guard !console.isOutputTerminal else {
      throw CommandError(
        .usage, "a terminal cannot show a picture",
        hint:
          "Pipe it to a viewer, or use 'mvault ui'. A file that you send it to is not encrypted.")
    }
  }

  /// Writes an item's text. On a terminal, controls other than line breaks and tabs are escaped.
  func write(text: [UInt8]) throws {
    guard console.isOutputTerminal else { return try console.write(text) }
    var start = 0
    for end in text.indices where "\n\t\u{C}\\".utf8.contains(text[end]) {
      try console.write(text[start..<end].printable.utf8 + [text[end] == 0x0C ? 0x0A : text[end]])
      start = end + 1
    }
    try console.write(text[start...].printable.utf8)
  }

  /// Catches up on the files that a search depends on, and says if some remain.
  func prepare(_ query: Query, in vault: Vault) throws {
    let left: Set<VaultManager.Category>
    do {
      left = try withProgress("Reading", showingBytes: false) {
        try Media(vault).prepare(for: query, job: $0)
      }
    } catch let error where Explanation(of: error).kind == .failed {
      // A full disk must not keep names from being found.
      left = [.document]
    }
    let notice = "mvault: the content of some files is not indexed yet; 'mvault index' does that"
    // Most photos hold no print, so those that wait for OCR are not worth a script's attention.
    if left == [.photo], query.order != .taken {
      console.remark(notice)
    } else if !left.isEmpty {
      console.note(notice)
    }
  }
}

extension Facts {
  mutating func add(_ media: MediaFacts) {
    if let width = media.width, let height = media.height {
      add("width", width, label: "Pixels", text: "\(width) x \(height)")
      add("height", height, label: "", text: "")
    }
    add("taken", media.taken, label: "Taken")
    add("camera", media.camera, label: "Camera")
    if let north = media.latitude, let east = media.longitude {
      add("latitude", north, label: "Place", text: "\(north), \(east)")
      add("longitude", east, label: "", text: "")
    }
    if let duration = media.duration {
      add("duration", duration, label: "Length", text: "\((duration * 100).rounded() / 100) s")
    }
    add("codecs", media.codecs, label: "Codecs", text: media.codecs?.joined(separator: ", "))
    add("sampleRate", media.sampleRate, label: "Rate", text: media.sampleRate.map { "\($0) Hz" })
    add("channels", media.channels, label: "Channels")
    add("pages", media.pages, label: "Pages")
    add("hasPassword", media.hasPassword, label: "Password", text: "yes")
    add("entries", media.entries, label: "Entries")
    add("messages", media.messages, label: "Messages")
  }
}
