import Glibc
import Platform

/// The output is a PDF with a page for each picture. The files are the pictures, each followed by
/// the invisible text that `RecognizeText` made for it, if it has an angle.
package struct BindPictures: WorkerRequest {
  /// The longer side of A4, in points.
  private static let pageSide = 841.89

  let angles: [Double?]
  let dpi: Int?

  package init(angles: [Double?], dpi: Int?) {
    (self.angles, self.dpi) = (angles, dpi)
  }

  package func perform(_ link: Link) throws -> Done {
    try Vips.useAllCores()
    let pdf = try PDFFile()
    var files = link.files[...]
    for angle in angles {
      guard let bytes = try files.popFirst()?.content() else { break }
      let layer = try angle.flatMap { _ in files.popFirst() }.map { try PDFFile($0) }
      let frames = PictureFormat(of: bytes) == .tiff ? try Picture.open(bytes).pageCount : 1
      for frame in 0..<frames {
        let page = try pdf.addPage(frame == 0 ? layer?.page(0) : nil)
        try fill(page, with: bytes, frame: frame, textAngle: frame == 0 ? angle : nil)
      }
    }
    try pdf.write(to: link.write)
    return Done()
  }

  private func fill(_ page: PDFFile.Object, with bytes: [UInt8], frame: Int, textAngle: Double?)
    throws
  {
    let pdf = page.file
    let (image, picture, orientation) = try embed(bytes, frame: frame, in: pdf)
    var (width, height) = (Double(picture.width), Double(picture.height))
    if orientation >= 5 { swap(&width, &height) }
    // Cameras write 72 or 180 whatever they see, and a scanner's pages have the size of paper.
    let scanned = picture.dotsPerInch >= 190 && max(width, height) / picture.dotsPerInch < 17
    let density = dpi.map(Double.init) ?? (scanned ? picture.dotsPerInch : nil)
    let scale = density.map { 72 / $0 } ?? Self.pageSide / max(width, height)
    (width, height) = (width * scale, height * scale)
    // Where the corners of the stored picture go, for each EXIF orientation.
    let turns: [[Double]] = [
      [1, 0, 0, 1, 0, 0], [-1, 0, 0, 1, 1, 0], [-1, 0, 0, -1, 1, 1], [1, 0, 0, -1, 0, 1],
      [0, -1, -1, 0, 1, 1], [0, -1, 1, 0, 0, 1], [0, 1, 1, 0, 0, 0], [0, 1, -1, 0, 1, 0],
    ]
    // The page follows the text: the picture is turned as it was to be read.
    let angle = (textAngle ?? 0) * .pi / 180
    let (cosine, sine) = (cos(angle), sin(angle))
    let size = (
      width: abs(width * cosine) + abs(height * sine),
      height: abs(width * sine) + abs(height * cosine)
    )
    let steps = [
      [cosine, -sine, sine, cosine, size.width / 2, size.height / 2],
      [width, 0, 0, height, -width / 2, -height / 2], turns[orientation - 1],
    ]
    var content = Array(
      "q \(steps.map(Self.transform).joined(separator: " ")) /Picture Do Q\n".utf8)
    if textAngle != nil, case let box = page["/MediaBox"].numbers, box.count == 4, box[2] > 0 {
      let zoom = size.width / box[2]
      content += "q \(Self.transform([zoom, 0, 0, zoom, 0, 0]))\n".utf8
      content += page.pageContent + "\nQ\n".utf8
    }
    page["/MediaBox"] = pdf.parse("[0 0 \(Self.decimal(size.width)) \(Self.decimal(size.height))]")
    page["/Contents"] = pdf.newStream(content)
    page["/Resources"]["/XObject"] = pdf.parse("<< >>")
    page["/Resources"]["/XObject"]["/Picture"] = image
  }

  /// A JPEG goes in as it is, less its metadata. Drawings lose nothing either, and only photos in
  /// other formats are compressed again.
  private func embed(_ bytes: [UInt8], frame: Int, in pdf: PDFFile) throws
    -> (PDFFile.Object, Picture, orientation: Int)
  {
    let format = PictureFormat(of: bytes)
    var picture = try Picture.open(bytes, frame > 0 ? ["page": frame] : ["fail-on": "truncated"])
    var (orientation, depth, profile) = (1, 8, [UInt8]?.none)
    let image: PDFFile.Object
    if format == .jpeg, [1, 3].contains(picture.bands) {
      let stripped = try MetadataFilter.jpeg(bytes, droppingOrientation: true)
      (orientation, profile) = (stripped.orientation, picture.metadata("icc-profile-data"))
      image = pdf.newStream(stripped.bytes, filter: "/DCTDecode")
    } else {
      picture = try picture.applying("autorot").inStandardColours().opaque().computed()
      if [.jpeg, .heic, .avif, .webp].contains(format) {
        image = pdf.newStream(try picture.encoded(as: .jpeg, quality: 90), filter: "/DCTDecode")
      } else {
        if picture.bands == 1, try picture.pixels().allSatisfy({ $0 == 0 || $0 == 255 }) {
          depth = 1
        }
        // PDF reads the compressed rows of a PNG file as they are.
        let png = try picture.encoded(
          as: .png, options: ["bitdepth": depth, "filter": depth == 1 ? 8 : 32])
        let rows = try MetadataFilter.chunks(ofPNG: png).filter { $0.name == "IDAT" }
        image = pdf.newStream(
          rows.flatMap { png[$0.range].dropFirst(8).dropLast(4) }, filter: "/FlateDecode",
          parameters:
            "<< /Predictor 15 /Colors \(picture.bands) /BitsPerComponent \(depth) /Columns \(picture.width) >>"
        )
      }
    }
    let keys = [
      "/Type": "/XObject", "/Subtype": "/Image", "/Width": "\(picture.width)",
      "/Height": "\(picture.height)", "/BitsPerComponent": "\(depth)",
      "/ColorSpace": picture.bands == 1 ? "/DeviceGray" : "/DeviceRGB",
    ]
    for (key, value) in keys { image[key] = pdf.parse(value) }
    if let profile, profile.has(picture.bands == 1 ? "GRAY" : "RGB ", at: 16) {
      let stream = pdf.newStream(profile)
      stream["/N"] = pdf.parse("\(picture.bands)")
      image["/ColorSpace"] = pdf.parse("[/ICCBased]")
      image["/ColorSpace"].append(stream)
    }
    return (image, picture, orientation)
  }

  private static func transform(_ matrix: [Double]) -> String {
    matrix.map(decimal).joined(separator: " ") + " cm"
  }

  /// PDF has no exponents, which Swift writes below 0.0001.
  private static func decimal(_ value: Double) -> String { "\((value * 1e4).rounded() / 1e4)" }
}
