import FoundationEssentials
import MediaWorker
import Platform
import VaultManager

extension Media {
  /// The longer side of a thumbnail, in pixels.
  package static let thumbnailSide = 400

  /// What applies of size, date taken, camera, place, duration, pages, entries and messages.
  package func facts(of item: Item, job: Job = Job()) throws -> MediaFacts {
    let kind = try kind(of: item)
    guard [.picture, .video, .audio, .pdf, .archive, .mail].contains(kind) else {
      return MediaFacts()
    }
    if let known = try vault.derivative("facts", of: item, job: job),
      let facts: MediaFacts = try? Channel.decode(known)
    {
      return facts
    }
    let found = try look(at: snapshot(of: item), kind: kind, withThumbnail: false, job: job)
    remember(found.lesson, job: job)
    return found.facts
  }

  /// A JPEG: of a picture, a film's poster frame, a sound's cover or waveform, or a first page.
  /// That of a document with a password is never kept.
  package func thumbnail(of item: Item, password: String? = nil, job: Job = Job()) throws -> [UInt8]
  {
    if let known = try vault.derivative("thumbnail", of: item, job: job) { return known }
    let kind = try kind(of: item)
    func cover(job: Job) throws -> [UInt8] {
      let book = try book(item, password: password, job: job)
      let page = try File.inMemory(
        holding: page(1, of: book, side: Self.thumbnailSide, job: job).bytes)
      return try collect(DescribePicture(side: Self.thumbnailSide), .init(files: [page]), job: job)
        .bytes
    }
    switch kind {
    case .folder:
      return try cover(job: job)
    case .archive where password != nil, .pdf where password != nil:
      return try cover(job: job)
    case .archive:
      return try cached("thumbnail", of: item, job: job) { _ in try cover(job: job) }
    case .picture, .video, .audio, .pdf:
      let found = try look(at: snapshot(of: item), kind: kind, withThumbnail: true, job: job)
      remember(found.lesson, job: job)
      guard let thumbnail = found.thumbnail else { throw MediaError.needsPassword }
      return thumbnail
    default:
      throw MediaError.wrongKind(needs: "a picture, film, sound, PDF or comic")
    }
  }

  /// A picture in a form that browsers show upright, no larger than `side` if that is given.
  package func picture(_ item: Item, side: Int? = nil, job: Job = Job()) throws -> EncodedPicture {
    try require(.picture, of: item, called: "a picture")
    return try show(.init(content: snapshot(of: item)), side: side, job: job)
  }

  func show(_ terms: Conversation.Terms, side: Int?, page: Int = 0, job: Job) throws
    -> EncodedPicture
  {
    let (format, bytes) = try collect(
      ShowPicture(side: side.map(Self.checked(side:)), page: page), terms, job: job)
    return EncodedPicture(format: format, bytes: bytes)
  }

  static func checked(side: Int) throws -> Int {
    guard (16...8192).contains(side) else {
      throw MediaError.badRequest("that size cannot be shown", hint: "Choose 16 to 8192 pixels.")
    }
    return side
  }

  /// Reads a file's facts, and with one more step its thumbnail.
  func look(at file: Snapshot, kind: MediaKind, withThumbnail: Bool, job: Job) throws
    -> (facts: MediaFacts, thumbnail: [UInt8]?, lesson: Lesson)
  {
    let (side, terms) = (
      withThumbnail ? Self.thumbnailSide : nil, Conversation.Terms(content: file)
    )
    var (facts, picture) = (MediaFacts(), [UInt8]())
    switch kind {
    case .picture:
      (facts, picture) = try collect(DescribePicture(side: side), terms, job: job)
    case .pdf:
      do {
        (facts, picture) = try collect(DescribePDF(password: nil, side: side), terms, job: job)
      } catch MediaError.needsPassword {
        facts.hasPassword = true
      }
    case .archive:
      let entries = try entries(of: file.item, job: job)
      let pages = Book.pages(among: entries).count
      (facts.entries, facts.pages) = (entries.count, pages > 0 ? pages : nil)
      if entries.contains(where: \.hasPassword) { facts.hasPassword = true }
    case .mail:
      facts.messages = try messages(in: file.item, job: job) { _ in false }
    default:
      (facts, picture) = try lookAtRecording(file, side: side, job: job)
    }
    var lesson = Lesson(file)
    lesson.derivatives = [Derivative("facts", Array(try JSONEncoder().encode(facts)))]
    if !picture.isEmpty { lesson.derivatives.append(Derivative("thumbnail", picture)) }
    let taken = facts.taken.flatMap(Timestamp.init(iso8601:))
    lesson.record = { catalog in
      try catalog.mark(file.item.id, withThumbnail ? [.facts, .thumbnails] : [.facts])
      guard let taken else { return }
      try catalog.database.run(
        "UPDATE details SET taken = ? WHERE item = ?", .integer(taken.seconds),
        .integer(file.item.id))
    }
    return (facts, picture.isEmpty ? nil : picture, lesson)
  }
}

package struct EncodedPicture: Sendable {
  package let format: PictureFormat
  package let bytes: [UInt8]
}

extension Timestamp {
  /// Without an offset, it is a time in this machine's zone.
  fileprivate init?(iso8601 text: String) {
    let (time, zone) = (String(text.prefix(19)), text.dropFirst(19))
    guard let seconds = Self.span(named: time + (zone.isEmpty ? "" : "Z"))?.lowerBound else {
      return nil
    }
    let digits = zone.compactMap(\.wholeNumberValue)
    let minutes =
      digits.count == 4 ? 600 * digits[0] + 60 * digits[1] + 10 * digits[2] + digits[3] : 0
    self.init(seconds: seconds + 60 * (zone.hasPrefix("-") ? minutes : -minutes))
  }
}
