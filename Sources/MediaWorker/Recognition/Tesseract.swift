import CMedia
import Glibc
import Platform

/// Tesseract with one choice of languages.
final class Tesseract {
  /// Tesseract's page segmentation modes.
  enum Layout: Int32 {
    case columns = 3
    case block = 6
    case scattered = 11
  }

  struct Result {
    let text: String
    /// The letters and digits of all words, and of those that Tesseract is sure of.
    let letters: Int
    let sureLetters: Int

    var sureShare: Double { Double(sureLetters) / Double(max(1, letters)) }
    /// What is unsure counts a little against it, since that is mostly noise.
    var score: Int { 4 * sureLetters - (letters - sureLetters) }
  }

  /// Loading a language takes longer than reading a line. A worker has one thread of its own.
  nonisolated(unsafe) private static var loaded: [String: Tesseract] = [:]

  private let handle: Handle?

  /// `languages` as Tesseract names them: "eng", "ara+eng".
  static func engine(for languages: String) throws -> Tesseract {
    if let known = loaded[languages] { return known }
    // Tesseract would go on without one of several that it cannot find.
    if languages.contains("+") {
      for language in languages.split(separator: "+") { _ = try engine(for: String(language)) }
    }
    let made = try Tesseract(languages)
    loaded[languages] = made
    return made
  }

  private init(_ languages: String) throws {
    try Library.tesseract.load()
    handle = TessBaseAPICreate()
    guard TessBaseAPIInit3(handle, nil, languages) == 0 else {
      throw MediaError.missing(package: "tesseract-ocr-" + languages.replacing("_", with: "-"))
    }
  }

  /// Reads a grey picture. With a `layer`, it also writes there a PDF page of invisible text.
  func read(_ picture: Picture, as layout: Layout, layer: File? = nil) throws -> Result {
    TessBaseAPISetPageSegMode(handle, layout.rawValue)
    let width = Int32(picture.width)
    TessBaseAPISetImage(handle, try picture.pixels(), width, Int32(picture.height), 1, width)
    defer { TessBaseAPIClear(handle) }
    if picture.dotsPerInch > 100 {
      TessBaseAPISetSourceResolution(handle, Int32(min(1200, picture.dotsPerInch.rounded())))
    }
    guard TessBaseAPIRecognize(handle, nil) == 0 else {
      throw MediaError.unreadable("Tesseract cannot read it")
    }
    func take(_ text: UnsafeMutablePointer<CChar>?) -> String {
      defer { TessDeleteText(text) }
      return String(borrowing: text) ?? ""
    }
    var (letters, sureLetters) = (0, 0)
    for row in take(TessBaseAPIGetTsvText(handle, 0)).split(separator: "\n") {
      let fields = row.split(separator: "\t")
      guard fields.count == 12, let confidence = Double(String(fields[10])) else { continue }
      let count = fields[11].count { $0.isLetter || $0.isNumber }
      letters += count
      if confidence >= 70, count > 1 { sureLetters += count }
    }
    if let layer { try write(layer: layer) }
    return Result(
      text: take(TessBaseAPIGetUTF8Text(handle)).trimmed, letters: letters, sureLetters: sureLetters
    )
  }

  /// The renderer takes a name and no file, and only this name stands for one that is open.
  private func write(layer: File) throws {
    try layer.resize(to: 0)
    try layer.becomeStandardOutput()
    lseek(1, 0, SEEK_SET)
    let renderer = TessPDFRendererCreate("stdout", TessBaseAPIGetDatapath(handle), 1)
    defer { TessDeleteResultRenderer(renderer) }
    guard TessResultRendererBeginDocument(renderer, "") != 0,
      TessResultRendererAddImage(renderer, handle) != 0,
      TessResultRendererEndDocument(renderer) != 0, fflush(nil) == 0
    else { throw MediaError.unreadable("Tesseract cannot lay out its text") }
  }
}
