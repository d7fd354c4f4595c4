import CMedia
import Platform

/// A PDF, open in poppler.
final class PDFDocument {
  /// The latest one, since a reader asks for page after page. A worker has one thread of its own.
  nonisolated(unsafe) private static var latest: (token: Int, password: String?, PDFDocument)?

  private let content: PageBuffer
  private let handle: Handle

  static func open(_ link: Link, password: String?) throws -> PDFDocument {
    if let (token, used, document) = latest, token == link.token, used == password {
      return document
    }
    latest = nil
    let document = try PDFDocument(link, password: password)
    latest = (link.token, password, document)
    return document
  }

  private init(_ link: Link, password: String?) throws {
    try Library.poppler.load()
    guard link.size <= MediaLimits.fileSize else {
      throw MediaError.pastLimit("\(MediaLimits.fileSize.asByteCount) for a PDF")
    }
    content = try PageBuffer(count: password == nil ? link.size : 0)
    _ = try link.read(into: content.bytes, at: 0)
    let bytes = g_bytes_new_static(content.bytes.baseAddress, content.bytes.count)
    defer { g_bytes_unref(bytes) }
    var error: UnsafeMutablePointer<GError>?
    // poppler 22.12 crashes on a wrong password unless the document is a file, so then it is one.
    let opened =
      if let password, let file = link.files.first {
        poppler_document_new_from_file("file://" + file.ownPath, password, &error)
      } else {
        poppler_document_new_from_bytes(bytes, nil, &error)
      }
    guard let handle = opened else {
      defer { error.map(g_error_free) }
      let isEncrypted = error?.pointee.code == 1
      if isEncrypted { throw password == nil ? MediaError.needsPassword : .wrongPassword }
      throw MediaError.unreadable(String(borrowing: error?.pointee.message) ?? "the PDF is damaged")
    }
    self.handle = handle
  }

  deinit { g_object_unref(handle) }

  var pageCount: Int { Int(poppler_document_get_n_pages(handle)) }

  /// The page on white, with its longer side `side` pixels long, or at `dpi` if that is smaller.
  func render(page index: Int, side: Int, dpi: Double = .infinity) throws -> Picture {
    try withPage(index) { page in
      var size = (width: 0.0, height: 0.0)
      poppler_page_get_size(page, &size.width, &size.height)
      guard size.width >= 1, size.height >= 1 else { throw MediaError.unreadable("an empty page") }
      let scale = min(Double(side) / max(size.width, size.height), dpi / 72)
      let width = max(1, Int((size.width * scale).rounded()))
      let height = max(1, Int((size.height * scale).rounded()))
      let canvas = try PageBuffer(count: 4 * width * height)
      canvas.bytes.initializeMemory(as: UInt8.self, repeating: 255)
      let surface = cairo_image_surface_create_for_data(
        canvas.bytes.baseAddress, 0, Int32(width), Int32(height), Int32(4 * width))
      let context = cairo_create(surface)
      cairo_scale(context, scale, scale)
      poppler_page_render(page, context)
      cairo_destroy(context)
      cairo_surface_destroy(surface)
      // Cairo's bytes are blue, green, red and alpha.
      let order: [Double] = [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0]
      return try Picture(pixels: canvas.bytes.readOnly, width: width, height: height, bands: 4)
        .mixingBands(by: order)
    }
  }

  private func withPage<Value>(_ index: Int, _ body: (Handle) throws -> Value) throws -> Value {
    guard (0..<pageCount).contains(index) else { throw MediaError.noSuch("page", count: pageCount) }
    guard let page = poppler_document_get_page(handle, Int32(index)) else {
      throw MediaError.unreadable("page \(index + 1) is damaged")
    }
    defer { g_object_unref(page) }
    return try body(page)
  }
}

extension Picture {
  /// Makes each new band a weighted sum of the old ones. `weights` has a row for each new band.
  func mixingBands(by weights: [Double]) throws -> Picture {
    let doubles: Int32 = 8
    let matrix = try Picture(
      taking: vips_image_new_from_memory_copy(
        weights, 8 * weights.count, Int32(bands), Int32(weights.count / bands), 1, doubles))
    return try applying("recomb", ["m": matrix]).applying("cast", ["format": "uchar"])
  }
}

/// Counts the pages. The output is a JPEG of the first, if `side` asks for one.
package struct DescribePDF: WorkerRequest {
  let password: String?
  let side: Int?

  package init(password: String?, side: Int?) { (self.password, self.side) = (password, side) }

  package func perform(_ link: Link) throws -> MediaFacts {
    let document = try PDFDocument.open(link, password: password)
    var facts = MediaFacts()
    facts.pages = document.pageCount
    if let side { try link.write(document.render(page: 0, side: side).encoded(as: .jpeg)) }
    return facts
  }
}

/// The output is a JPEG of one page, which counts from 0.
package struct RenderPDFPage: WorkerRequest {
  let password: String?
  let page: Int
  let side: Int

  package init(password: String?, page: Int, side: Int) {
    (self.password, self.page, self.side) = (password, page, side)
  }

  package func perform(_ link: Link) throws -> Done {
    let picture = try PDFDocument.open(link, password: password).render(page: page, side: side)
    try link.write(picture.encoded(as: .jpeg, quality: 90))
    return Done()
  }
}
