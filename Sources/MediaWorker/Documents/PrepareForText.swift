import Platform

/// The output is the PDF in the first file as pdftotext needs it: without its password, which
/// would have to be an argument, and with its right-to-left ligatures turned round.
///
/// poppler reverses right-to-left text letter by letter, and so also the letters that one glyph
/// stands for. Every Arabic lam-alef would come out as alef-lam.
package struct PrepareForText: WorkerRequest {
  let password: String?

  package init(password: String?) { self.password = password }

  package static func isRightToLeft(_ value: UInt32) -> Bool { (0x590...0x8FF).contains(value) }

  package func perform(_ link: Link) throws -> Done {
    let file = try PDFFile(link.files[0], password: password)
    var seen: Set<Int> = []
    func visit(_ owner: PDFFile.Object, depth: Int) {
      for map in owner["/Resources"]["/Font"].values.map({ $0["/ToUnicode"] })
      where map.isStream && seen.insert(map.id).inserted {
        if let table = map.data(decoded: true) { map.replaceData(Self.turningLigatures(in: table)) }
      }
      for form in owner["/Resources"]["/XObject"].values
      where depth < 20 && seen.insert(form.id).inserted {
        visit(form, depth: depth + 1)
      }
    }
    for index in 0..<file.pageCount { visit(file.page(index), depth: 0) }
    try file.write(decrypted: true, to: link.write)
    return Done()
  }

  /// A font's table gives each glyph's letters as UTF-16 in hexadecimal, between "<" and ">".
  private static func turningLigatures(in table: [UInt8]) -> [UInt8] {
    var table = table
    for piece in table.split(separator: UInt8(ascii: "<")) {
      let digits = piece.prefix { $0 != UInt8(ascii: ">") }
      guard digits.count >= 8, digits.count % 4 == 0 else { continue }
      let units = stride(from: digits.startIndex, to: digits.endIndex, by: 4).map {
        digits[$0..<$0 + 4]
      }
      let run = units.prefix { UInt32(String(utf8: $0), radix: 16).map(isRightToLeft) == true }
      table.replaceSubrange(
        Range(start: digits.startIndex, count: 4 * run.count), with: run.reversed().joined())
    }
    return table
  }
}
