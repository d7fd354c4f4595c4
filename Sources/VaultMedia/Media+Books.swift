import FoundationEssentials
import MediaWorker
import Platform
import VaultManager
import VaultStorage

/// Something with pages: a PDF, a comic's archive, a folder of pictures, or one picture.
package struct Book: Sendable {
  /// A picture in an archive.
  struct Page: Codable {
    let index: Int
    let position: Int?
  }

  fileprivate enum Source {
    case pdf(Snapshot)
    case archive(Snapshot, [Page])
    case folder([Item])
    case picture(Snapshot)
  }

  private static let endings = "jpg jpeg jpe png webp gif avif heic heif tif tiff bmp jxl"
    .split(separator: " ").map { "." + $0 }

  package let pageCount: Int
  fileprivate let source: Source
  fileprivate let password: String?

  static func pages(among entries: [ArchiveEntry]) -> [Page] {
    let pictures = entries.enumerated().filter { _, entry in
      let isHidden = entry.path.split(separator: "/").contains { $0.hasPrefix(".") && $0 != "." }
      return entry.kind == .file && !entry.isMacOSResidue && !isHidden
        && endings.contains(where: entry.path.lowercased().hasSuffix)
    }
    return naturallySorted(pictures) { Array($0.element.path.utf8) }.map {
      Page(index: $0.offset, position: $0.element.position)
    }
  }

  /// Folder by folder, and without the ending, so that "1.jpg" comes before "1 b.jpg".
  package static func naturallySorted<Element>(_ all: [Element], by path: (Element) -> [UInt8])
    -> [Element]
  {
    let keyed = all.map { element in
      let bytes = path(element)
      let stem = bytes[..<(bytes.suffix(6).lastIndex(of: UInt8(ascii: ".")) ?? bytes.endIndex)]
      let names = stem.split(separator: FilePath.separator).map {
        SearchText(Array($0)).naturalSortKey
      }
      return (key: Array(names.joined(separator: [0])), element)
    }
    return keyed.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.1)
  }
}

/// How far the user is in a book. Pages count from 1.
package struct Reading: Equatable, Sendable {
  package var page: Int?
  package var bookmarks: Set<Int> = []
  package var isFinished = false
}

extension Media {
  /// The longer side of a PDF's page unless another is asked for, in pixels.
  package static let pageSide = 2000

  package func book(_ item: Item, password: String? = nil, job: Job = Job()) throws -> Book {
    let (source, count): (Book.Source, Int)
    switch try kind(of: item) {
    case .pdf:
      let file = try snapshot(of: item)
      let facts =
        try password.map {
          try ask(
            DescribePDF(password: $0, side: nil), terms(forPDF: file, password: $0, job: job),
            job: job)
        }
        ?? facts(of: item, job: job)
      guard let pages = facts.pages else { throw MediaError.needsPassword }
      (source, count) = (.pdf(file), pages)
    case .archive:
      let list = try cached("pages", of: item, job: job) { _ in
        Array(try JSONEncoder().encode(Book.pages(among: entries(of: item, job: job))))
      }
      let pages: [Book.Page] = try Channel.decode(list)
      (source, count) = (.archive(try snapshot(of: item), pages), pages.count)
    case .folder:
      var query = Query()
      (query.folder, query.isRecursive, query.categories) = (item.path, false, [.photo])
      let pictures = try vault.find(query, job: job).filter { $0.path.name.first != 0x2E }
      (source, count) = (.folder(Book.naturallySorted(pictures, by: \.path.name)), pictures.count)
    case .picture:
      (source, count) = (.picture(try snapshot(of: item)), try facts(of: item, job: job).pages ?? 1)
    default:
      throw MediaError.wrongKind(needs: "a PDF, a comic or a folder of pictures")
    }
    guard count > 0 else { throw MediaError.unreadable("it holds no pictures or pages") }
    return Book(pageCount: count, source: source, password: password)
  }

  /// A page, which counts from 1, in a form that browsers show.
  package func page(_ number: Int, of book: Book, side: Int? = nil, job: Job = Job()) throws
    -> EncodedPicture
  {
    guard (1...book.pageCount).contains(number) else {
      throw MediaError.noSuch("page", count: book.pageCount)
    }
    switch book.source {
    case .pdf(let file):
      let request = RenderPDFPage(
        password: book.password, page: number - 1,
        side: try Self.checked(side: side ?? Self.pageSide))
      let terms = try terms(forPDF: file, password: book.password, job: job)
      return EncodedPicture(format: .jpeg, bytes: try collect(request, terms, job: job).bytes)
    case .archive(let file, let pages):
      let page = pages[number - 1]
      let request = ReadArchiveEntry(
        index: page.index, position: page.position, password: book.password)
      let bytes = try collect(request, .init(content: file), job: job).bytes
      if side == nil, let format = PictureFormat(of: bytes), format.isShownByBrowsers {
        return EncodedPicture(format: format, bytes: bytes)
      }
      return try show(.init(files: [File.inMemory(holding: bytes)]), side: side, job: job)
    case .folder(let pictures):
      return try picture(pictures[number - 1], side: side, job: job)
    case .picture(let file):
      return try show(.init(content: file), side: side, page: number - 1, job: job)
    }
  }

  package func reading(of item: Item) throws -> Reading {
    try vault.catalog.read {
      let marks = try vault.catalog.property(.bookmarks, of: item.id).text ?? ""
      return Reading(
        page: try vault.catalog.property(.page, of: item.id).integer,
        bookmarks: Set(marks.split(separator: ",").compactMap { Int($0) }),
        isFinished: try vault.catalog.property(.finished, of: item.id) != .null)
    }
  }

  @discardableResult
  package func changeReading(of item: Item, _ change: (inout Reading) throws -> Void) throws
    -> Reading
  {
    guard !item.path.isRoot else { throw ItemError.isRoot }
    return try vault.catalog.write {
      guard try vault.catalog.item(id: item.id) != nil else { throw ItemError.notFound(item.path) }
      let before = try reading(of: item)
      var reading = before
      try change(&reading)
      guard reading != before else { return reading }
      let marks = reading.bookmarks.sorted().map(String.init).joined(separator: ",")
      try vault.catalog.set(.page, of: item.id, to: reading.page.map(SQLValue.integer) ?? .null)
      try vault.catalog.set(.bookmarks, of: item.id, to: marks.isEmpty ? .null : .text(marks))
      try vault.catalog.set(.finished, of: item.id, to: reading.isFinished ? .integer(1) : .null)
      return reading
    }
  }
}

extension Property {
  fileprivate static let page = Property("reading.page")
  fileprivate static let bookmarks = Property("reading.bookmarks")
  fileprivate static let finished = Property("reading.finished")
}
