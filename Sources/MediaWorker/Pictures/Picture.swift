import CMedia
import Platform

package enum PictureFormat: String, Codable, CaseIterable, Sendable {
  case jpeg, png, webp, heic, avif, gif, tiff

  package var type: String { "image/\(rawValue)" }
  package var suffix: String { self == .jpeg ? "jpg" : rawValue }
  package var isShownByBrowsers: Bool { [.jpeg, .png, .webp, .gif].contains(self) }

  /// The format that content has, by its first bytes.
  package init?(of bytes: [UInt8]) {
    let marks: [(Self, Bool)] = [
      (.jpeg, bytes.starts(with: [0xFF, 0xD8, 0xFF])), (.png, bytes.has("PNG\r\n", at: 1)),
      (.webp, bytes.has("WEBP", at: 8)), (.gif, bytes.has("GIF8", at: 0)),
      (.tiff, bytes.has("II*\0", at: 0) || bytes.has("MM\0*", at: 0)),
      (.avif, bytes.has("ftypavi", at: 4)),
      (.heic, ["hei", "hev", "mif1", "msf1"].contains { bytes.has("ftyp" + $0, at: 4) }),
    ]
    guard let format = marks.first(where: \.1)?.0 else { return nil }
    self = format
  }
}

/// An image of libvips, which computes pixels only when they are asked for.
final class Picture {
  let handle: Handle

  init(taking handle: Handle?) throws {
    guard let handle else { throw Vips.failure() }
    self.handle = handle
  }

  /// From rows of 8-bit samples.
  convenience init(pixels: UnsafeRawBufferPointer, width: Int, height: Int, bands: Int) throws {
    try Vips.start()
    let raw = try Picture(
      taking: vips_image_new_from_memory_copy(
        pixels.baseAddress, pixels.count, Int32(width), Int32(height), Int32(bands), 0))
    let named = try raw.applying("copy", ["interpretation": bands < 3 ? "b-w" : "srgb"])
    try self.init(taking: vips_image_copy_memory(named.handle))
  }

  deinit { g_object_unref(handle) }

  /// The picture as it is stored, not yet upright. Only its header is read now.
  static func open(_ bytes: [UInt8], _ options: Vips.Arguments = [:]) throws -> Picture {
    try Vips.start()
    guard let loader = String(borrowing: vips_foreign_find_load_buffer(bytes, bytes.count)) else {
      if PictureFormat(of: bytes) == .heic { throw MediaError.missing(package: "libheif1") }
      throw MediaError.wrongKind(needs: "a picture in a known format")
    }
    let picture = try Vips.picture(loader, options.merging(["buffer": bytes]) { $1 })
    guard picture.width * picture.height <= MediaLimits.pixels else {
      throw MediaError.pastLimit("\(MediaLimits.pixels / 1_000_000) megapixels")
    }
    return picture
  }

  /// Upright, in sRGB, and no larger than `side` either way. It decodes no more than that needs.
  static func open(_ bytes: [UInt8], fitting side: Int, page: Int = 0) throws -> Picture {
    _ = try open(bytes)
    var arguments: Vips.Arguments = [
      "buffer": bytes, "width": side, "height": side, "size": "down",
    ]
    if page > 0 { arguments["option-string"] = "page=\(page)" }
    return try Vips.picture("thumbnail_buffer", arguments).inStandardColours()
  }

  var width: Int { Int(vips_image_get_width(handle)) }
  var height: Int { Int(vips_image_get_height(handle)) }
  var bands: Int { Int(vips_image_get_bands(handle)) }
  var pageCount: Int { Int(vips_image_get_n_pages(handle)) }
  var orientation: Int { Int(vips_image_get_orientation(handle)) }
  var hasAlpha: Bool { vips_image_hasalpha(handle) != 0 }
  var dotsPerInch: Double { vips_image_get_xres(handle) * 25.4 }

  func metadata(_ name: String) -> [UInt8]? {
    var (start, count): (UnsafeRawPointer?, Int) = (nil, 0)
    guard vips_image_get_typeof(handle, name) != 0,
      vips_image_get_blob(handle, name, &start, &count) == 0
    else { return nil }
    return Array(UnsafeRawBufferPointer(start: start, count: count))
  }

  func applying(_ operation: String, _ arguments: Vips.Arguments = [:]) throws -> Picture {
    try Vips.picture(operation, arguments.merging(["in": self]) { $1 })
  }

  /// Computes the pixels now, for a picture that is read more than once.
  func computed() throws -> Picture { try Picture(taking: vips_image_copy_memory(handle)) }

  /// Rows of samples, in the picture's own number format.
  func pixels() throws -> [UInt8] {
    var count = 0
    guard let start = vips_image_write_to_memory(handle, &count) else { throw Vips.failure() }
    defer { g_free(start) }
    return Array(UnsafeRawBufferPointer(start: start, count: count))
  }

  /// As 8-bit sRGB or grey, so that it looks right without a profile.
  func inStandardColours() throws -> Picture {
    if bands >= 3, metadata("icc-profile-data") != nil,
      let mapped = try? applying("icc_transform", ["output-profile": "srgb", "embedded": true])
    {
      return mapped
    }
    return try applying("colourspace", ["space": bands < 3 ? "b-w" : "srgb"])
  }

  /// With white behind what was transparent.
  func opaque() throws -> Picture { hasAlpha ? try applying("flatten", ["background": 255]) : self }

  /// Without anything but its pixels and the timing of an animation.
  func withoutMetadata() throws -> Picture {
    let copy = try applying("copy")
    guard var field = vips_image_get_fields(copy.handle) else { return copy }
    let list = field
    defer { g_free(list) }
    while let name = String(taking: field.pointee) {
      if !["page-height", "delay", "loop"].contains(name) {
        _ = vips_image_remove(copy.handle, name)
      }
      field += 1
    }
    return copy
  }

  func encoded(
    as format: PictureFormat, quality: Int = 85, keepingMetadata: Bool = false,
    options: Vips.Arguments = [:]
  ) throws
    -> [UInt8]
  {
    var picture = format == .jpeg ? try opaque() : self
    if !keepingMetadata { picture = try picture.withoutMetadata() }
    var arguments = options.merging(["in": picture]) { $1 }
    if [.jpeg, .webp, .heic, .avif].contains(format) { arguments["Q"] = quality }
    let compression: [PictureFormat: String] = [.heic: "hevc", .avif: "av1", .tiff: "deflate"]
    arguments["compression"] = compression[format]
    let saver = [.heic, .avif].contains(format) ? "heif" : format.rawValue
    return try Vips.bytes("\(saver)save_buffer", arguments)
  }
}
