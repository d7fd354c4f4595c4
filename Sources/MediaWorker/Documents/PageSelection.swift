import CMedia
import FoundationEssentials
import Platform

/// A run of qpdf that takes pages from files. It carries their links and form fields along.
private struct Selection: Encodable {
  struct Source: Encodable {
    let file: String
    let password: String?
    let range: String
  }

  let pages: [Source]
  let outputFile: String
  let empty = ""
  let deterministicId = ""
  /// "yes" keeps a picture or font that only other pages use out of the result.
  let removeUnreferencedResources: String

  func run() throws {
    try Library.qpdf.load()
    let encoder = JSONEncoder()
    let status = qpdfjob_run_from_json(String(utf8: try encoder.encode(self)))
    let hadWarnings: Int32 = 3
    guard status == 0 || status == hadWarnings else {
      throw MediaError.unreadable("qpdf cannot copy its pages")
    }
  }
}

/// Opens the PDF in the first file, to learn whether that works.
package struct CountPDFPages: WorkerRequest {
  let password: String?

  package init(password: String?) { self.password = password }

  package func perform(_ link: Link) throws -> Int {
    try PDFFile(link.files[0], password: password).pageCount
  }
}

/// Fills the first file with all pages of the others.
package struct MergePDFs: WorkerRequest {
  let passwords: [String?]

  package init(passwords: [String?]) { self.passwords = passwords }

  package func perform(_ link: Link) throws -> Done {
    let sources = zip(link.files.dropFirst(), passwords).map {
      Selection.Source(file: $0.ownPath, password: $1, range: "1-z")
    }
    try Selection(
      pages: sources, outputFile: link.files[0].ownPath, removeUnreferencedResources: "auto"
    ).run()
    return Done()
  }
}

/// Announces the index of each part of the PDF in the second file, and writes that part after it.
/// The first file is for its own use.
package struct SplitPDF: WorkerRequest {
  let password: String?
  /// The pages of each part, counted from 1.
  let parts: [[Int]]

  package init(password: String?, parts: [[Int]]) {
    (self.password, self.parts) = (password, parts)
  }

  package func perform(_ link: Link) throws -> Done {
    let (scratch, input) = (link.files[0], link.files[1])
    func select(_ range: String) throws {
      try Selection(
        pages: [.init(file: input.ownPath, password: password, range: range)],
        outputFile: scratch.ownPath, removeUnreferencedResources: "yes"
      ).run()
    }
    // A run for each part reads the whole file each time. That is needed only to keep a form whole.
    guard parts.count > 4, try PDFFile(input, password: password).root["/AcroForm"].isNull else {
      for (index, pages) in parts.enumerated() {
        try select(pages.map(String.init).joined(separator: ","))
        try link.announce(index)
        try link.write(scratch.content())
      }
      return Done()
    }
    try select("1-z")
    let whole = try PDFFile(scratch)
    for (index, pages) in parts.enumerated() {
      let part = try PDFFile()
      for page in pages { try part.addPage(whole.page(page - 1)) }
      try link.announce(index)
      try part.write(to: link.write)
    }
    return Done()
  }
}
