import Platform
import VaultManager
import VaultMedia
import VaultStorage

/// Answers `GET /content/KEY/WHAT/ID/...`, for the elements that cannot send a header. What a browser
/// could run, such as HTML or SVG, only ever leaves here converted or as a download.
struct Content {
  let visit: Visit
  let session: Session
  let job: Job
  let range: String?

  private var vault: Vault { visit.vault }
  private var media: Media { Media(vault) }

  func reply(to words: [String]) throws -> Reply {
    if words == ["parcel"] {
      guard let (name, bytes) = visit.desk.withLock({ $0.parcel.take() }) else {
        throw WebError.gone
      }
      return Reply(.bytes(bytes), type: Reply.opaqueType).saved(as: name)
    }
    guard words.count >= 2 else { throw WebError.notFound }
    let (item, numbers) = (
      try vault.item(withID: words[1]), words.dropFirst(2).compactMap { Int($0) }
    )
    switch (words[0], numbers.count) {
    case ("thumbnail", 0):
      return Reply(.bytes(try media.thumbnail(of: item, job: job)), type: "image/jpeg")
    case ("picture", 0...1):
      return show(try media.picture(item, side: numbers.first, job: job))
    case ("page", 1...2):
      let book = try visit.book(item, job: job)
      return show(try media.page(numbers[0], of: book, side: numbers.dropFirst().first, job: job))
    case ("play", 0):
      let type = try vault.details(of: item).type
      let isPlayable = ["audio/", "video/"].contains(where: type.hasPrefix)
      return try stream(item, type: isPlayable ? type : Reply.opaqueType)
    case ("download", 0):
      vault.recordExport(of: [item.path])
      return try stream(item, type: Reply.opaqueType).saved(as: item.path.name)
    default:
      throw WebError.notFound
    }
  }

  private func show(_ picture: EncodedPicture) -> Reply {
    Reply(.bytes(picture.bytes), type: picture.format.type)
  }

  /// Decrypts only as much as the browser takes. A film that is paused is not activity, so each
  /// block is a request of its own.
  private func stream(_ item: Item, type: String) throws -> Reply {
    guard item.kind == .file else { throw ItemError.notAFile(item.path) }
    let asked = ByteRange(header: range, size: item.size)
    var wanted = asked == .whole ? 0..<item.size : 0..<0
    if case .part(let part) = asked { wanted = part }
    let content = ContentStream(
      slices: try vault.catalog.read { try vault.catalog.slices(of: item.id, overlapping: wanted) },
      range: wanted, reader: try ContentReader(lane: vault.lane))
    let source: Reply.Source = { buffer in
      try session.during(visit, job: job) { _ in try content.read(into: buffer) }
    }
    var reply = Reply(.stream(size: wanted.count, source), type: type)
    reply.headers["Accept-Ranges"] = "bytes"
    if asked != .whole {
      let part = wanted.isEmpty ? "*" : "\(wanted.lowerBound)-\(wanted.upperBound - 1)"
      reply.headers["Content-Range"] = "bytes \(part)/\(item.size)"
      reply.status = wanted.isEmpty ? 416 : 206
    }
    return reply
  }
}

extension Visit {
  /// The book that is being read, which is opened once.
  func book(_ item: Item, afresh: Bool = false, job: Job) throws -> Book {
    if !afresh, let open = desk.withLock({ $0.book }), open.id == item.id { return open.book }
    let book = try withPassword(of: item) { try Media(vault).book(item, password: $0, job: job) }
    desk.withLock { $0.book = (item.id, book) }
    return book
  }

  func password(of item: Item) throws -> String {
    guard let password = desk.withLock({ $0.passwords[item.id] }) else {
      throw WebError.needsPassword(item)
    }
    return password
  }

  /// Runs a reader with the password that the page gave for the item, and says if it needs one.
  func withPassword<Value>(of item: Item, _ work: (String?) throws -> Value) throws -> Value {
    do { return try work(try? password(of: item)) } catch MediaError.needsPassword {
      throw WebError.needsPassword(item)
    }
  }
}
