/// Copies only those parts of a picture file that draw it, so an unknown kind of metadata goes too.
enum MetadataFilter {
  private static let damaged = MediaError.unreadable("the picture is damaged or cut short")
  private static let pngChunks: Set<Substring> = Set(
    "IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs acTL fcTL fdAT".split(
      separator: " "))
  private static let webpChunks: Set = ["VP8 ", "VP8L", "VP8X", "ALPH", "ANIM", "ANMF", "ICCP"]

  /// Nil if that takes encoding it again: another format, or a PNG or WebP that is stored turned.
  static func stripped(_ bytes: [UInt8], as format: PictureFormat) throws -> [UInt8]? {
    switch format {
    case .jpeg: try jpeg(bytes).bytes
    case .png: try png(bytes)
    case .webp: try webp(bytes)
    default: nil
    }
  }

  /// The orientation stays, as the only EXIF field, unless it is `dropped`. What follows the
  /// picture goes: phones put further pictures and films there.
  static func jpeg(_ bytes: [UInt8], droppingOrientation dropped: Bool = false) throws
    -> (bytes: [UInt8], orientation: Int)
  {
    var (kept, position, orientation, afterJFIF) = (Array(bytes.prefix(2)), 2, Int?.none, 2)
    while true {
      while bytes.number(at: position, width: 2) == 0xFFFF { position += 1 }
      guard let marker = bytes.number(at: position, width: 2), marker >> 8 == 0xFF else {
        throw damaged
      }
      if marker == 0xFFD9 { break }
      guard let length = bytes.number(at: position + 2, width: 2), length >= 2,
        position + 2 + length <= bytes.count
      else { throw damaged }
      let body = position + 4
      var end = position + 2 + length
      switch marker {
      case 0xFFE0 where bytes.has("JFIF\0", at: body) && length >= 16:
        // Without its thumbnail.
        kept += [0xFF, 0xE0, 0, 16] + bytes[body..<body + 12] + [0, 0]
        afterJFIF = kept.count
      case 0xFFE1 where bytes.has("Exif\0", at: body):
        orientation = orientation ?? EXIF(Array(bytes[body..<end]))?.orientation
      case 0xFFE2 where bytes.has("ICC_PROFILE", at: body),
        0xFFEE where bytes.has("Adobe", at: body):
        kept += bytes[position..<end]
      case 0xFFE0...0xFFEF, 0xFFFE:
        break
      default:
        if marker == 0xFFDA { end = try endOfScan(in: bytes, from: end) }
        kept += bytes[position..<end]
      }
      position = end
    }
    guard let orientation, (2...8).contains(orientation) else { return (kept + [0xFF, 0xD9], 1) }
    let field: [UInt8] = [
      0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, UInt8(orientation), 0, 0, 0, 0, 0, 0,
    ]
    if !dropped {
      kept.insert(
        contentsOf: [0xFF, 0xE1, 0, 34] + Array("Exif\0\0MM\0*".utf8) + field, at: afterJFIF)
    }
    return (kept + [0xFF, 0xD9], orientation)
  }

  /// Each chunk of a PNG file, from its length to its checksum.
  static func chunks(ofPNG bytes: [UInt8]) throws -> [(name: String, range: Range<Int>)] {
    var (chunks, position): ([(name: String, range: Range<Int>)], Int) = ([], 8)
    while chunks.last?.name != "IEND" {
      guard let length = bytes.number(at: position, width: 4), position + 12 + length <= bytes.count
      else { throw damaged }
      chunks.append(
        (String(utf8: bytes[position + 4..<position + 8]), position..<position + 12 + length))
      position += 12 + length
    }
    return chunks
  }

  private static func png(_ bytes: [UInt8]) throws -> [UInt8]? {
    var kept = Array(bytes.prefix(8))
    for (name, range) in try chunks(ofPNG: bytes) {
      if name == "eXIf", isTurned(bytes[range].dropFirst(8)) { return nil }
      if pngChunks.contains(name[...]) { kept += bytes[range] }
    }
    return kept
  }

  private static func webp(_ bytes: [UInt8]) throws -> [UInt8]? {
    let total = 8 + (bytes.number(at: 4, width: 4, bigEndian: false) ?? 0)
    var (kept, position) = (Array(bytes.prefix(12)), 12)
    while position < total {
      guard let length = bytes.number(at: position + 4, width: 4, bigEndian: false),
        position + 8 + length <= bytes.count
      else { throw damaged }
      let name = String(utf8: bytes[position..<position + 4])
      var chunk = Array(bytes[position..<position + 8 + length]) + (length % 2 == 1 ? [0] : [])
      if name == "EXIF", isTurned(chunk[8...]) { return nil }
      // Two flags promise EXIF and XMP chunks.
      if name == "VP8X", length > 0 { chunk[8] &= ~0x0C }
      if webpChunks.contains(name) { kept += chunk }
      position += chunk.count
    }
    withUnsafeBytes(of: UInt32(kept.count - 8).littleEndian) {
      kept.replaceSubrange(4..<8, with: $0)
    }
    return kept
  }

  private static func isTurned(_ exif: ArraySlice<UInt8>) -> Bool {
    (2...8).contains(EXIF(Array(exif))?.orientation ?? 1)
  }

  /// The next marker that is not a stuffed byte or a restart.
  private static func endOfScan(in bytes: [UInt8], from start: Int) throws -> Int {
    var position = start
    while position + 1 < bytes.count {
      if bytes[position] == 0xFF, case let next = bytes[position + 1], next != 0,
        next & 0xF8 != 0xD0
      {
        return position
      }
      position += 1
    }
    throw damaged
  }
}
