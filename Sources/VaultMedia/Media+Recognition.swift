import MediaWorker
import Platform
import VaultManager

package struct OCROptions: Equatable, Sendable {
  /// As Tesseract names them: "eng", "ara+eng". Nil chooses between English, Arabic and both.
  package var languages: String?
  /// Whether to read every page of a PDF from its picture, even one that has text.
  package var isForced = false

  package init(languages: String? = nil, isForced: Bool = false) {
    (self.languages, self.isForced) = (languages, isForced)
  }
}

extension Media {
  static let ocrTime = Duration.seconds(120)

  /// Reads the text that a PDF has, and with `ocr` the pages that have next to none. In the
  /// `background` it uses one core, and passes over pictures that show no sign of print.
  func readPages(
    of file: Snapshot, kind: MediaKind, password: String?, ocr: OCROptions?,
    background: Bool = false,
    job: Job
  ) throws -> (text: [UInt8], lesson: Lesson) {
    var terms = try terms(forPDF: file, password: kind == .pdf ? password : nil, job: job)
    var pages =
      kind == .pdf
      ? try storedText(of: file, password: password, job: job)
      : Array(
        repeating: "", count: min(10_000, max(1, try facts(of: file.item, job: job).pages ?? 1)))
    // A scanner's app may stamp a few words on the picture.
    let scanned = pages.indices.filter { ocr?.isForced == true || pages[$0].count < 30 }
    var isWhole = scanned.isEmpty
    if let ocr, !isWhole {
      terms.extraTime = Self.ocrTime
      if !background { job.expect(scanned.count) }
      do {
        let found = try inParallel(scanned, width: background ? 1 : Thread.coreCount) {
          [terms] index in
          defer { if !background { job.advance(1) } }
          let request = RecognizeText(
            kind == .pdf ? .pdf(page: index, password: password) : .picture(frame: index),
            languages: ocr.languages, isHasty: background || !pages[index].isEmpty && !ocr.isForced)
          return try ask(request, terms, job: job)?.text
        }
        isWhole = !background || !found.contains(nil)
        for case (let index, let text?) in zip(scanned, found)
        where ocr.isForced || text.count > 2 * pages[index].count + (pages[index].isEmpty ? 0 : 30)
        {
          pages[index] = text
        }
      } catch MediaError.missing
        where !background && ocr == OCROptions() && pages.contains(where: { !$0.isEmpty })
      {
        // A blank page in a document with text is no reason to demand Tesseract.
      }
    }
    let text = Array(pages.map { $0 + "\n" }.joined(separator: "\u{C}").utf8)
    var words = DistinctWords()
    words.add(text)
    var lesson = Lesson(file, words: words, completing: isWhole ? [.text, .ocr] : [.text])
    if isWhole { lesson.derivatives = [Derivative("text", text)] }
    return (text, lesson)
  }

  /// The text that each page of a PDF holds.
  private func storedText(of file: Snapshot, password: String?, job: Job) throws -> [String] {
    let input = try memoryFile(of: file, job: job)
    func prepared() throws -> File {
      let copy = try File.inMemory()
      try ask(PrepareForText(password: password), .init(files: [input]), job: job) {
        try copy.write($0)
      }
      return copy
    }
    func extract(from pdf: File) throws -> String.UnicodeScalarView {
      let text = try run(.pdftotext, "-enc UTF-8 @1 -", on: pdf, job: job)
      guard try text.status().size <= MediaLimits.textSize else {
        throw MediaError.pastLimit("\(MediaLimits.textSize.asByteCount) of text")
      }
      return String(utf8: try text.content()).unicodeScalars
    }
    var text: String.UnicodeScalarView
    do {
      text = try extract(from: password == nil ? input : prepared())
    } catch MediaError.unreadable(let cause) where password == nil {
      // The program only fails; the library says why.
      try ask(DescribePDF(password: nil, side: nil), .init(content: file), job: job)
      throw MediaError.unreadable(cause)
    }
    if text.contains(where: { PrepareForText.isRightToLeft($0.value) }) {
      if password == nil, let mended = try? extract(from: prepared()) { text = mended }
      try job.check()
      // poppler brackets each run with marks of direction, which would only hinder a search.
      text.removeAll { (0x202A...0x202C).contains($0.value) }
    }
    return text.split(separator: "\u{C}", omittingEmptySubsequences: false).dropLast().map {
      String($0).trimmed
    }
  }
}
