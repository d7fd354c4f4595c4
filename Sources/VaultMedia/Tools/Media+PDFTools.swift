import MediaWorker
import Platform
import VaultManager

/// Every tool writes new items and leaves its sources alone. A result never replaces a file: where
/// its path is taken, it becomes "name (1).pdf". An `output` may be a path or a folder.
extension Media {
  /// Gives the password of an item that has one.
  package typealias Passwords = (Item) throws -> String

  package func merge(
    _ items: [Item], to output: VaultPath? = nil, passwords: Passwords? = nil, job: Job = Job()
  ) throws -> Item {
    try Self.check(inputs: items.count, bytes: items.reduce(0) { $0 + $1.size })
    job.expect(2 * items.reduce(0) { $0 + $1.size })
    let (team, result) = (Team(), try File.inMemory())
    var inputs = try items.map { try load(pdf: $0, job: job) }
    func merge() throws {
      let terms = Conversation.Terms(files: [result] + inputs.map(\.file), team: team)
      try ask(MergePDFs(passwords: inputs.map(\.password)), terms, job: job)
    }
    do {
      try merge()
    } catch MediaError.unreadable {
      // qpdf does not say which input it stumbled on, or that it wants a password.
      for index in inputs.indices { try open(&inputs[index], passwords, team: team, job: job) }
      try merge()
    }
    let path = try destination(output, for: items[0].path, adding: " (merged).pdf")
    return try store(result.content(), as: path, job: job)
  }

  /// Makes a PDF of each of `ranges`, such as "1-3, 4, 7-", or else of each `length` pages. With
  /// `joined`, the ranges make one PDF together.
  package func split(
    _ item: Item, ranges: String? = nil, length: Int = 1, joined: Bool = false,
    into folder: VaultPath? = nil, passwords: Passwords? = nil, job: Job = Job()
  ) throws -> [Item] {
    let team = Team()
    var input = try load(pdf: item, job: job)
    let count = try open(&input, passwords, team: team, job: job)
    guard length > 0 else {
      throw MediaError.badRequest("a part needs a page", hint: "Choose 1 or more.")
    }
    return try ItemFailure.naming(item) {
      var parts =
        try ranges.map { try Self.pages(in: $0, of: count) }
        ?? stride(from: 1, through: count, by: min(length, count)).map {
          Array(($0...count).prefix(length))
        }
      var labels = parts.map {
        $0.count == 1 ? "page \($0[0])" : "pages \($0[0])-\($0[$0.count - 1])"
      }
      if joined, parts.count > 1 { (parts, labels) = ([Array(parts.joined())], ["some pages"]) }
      job.expect(item.size * (1 + parts.count))
      let terms = Conversation.Terms(
        files: [try File.inMemory(), input.file], extraTime: .seconds(parts.count), team: team)
      return try store(in: folder ?? item.path.parent, job: job) { add in
        var (index, content) = (-1, [UInt8]())
        func finishPart() throws {
          guard labels.indices.contains(index) else { return }
          try add(item.path.name(endingIn: " (\(labels[index])).pdf"), content)
          job.advance(item.size)
        }
        try ask(
          SplitPDF(password: input.password, parts: parts), terms, job: job,
          output: { content += $0 },
          record: {
            try finishPart()
            (index, content) = ($0, [])
          })
        try finishPart()
      }.items
    }
  }

  /// The result is never larger than the source. If nothing can be saved, it is a copy.
  package func compress(
    _ item: Item, dpi: Int = 150, quality: Int = 65, to output: VaultPath? = nil,
    passwords: Passwords? = nil, job: Job = Job()
  ) throws -> Item {
    var limits = PictureChanges()
    (limits.dpi, limits.quality) = (dpi, quality)
    try limits.check()
    job.expect(3 * item.size)
    let team = Team()
    var input = try load(pdf: item, job: job)
    let pages = try open(&input, passwords, team: team, job: job)
    let smaller = try ItemFailure.naming(item) {
      try collect(
        CompressPDF(password: input.password, dpi: dpi, quality: quality),
        .init(files: [input.file], extraTime: .seconds(pages), team: team), job: job)
    }.bytes
    job.advance(item.size)
    let content =
      try smaller.count < item.size
      ? smaller : memoryFile(of: snapshot(of: item), job: job).content()
    return try store(
      content, as: destination(output, for: item.path, adding: " (compressed).pdf"), job: job)
  }

