import MediaWorker
import Platform
import VaultManager

/// A photo of one page, and what to do with it.
package struct ScanPage: Sendable {
  package enum Photo: Sendable {
    case item(Item)
    /// A picture file that is not in the vault, such as a frame from a camera.
    case bytes([UInt8])
  }

  package var photo: Photo
  /// Nil for the one that is found, or else the whole photo.
  package var outline: Outline?
  package var filter: ScanFilter
  /// Clockwise, in steps of 90 degrees.
  package var rotation: Int

  package init(
    _ photo: Photo, outline: Outline? = nil, filter: ScanFilter = .enhanced, rotation: Int = 0
  ) {
    (self.photo, self.outline, self.filter, self.rotation) = (photo, outline, filter, rotation)
  }
}

extension Media {
  private static let scanSide = 4200

  /// Where the page is in a photo. Nil if no page stands out. It is quick enough for each frame of
  /// a camera's preview, and keeps nothing.
  package func findPage(in photo: ScanPage.Photo, job: Job = Job()) throws -> Outline? {
    try ask(FindPage(), terms(for: photo, team: .readers), job: job)
  }

  /// The page as a scan would have it, from a photo shrunk to `side`. It keeps nothing.
  package func preview(_ page: ScanPage, side: Int = 1200, job: Job = Job()) throws
    -> EncodedPicture
  {
    try flatten(page, side: Self.checked(side: side), needsJPEG: true, team: .readers, job: job)
  }

  /// Makes one PDF of the pages, searchable with `ocr`, or else a JPEG of each. Without an `output`
  /// they go into the folder "Scans".
  package func scan(
    _ pages: [ScanPage], asPDF: Bool = true, ocr: Bool = true, languages: String? = nil,
    to output: VaultPath? = nil, job: Job = Job()
  ) throws -> [Item] {
    try Self.check(inputs: pages.count, bytes: 0)
    job.expect(pages.count * (asPDF ? 2 : 1) + 1)
    let (team, now) = (Team(), Timestamp.now)
    let flat = try inParallel(pages) { page in
      defer { job.advance(1) }
      return try flatten(page, side: Self.scanSide, needsJPEG: !asPDF, team: team, job: job).bytes
    }
    let usual = VaultPath("Scans/Scan \(now.local.replacing(":", with: "-"))")
    let path = try destination(output, for: usual, adding: asPDF ? ".pdf" : ".jpg")
    let items: [Item]
    if asPDF {
      let pdf = try bind(
        flat.map { try File.inMemory(holding: $0) }, ocr: ocr, languages: languages, dpi: nil,
        team: team,
        job: job)
      items = [try store(pdf, as: path, job: job)]
    } else {
      items = try store(in: path.parent, job: job) { add in
        for (index, page) in flat.enumerated() {
          try add(path.name(endingIn: flat.count == 1 ? ".jpg" : " (page \(index + 1)).jpg"), page)
        }
      }.items
    }
    try vault.catalog.write {
      for item in items where try vault.catalog.item(id: item.id) != nil {
        try vault.catalog.set(.scanned, of: item.id, to: .integer(now.seconds))
      }
    }
    return items
  }

  /// What `scan` has made and is still there, the latest first.
  package func scans() throws -> [Item] {
    try vault.catalog.read {
      let resolver = ItemResolver(catalog: vault.catalog)
      return try vault.catalog.database.all(
        "SELECT item FROM properties CROSS JOIN items ON id = item WHERE properties.name = ? ORDER BY value DESC, items.name",
        .text(Property.scanned.name)
      ) { $0.integer(0) }.compactMap(resolver.item)
    }
  }

  private func flatten(_ page: ScanPage, side: Int, needsJPEG: Bool, team: Team, job: Job) throws
    -> EncodedPicture
  {
    try page.outline?.check()
    guard page.rotation % 90 == 0 else {
      throw MediaError.badRequest(
        "a page turns in steps of 90 degrees", hint: "Choose 90, 180 or 270.")
    }
    let request = FlattenPage(
      outline: page.outline, filter: page.filter, rotation: page.rotation, side: side,
      needsJPEG: needsJPEG)
    func work() throws -> EncodedPicture {
      let (format, bytes) = try collect(request, terms(for: page.photo, team: team), job: job)
      return EncodedPicture(format: format, bytes: bytes)
    }
    guard case .item(let item) = page.photo else { return try work() }
    return try ItemFailure.naming(item, work)
  }

  private func terms(for photo: ScanPage.Photo, team: Team) throws -> Conversation.Terms {
    switch photo {
    case .item(let item):
      try require(.picture, of: item, called: "a picture")
      return .init(content: try snapshot(of: item), team: team)
    case .bytes(let bytes):
      return .init(files: [try File.inMemory(holding: bytes)], team: team)
    }
  }
}

extension Property {
  fileprivate static let scanned = Property("scanned")
}
