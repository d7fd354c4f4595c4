/// What a reader found out about an item. Each field is there only where it applies.
package struct MediaFacts: Codable, Equatable, Sendable {
  /// In pixels, upright.
  package var width: Int?
  package var height: Int?
  /// ISO 8601. Without an offset it is the camera's local time.
  package var taken: String?
  package var camera: String?
  package var latitude: Double?
  package var longitude: Double?
  /// In seconds.
  package var duration: Double?
  package var codecs: [String]?
  package var sampleRate: Int?
  package var channels: Int?
  package var pages: Int?
  package var hasPassword: Bool?
  package var entries: Int?
  package var messages: Int?

  package init() {}
}

/// Reads a picture's facts. The output is a JPEG thumbnail, if `side` asks for one.
package struct DescribePicture: WorkerRequest {
  let side: Int?

  package init(side: Int?) { self.side = side }

  package func perform(_ link: Link) throws -> MediaFacts {
    let bytes = try link.wholeContent()
    let (picture, isTIFF) = (try Picture.open(bytes), PictureFormat(of: bytes) == .tiff)
    var facts = MediaFacts()
    (facts.width, facts.height) =
      picture.orientation >= 5 ? (picture.height, picture.width) : (picture.width, picture.height)
    if isTIFF, picture.pageCount > 1 { facts.pages = picture.pageCount }
    if let exif = (isTIFF ? bytes : picture.metadata("exif-data")).flatMap(EXIF.init) {
      (facts.taken, facts.camera) = (exif.taken, exif.camera)
      (facts.latitude, facts.longitude) = (exif.place?.latitude, exif.place?.longitude)
    }
    if let side {
      try link.write(Picture.open(bytes, fitting: side).encoded(as: .jpeg, quality: 80))
    }
    return facts
  }
}

/// The output is the picture in a form that browsers show upright: itself, if it is one already.
package struct ShowPicture: WorkerRequest {
  let side: Int?
  let page: Int

  /// `page` counts from 0, in a TIFF file that has several.
  package init(side: Int?, page: Int = 0) { (self.side, self.page) = (side, page) }

  package func perform(_ link: Link) throws -> PictureFormat {
    let bytes = try link.wholeContent()
    // Browsers turn only a JPEG by its EXIF field.
    if side == nil, let format = PictureFormat(of: bytes), format.isShownByBrowsers,
      try format == .jpeg || Picture.open(bytes).orientation == 1
    {
      try link.write(bytes)
      return format
    }
    let picture = try Picture.open(bytes, fitting: side ?? 8192, page: page)
    let format: PictureFormat = picture.hasAlpha ? .png : .jpeg
    try link.write(picture.encoded(as: format, quality: 90))
    return format
  }
}
