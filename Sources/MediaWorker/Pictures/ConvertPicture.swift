import CMedia

/// What to change in a picture. It always comes out upright.
package struct PictureChanges: Codable, Sendable {
  /// Nil for the format that it has.
  package var format: PictureFormat?
  /// From 1 to 100, for JPEG, WebP, HEIC and AVIF.
  package var quality: Int?
  package var dpi: Int?
  /// The box that it is scaled to fit, after turning. Its aspect stays.
  package var width: Int?
  package var height: Int?
  /// Clockwise, in degrees.
  package var rotation = 0
  package var stripsMetadata = false

  package init() {}

  package func check() throws {
    let rules: [(String, Int?, ClosedRange<Int>)] = [
      ("quality", quality, 1...100), ("DPI", dpi, 10...9600), ("width", width, 1...30000),
      ("height", height, 1...30000), ("angle", rotation, -360...360),
    ]
    for case (let name, let value?, let range) in rules where !range.contains(value) {
      throw MediaError.badRequest(
        "\(value) is not a usable \(name)",
        hint: "Choose \(range.lowerBound) to \(range.upperBound).")
    }
  }
}

/// The output is the changed picture.
package struct ConvertPicture: WorkerRequest {
  let changes: PictureChanges

  package init(_ changes: PictureChanges) { self.changes = changes }

  package func perform(_ link: Link) throws -> PictureFormat {
    try Vips.useAllCores()
    let bytes = try link.wholeContent()
    let source = PictureFormat(of: bytes)
    let format = changes.format ?? source ?? .png
    var picture = try reshape(
      bytes, isAnimated: [source, format].allSatisfy { [.gif, .webp].contains($0) })
    if changes.stripsMetadata || picture.bands > (picture.hasAlpha ? 4 : 3) {
      picture = try picture.inStandardColours()
    }
    let density = changes.dpi.map { Double($0) / 25.4 }
    picture = try picture.applying("copy", density.map { ["xres": $0, "yres": $0] } ?? [:])
    // The camera's own preview would still show the old picture.
    for name in ["jpeg-thumbnail-data"] + (density == nil ? [] : ["resolution-unit"]) {
      _ = vips_image_remove(picture.handle, name)
    }
    let quality = changes.quality ?? ([.heic, .avif].contains(format) ? 60 : 88)
    try link.write(
      picture.encoded(as: format, quality: quality, keepingMetadata: !changes.stripsMetadata))
    return format
  }

  private func reshape(_ bytes: [UInt8], isAnimated: Bool) throws -> Picture {
    let angle = (changes.rotation + 360) % 360
    // A half-read picture is fine to look at, but not to keep in place of a whole one.
    var options: Vips.Arguments = ["fail-on": "truncated"]
    let keepsFrames = isAnimated && angle == 0
    if keepsFrames { options["n"] = -1 }
    var picture = try Picture.open(bytes, options).applying("autorot")
    func turn(_ picture: Picture) throws -> Picture {
      if angle % 90 == 0 {
        return angle == 0 ? picture : try picture.computed().applying("rot", ["angle": "d\(angle)"])
      }
      return try picture.applying(
        "rotate", ["angle": angle, "background": picture.hasAlpha ? 0 : 255])
    }
    guard changes.width != nil || changes.height != nil else { return try turn(picture) }
    picture = try turn(picture)
    let box = [changes.width, changes.height].map { $0 ?? 10_000_000 }
    if angle == 0 {
      // This decodes a JPEG at a fraction of its size, where that is enough.
      picture = try Vips.picture(
        "thumbnail_buffer",
        [
          "buffer": bytes, "width": box[0], "height": box[1], "fail-on": "truncated",
          "option-string": keepsFrames ? "n=-1" : "",
        ])
    } else {
      picture = try picture.applying("thumbnail_image", ["width": box[0], "height": box[1]])
    }
    guard picture.width * picture.height <= MediaLimits.pixels else {
      throw MediaError.pastLimit("\(MediaLimits.pixels / 1_000_000) megapixels")
    }
    return picture
  }
}

/// The output is the picture without its place, date, camera and other metadata. JPEG, PNG and
/// WebP keep their pixels exactly, and the other formats are encoded again.
package struct StripPicture: WorkerRequest {
  package init() {}

  package func perform(_ link: Link) throws -> PictureFormat {
    let bytes = try link.wholeContent()
    guard let format = PictureFormat(of: bytes) else {
      throw MediaError.wrongKind(needs: "a JPEG, PNG, WebP, HEIC, AVIF, GIF or TIFF picture")
    }
    if let clean = try MetadataFilter.stripped(bytes, as: format) {
      try link.write(clean)
      return format
    }
    try Vips.useAllCores()
    var picture = try Picture.open(bytes, [.gif, .tiff].contains(format) ? ["n": -1] : [:])
    picture = try picture.applying("autorot").inStandardColours()
    try link.write(picture.encoded(as: format, quality: 70))
    return format
  }
}