  /// Makes a PDF with a page for each picture, without their metadata. With `ocr`, its text can be
  /// searched and copied. A page is as long as A4 unless `dpi` or a scanner says otherwise.
  package func makePDF(
    of items: [Item], ocr: Bool = false, languages: String? = nil, dpi: Int? = nil,
    to output: VaultPath? = nil, job: Job = Job()
  ) throws -> Item {
    try Self.check(inputs: items.count, bytes: items.reduce(0) { $0 + $1.size })
    var limits = PictureChanges()
    limits.dpi = dpi
    try limits.check()
    let pictures = try items.map { item in
      try ItemFailure.naming(item) { try require(.picture, of: item, called: "a picture") }
      return try memoryFile(of: snapshot(of: item), job: job)
    }
    job.expect(pictures.count + 1)
    let pdf = try bind(pictures, ocr: ocr, languages: languages, dpi: dpi, team: Team(), job: job)
    return try store(pdf, as: destination(output, for: items[0].path, adding: ".pdf"), job: job)
  }

  /// Advances the job by one for each picture that it reads.
  func bind(_ pictures: [File], ocr: Bool, languages: String?, dpi: Int?, team: Team, job: Job)
    throws -> [UInt8]
  {
    let pages = try inParallel(pictures) { picture -> (files: [File], angle: Double?) in
      defer { job.advance(1) }
      guard ocr else { return ([picture], nil) }
      let files = [picture, try File.inMemory()]
      let request = RecognizeText(.picture(frame: 0), languages: languages, writesLayer: true)
      let found = try ask(
        request, .init(files: files, extraTime: Self.ocrTime, team: team), job: job)
      return found.map { (files, $0.angle) } ?? ([picture], nil)
    }
    let terms = Conversation.Terms(
      files: pages.flatMap(\.files), extraTime: .seconds(5 * pages.count), team: team)
    return try collect(BindPictures(angles: pages.map(\.angle), dpi: dpi), terms, job: job)
      .bytes
  }

  /// The pages of each range in "1-3, 5; 9-end". A range may run backwards.
  package static func pages(in ranges: String, of count: Int) throws -> [[Int]] {
    let dashed = ranges.lowercased().replacing("..", with: "-").replacing("to", with: "-")
      .map { "–—‑".contains($0) ? "-" : $0 }
    let tight = String(dashed).split(separator: "-", omittingEmptySubsequences: false).map(
      \.trimmed)
    let parts = tight.joined(separator: "-").split { ",;،".contains($0) || $0.isWhitespace }
    let malformed = MediaError.badRequest(
      "'\(ranges.prefix(40))' is not a list of pages", hint: "Write it like 1-3,5,8-end.")
    guard (1...10_000).contains(parts.count) else { throw malformed }
    var total = 0
    return try parts.map { part in
      let ends = part.split(separator: "-", omittingEmptySubsequences: false)
      guard ends.count <= 2, part != "-" else { throw malformed }
      let numbers = try ends.enumerated().map { index, word in
        if ["", "end", "last", "z"].contains(word) {
          return word.isEmpty && index == 0 ? 1 : count
        }
        guard let number = Int(word.map { $0.wholeNumberValue.map(String.init) ?? "x" }.joined())
        else { throw malformed }
        guard (1...count).contains(number) else { throw MediaError.noSuch("page", count: count) }
        return number
      }
      let (first, last) = (numbers[0], numbers[numbers.count - 1])
      total += abs(last - first) + 1
      guard total <= 1_000_000 else { throw MediaError.pastLimit("a million pages") }
      return Array(stride(from: first, through: last, by: last < first ? -1 : 1))
    }
  }

  private typealias Input = (item: Item, file: File, password: String?)

  private func load(pdf item: Item, job: Job) throws -> Input {
    defer { job.advance(item.size) }
    return try ItemFailure.naming(item) {
      try require(.pdf, of: item, called: "a PDF")
      return (item, try memoryFile(of: snapshot(of: item), job: job), nil)
    }
  }

  /// Gets the password if one is needed, and counts the pages.
  @discardableResult
  private func open(_ input: inout Input, _ passwords: Passwords?, team: Team, job: Job) throws
    -> Int
  {
    try ItemFailure.naming(input.item) {
      while true {
        do {
          let count = try ask(
            CountPDFPages(password: input.password), .init(files: [input.file], team: team),
            job: job)
          guard (1...1_000_000).contains(count) else {
            throw MediaError.unreadable("it has no pages")
          }
          return count
        } catch MediaError.needsPassword where input.password == nil {
          guard let passwords else { throw MediaError.needsPassword }
          input.password = try passwords(input.item)
        }
      }
    }
  }
}
