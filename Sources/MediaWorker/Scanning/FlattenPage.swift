import CMedia
import Platform

package enum ScanFilter: String, Codable, CaseIterable, Sendable {
  case original, enhanced
  case blackAndWhite = "bw"
  case sepia, vivid
}

/// The output is the page, cut out, flat and filtered. It carries none of the photo's metadata.
package struct FlattenPage: WorkerRequest {
  let outline: Outline?
  let filter: ScanFilter
  let rotation: Int
  let side: Int
  let needsJPEG: Bool

  /// Without an `outline`, it is the one that is found or else the whole picture.
  package init(outline: Outline?, filter: ScanFilter, rotation: Int, side: Int, needsJPEG: Bool) {
    (self.outline, self.filter, self.rotation) = (outline, filter, rotation)
    (self.side, self.needsJPEG) = (side, needsJPEG)
  }

  package func perform(_ link: Link) throws -> PictureFormat {
    let bytes = try link.wholeContent()
    var page = try Picture.open(bytes, fitting: side).opaque()
    if let outline = try outline ?? FindPage.outline(in: bytes), outline != .whole {
      page = try flatten(page, within: outline)
    }
    page = try page.computed().applying("rot", ["angle": "d\((rotation % 360 + 360) % 360)"])
    page = try filtered(page).applying("copy", ["xres": 1, "yres": 1])
    let format: PictureFormat = filter == .blackAndWhite && !needsJPEG ? .png : .jpeg
    try link.write(page.encoded(as: format))
    return format
  }

  private func flatten(_ picture: Picture, within outline: Outline) throws -> Picture {
    let (width, height) = (Double(picture.width - 1), Double(picture.height - 1))
    let centred = Outline(
      corners: outline.corners.map { .init(x: ($0.x - 0.5) * width, y: ($0.y - 0.5) * height) })
    guard centred.area >= 16 else { throw MediaError.unreadable("the page is too small") }
    // The main camera of a phone.
    let size = centred.flatSize(focalLength: 0.8 * max(width, height))
    func points(_ outline: Outline, _ width: Double, _ height: Double) -> [CvPoint2D32f] {
      outline.corners.map { CvPoint2D32f(x: Float($0.x * width), y: Float($0.y * height)) }
    }
    let (source, transform) = (try Matrix(picture), try Matrix(width: 3, height: 3, type: 6))
    let flat = try Matrix(
      width: size.width, height: size.height, type: Int32(8 * (picture.bands - 1)))
    _ = cvGetPerspectiveTransform(
      points(outline, width, height),
      points(.whole, Double(size.width - 1), Double(size.height - 1)),
      transform.pointer)
    let linearAndFilled: Int32 = 1 | 8
    return try withExtendedLifetime((source, transform, flat)) {
      cvWarpPerspective(
        source.pointer, flat.pointer, transform.pointer, linearAndFilled,
        CvScalar(values: (255, 255, 255, 255)))
      return try Picture(
        pixels: flat.bytes.readOnly, width: size.width, height: size.height, bands: picture.bands)
    }
  }

  private func filtered(_ page: Picture) throws -> Picture {
    func coloured(_ picture: Picture) throws -> Picture {
      try picture.applying("colourspace", ["space": "srgb"])
    }
    switch filter {
    case .original:
      return page
    case .enhanced:
      return try page.evenlyLit().stretched(from: 35, to: 240)
    case .blackAndWhite:
      // Small letters keep their shape only if there are enough pixels to cut them from.
      let zoom = max(page.width, page.height) < min(1600, side / 2) ? 2 : 1
      return try page.grey().evenlyLit().applying("resize", ["scale": zoom, "kernel": "cubic"])
        .applying("relational_const", ["relational": "more", "c": 175])
    case .sepia:
      let toned = try page.grey().evenlyLit().stretched(from: 35, to: 240)
      return try coloured(toned).applying(
        "linear", ["a": "0.76 0.76 0.68", "b": "56 32 14", "uchar": true])
    case .vivid:
      let stronger = [1.42, -0.35, -0.07, -0.18, 1.25, -0.07, -0.18, -0.35, 1.53]
      return try coloured(page).evenlyLit().mixingBands(by: stronger).stretched(from: 45, to: 240)
    }
  }
}

extension Picture {
  func grey() throws -> Picture { try opaque().applying("colourspace", ["space": "b-w"]) }

  /// Makes `black` black and `white` white.
  func stretched(from black: Double, to white: Double) throws -> Picture {
    let slope = 255 / (white - black)
    return try applying("linear", ["a": slope, "b": -black * slope, "uchar": true])
  }

  /// Divides by the colour of the bare paper at each place, which takes out shadows and tints.
  func evenlyLit() throws -> Picture {
    let scale = min(1, 160 / Double(max(width, height)))
    var small = try applying("resize", ["scale": max(scale, 1 / Double(min(width, height)))])
      .computed()
    let window = min(5, small.width, small.height)
    // The brightest nearby is paper; the darkest of that puts the edges of shadows back in place.
    for index in [window * window - 1, 0] {
      small = try small.applying("rank", ["width": window, "height": window, "index": index])
    }
    var paper = try small.pixels()
    let whites = (0..<bands).map { band in
      stride(from: band, to: paper.count, by: bands).map { Int(paper[$0]) }.sorted()[
        paper.count / bands * 9 / 10]
    }
    for start in stride(from: 0, to: paper.count, by: bands) {
      // A place counts by its brightest colour, and no darker than a deep shadow, so that a photo
      // or a coloured field on the page is not bleached.
      let light =
        (0..<bands).map { Double(paper[start + $0]) / Double(max(1, whites[$0])) }.max() ?? 1
      for band in 0..<bands {
        paper[start + band] = UInt8(clamping: max(1, Int(Double(whites[band]) * max(0.4, light))))
      }
    }
    let zoom: Vips.Arguments = [
      "kernel": "linear", "scale": Double(width) / Double(small.width),
      "vscale": Double(height) / Double(small.height),
    ]
    let background = try paper.withUnsafeBytes {
      try Picture(pixels: $0, width: small.width, height: small.height, bands: bands)
    }.applying("gaussblur", ["sigma": 1]).applying("resize", zoom)
      .applying(
        "gravity", ["direction": "centre", "width": width, "height": height, "extend": "copy"])
    return try Vips.picture("divide", ["left": self, "right": background])
      .applying("linear", ["a": 255, "b": 0, "uchar": true])
  }
}
