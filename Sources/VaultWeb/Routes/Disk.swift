import FoundationEssentials
import Platform
import VaultManager
import VaultMedia

/// This machine's own files. A browser can neither name nor remove them, so the agent lists them.
extension Route {
  private static let listLimit = 5000

  static let disk = [
    Route("disk/list") { call in
      let typed = try call.fields.optional("typed", as: String.self).map {
        $0.hasPrefix("/") ? FilePath($0) : Host.home.appending(String($0.trimmingPrefix("~")))
      }
      let folder = try (typed ?? call.optionalPlace() ?? Host.home).resolved()
      let showsHidden = try call.fields.flag("showsHidden")
      let names = try folder.open(.folder).names().filter { showsHidden || $0.first != 0x2E }
      let entries = Book.naturallySorted(names, by: { $0 }).prefix(listLimit).compactMap { name in
        (try? folder.appending(name).status(followingLink: true)).map {
          (folder.appending(name), $0)
        }
      }
      let ordered = entries.filter { $0.1.kind == .folder } + entries.filter { $0.1.kind == .file }
      return [
        "place": folder.place, "path": folder.bytes.text, "parent": folder.parent.place,
        "isCut": names.count > listLimit, "drives": drives.map(\.entry),
        "entries": ordered.map { path, status in
          path.entry.adding(["isFolder": status.kind == .folder, "size": status.size])
        },
      ] as JSON
    },
    Route("disk/move") { call in
      let sources = try call.fields.value("places", as: [String].self).map(FilePath.init(place:))
      let (vault, options) = (try call.vault, ImportOptions(folder: try call.folder(), move: true))
      return try vault.erasingTraces(of: sources, job: call.job) {
        try vault.add(sources, options: options, job: call.job)
      }.summary
    },
    Route("disk/export") { call in
      let (media, job, strips) = (try call.media, call.job, try call.fields.flag("strips"))
      let report = try media.vault.export(call.paths().outermost, to: call.place(), job: job) {
        strips ? try media.stripped($0, job: job) : nil
      }
      return ["written": report.written, "skipped": report.skipped.summary] as JSON
    },
    Route("backup") { call in
      let path = try call.place().appending(call.name())
      let files = try call.vault.backUp(
        to: path, lock: .checked(passphrase: call.secret(0)), job: call.job)
      return ["files": files, "path": path.bytes.text] as JSON
    },
    Route("restore") { call in
      let (file, job) = (try call.place().open(.withoutWaiting), call.job)
      let backup = try AgeReader(file: file, job: job)
      let secret = try call.secret(0)
      try backup.open(
        with: backup.needsPassphrase
          ? .passphrase(secret) : .identities(AgeIdentity.all(in: secret)))
      return try call.vault.restore(from: backup, size: file.status().size, job: job).summary
    },
  ]

  /// Where desktops mount removable drives.
  private static var drives: [FilePath] {
    let user = Host.variable("USER")?.text ?? ""
    return ["/media/\(user)", "/run/media/\(user)"].map { FilePath($0) }.flatMap { base in
      ((try? base.open(.folder).names()) ?? []).map { base.appending($0) }
    }
  }
}

extension Call {
  func place() throws -> FilePath { try FilePath(place: fields.value("place")) }

  fileprivate func optionalPlace() throws -> FilePath? {
    try fields.optional("place").map(FilePath.init(place:))
  }
}

/// A path need not be text, so a page gets it, and gives it back, in Base64.
extension FilePath {
  fileprivate init(place: String) throws {
    guard let bytes = Data(base64Encoded: place), bytes.first == Self.separator, !bytes.contains(0)
    else { throw WebError.malformed }
    self.init(bytes: Array(bytes))
  }

  fileprivate var place: String { Data(bytes).base64EncodedString() }
  fileprivate var entry: JSON { ["place": place, "name": (lastName ?? bytes).text] }
}
