import Platform
import VaultManager
import VaultMedia

/// Files for the media tests, made on the spot by other programs than mvault's readers.
extension Sandbox {
  /// Shell functions: `quarters` draws a red, green, blue and white picture of 300 by 200, and
  /// `typeset` a page of text.
  static let painters = """
    quarters() {
      /usr/bin/python3 -c "import sys; sys.stdout.buffer.write(b'P6 300 200 255 ' + \
    (b'\\xff\\0\\0' * 150 + b'\\0\\xff\\0' * 150) * 100 + (b'\\0\\0\\xff' * 150 + b'\\xff' * 450) * 100)" > q.ppm
      vips copy q.ppm "$1"
    }
    typeset_page() {
      vips text ink.v "$2" --font "DejaVu Sans 11" --dpi 200 --width 800; vips invert ink.v print.v
      vips gravity print.v "$1" centre 1000 700 --extend white
    }

    """

  static let sentences = [
    "The harbour master signed the permit on Tuesday.",
    "Every vessel must carry a lantern after dark.",
    "Payment is due within thirty days of arrival.", "Keep this letter with your other papers.",
  ].joined(separator: "\n")

  @discardableResult
  func paint(_ script: String) throws -> Outcome { try shell(Self.painters + script) }

  /// A PDF with one line of Helvetica on each page.
  func writePDF(_ name: String, pages: [String]) throws {
    let objects = pages.enumerated().map { index, text in
      let content = "BT /F 14 Tf 20 100 Td (\(text)) Tj ET"
      return """
        \(10 + 2 * index) 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 400 200] /Contents \(11 + 2 * index) 0 R
        /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
        \(11 + 2 * index) 0 obj << /Length \(content.utf8.count) >> stream\n\(content)\nendstream endobj
        """
    }
    let kids = pages.indices.map { "\(10 + 2 * $0) 0 R" }.joined(separator: " ")
    try self["draft.pdf"].put(
      """
      %PDF-1.4\n1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
      2 0 obj << /Type /Pages /Kids [\(kids)] /Count \(pages.count) >> endobj
      \(objects.joined(separator: "\n"))\ntrailer << /Root 1 0 R /Size 999 >>\n%%EOF
      """.utf8)
    // qpdf adds the table of offsets.
    try run(["qpdf", "--warning-exit-0", "draft.pdf", name]).succeeding()
  }

  /// The colours at the top left, top right, bottom left and bottom right: "rgbw".
  func corners(of picture: [UInt8]) throws -> String {
    try self["shown"].put(picture)
    let pixels = try shell(
      "vips thumbnail shown two.ppm 8 --height 8 --size force; tail -c 192 two.ppm"
    ).bytes
    return [9, 14, 49, 54].map { place in
      let bits = pixels[3 * place..<3 * place + 3].map { $0 > 127 }
      return bits == [true, true, true]
        ? "w" : bits.firstIndex(of: true).map { ["r", "g", "b"][$0] } ?? "k"
    }.joined()
  }

  func info(_ path: String) throws -> JSONValue {
    try mvault("info", path, "--json").succeeding().json
  }
  func output(_ arguments: String...) throws -> String { try mvault(arguments).succeeding().output }
  func lines(_ arguments: String...) throws -> [String] { try mvault(arguments).succeeding().lines }

  /// Adds files to a new vault, and gives its readers.
  func media(adding names: String..., patience: Duration = .seconds(60)) throws -> Media {
    let vault = try newVault()
    try vault.add(names.map { self[$0] })
    return Media(vault, program: Self.binary, patience: patience)
  }
}

extension String {
  var words: [Substring] { split { !$0.isLetter && !$0.isNumber } }
}
