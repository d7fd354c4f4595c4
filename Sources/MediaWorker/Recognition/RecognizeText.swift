import Platform

package struct Recognition: Codable, Sendable {
  package let text: String
  /// How far the picture was turned clockwise to be read, in degrees.
  package let angle: Double
}

/// Reads the print in a picture or on a page of a PDF. It evens out the light, levels the lines,
/// and tries a small piece to learn which way is up and which language it is. The reply is nil if
/// there is no print.
package struct RecognizeText: WorkerRequest {
  package enum Source: Codable, Sendable {
    case picture(frame: Int)
    case pdf(page: Int, password: String?)
  }

  private static let largestSide = 5000

  let source: Source
  /// As Tesseract names them. Nil chooses between English, Arabic and both.
  let languages: String?
  /// Whether to give up early on a picture that shows no sign of print.
  let isHasty: Bool
  /// Whether to fill the last file with a PDF page of invisible text.
  let writesLayer: Bool

  package init(
    _ source: Source, languages: String?, isHasty: Bool = false, writesLayer: Bool = false
  ) {
    (self.source, self.languages, self.isHasty, self.writesLayer) = (
      source, languages, isHasty, writesLayer
    )
  }

  package func perform(_ link: Link) throws -> Recognition? {
    let original = try load(link).grey().computed()
    var page = try cleaned(original)
    let survey = try InkSurvey(of: page)
    var zoom = survey.marks.count < 8 || survey.markSize >= 16 ? 1 : min(4, 24 / survey.markSize)
    if survey.markSize > 60 { zoom = 40 / survey.markSize }
    zoom = min(zoom, Double(Self.largestSide) / Double(max(page.width, page.height)))
    var (angle, language) = (0.0, languages ?? "eng")
    if let found = try probe(page, survey: survey, zoom: zoom) {
      (angle, language) = found
      page = try Self.turned(page, by: angle, zoom: zoom)
    } else {
      if isHasty { return nil }
      page = original
    }
    let layer = writesLayer ? link.files.last : nil
    var best = (layout: Tesseract.Layout.columns, language: language)
    var result = try Tesseract.engine(for: language).read(page, as: .columns, layer: layer)
    var isLatest = true
    func attempt(_ layout: Tesseract.Layout, _ language: String) throws {
      guard let engine = try? Tesseract.engine(for: language) else { return }
      let other = try engine.read(page, as: layout, layer: layer)
      isLatest = other.score > result.score + abs(result.score) / 20
      if isLatest { (result, best) = (other, (layout, language)) }
    }
    // Receipts, labels and cards have print that the search for columns passes over.
    if result.letters * 10 < survey.marks.count * 8 || result.letters < 400 {
      try attempt(.block, language)
      if result.sureLetters * 10 < survey.marks.count * 6 { try attempt(.scattered, language) }
    }
    if languages == nil, result.sureShare < 0.9 {
      try attempt(best.layout, language == "eng" ? "eng+ara" : "ara+eng")
    }
    if layer != nil, !isLatest {
      _ = try Tesseract.engine(for: best.language).read(page, as: best.layout, layer: layer)
    }
    // Tesseract finds a few letters in any photo.
    let isNoise = page === original && result.sureShare < 0.5
    return isNoise ? nil : Recognition(text: result.text, angle: angle)
  }

  private func load(_ link: Link) throws -> Picture {
    switch source {
    case .picture(let frame):
      return try Picture.open(link.wholeContent(), fitting: Self.largestSide, page: frame)
    case .pdf(let page, let password):
      return try PDFDocument.open(link, password: password).render(page: page, side: 4200, dpi: 300)
    }
  }

  /// Dark print on even white. A scan that is so already stays as it is.
  private func cleaned(_ page: Picture) throws -> Picture {
    let pixels = try page.pixels()
    let sample = stride(from: 0, to: pixels.count, by: pixels.count / 20000 | 1).map {
      Int(pixels[$0])
    }.sorted()
    let (dark, middle, light) = (
      sample[sample.count / 50], sample[sample.count / 2], sample[sample.count * 49 / 50]
    )
    guard middle < 245 else { return page }
    let isNegative = middle < 100 && light - middle > 4 * (middle - dark)
    let positive = isNegative ? try page.applying("invert") : page
    return try positive.evenlyLit().stretched(from: 20, to: 240).applying("copy", ["xres": 1])
      .computed()
  }

  /// The turn and language in which a piece of the page reads best. Nil if it reads in none.
  private func probe(_ page: Picture, survey: InkSurvey, zoom: Double) throws -> (Double, String)? {
    guard survey.marks.count >= 3 else { return nil }
    let side = 20 * survey.markSize
    let (centre, level) = (survey.densestPlace(side: side), survey.levellingAngle)
    let (width, height) = (min(page.width, Int(side)), min(page.height, Int(side)))
    let piece = try Vips.picture(
      "extract_area",
      [
        "input": page, "width": width, "height": height,
        "left": max(0, min(page.width - width, Int(centre.x) - width / 2)),
        "top": max(0, min(page.height - height, Int(centre.y) - height / 2)),
      ])
    // Without Arabic installed, English still works.
    let choices = languages.map { [$0] } ?? ["eng", "ara"]
    var best: (result: Tesseract.Result, angle: Double, language: String)?
    search: for angle in [level, level + 180] + (isHasty ? [] : [level + 90, level - 90, 0]) {
      let turned = try Self.turned(piece, by: angle, zoom: zoom)
      for language in choices
      where language == choices[0] || (try? Tesseract.engine(for: language)) != nil {
        let result = try Tesseract.engine(for: language).read(turned, as: .block)
        if result.score > best?.result.score ?? 0 { best = (result, angle, language) }
        if result.sureShare > 0.65, result.sureLetters >= 16 { break search }
      }
    }
    return best.flatMap { $0.result.sureLetters >= 6 ? ($0.angle, $0.language) : nil }
  }

  private static func turned(_ picture: Picture, by angle: Double, zoom: Double) throws -> Picture {
    var picture = picture
    if zoom != 1 {
      picture = try picture.applying("resize", ["scale": zoom, "kernel": "cubic"]).applying(
        "copy", ["xres": 1])
    }
    let degrees = (angle + 720).truncatingRemainder(dividingBy: 360)
    if let whole = Int(exactly: degrees), whole % 90 == 0 {
      return try picture.applying("rot", ["angle": "d\(whole)"]).computed()
    }
    return try picture.applying("rotate", ["angle": degrees, "background": 255]).computed()
  }
}
