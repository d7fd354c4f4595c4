/// The few EXIF fields that mvault shows. libvips has them for some formats and only as prose.
struct EXIF {
  private typealias Folder = [Int: (type: Int, count: Int, position: Int)]

  private let bytes: [UInt8]
  private let isBigEndian: Bool
  private var main = Folder()

  /// From a TIFF file, or the block that other formats embed.
  init?(_ block: [UInt8]) {
    bytes = block.has("Exif\0\0", at: 0) ? Array(block.dropFirst(6)) : block
    isBigEndian = bytes.has("MM", at: 0)
    guard number(at: 2, width: 2) == 42 else { return nil }
    main = folder(at: number(at: 4, width: 4))
  }

  var orientation: Int? { main[0x112].flatMap { number(at: $0.position, width: 2) } }

  var camera: String? {
    let (make, model) = (text(0x10F, in: main), text(0x110, in: main))
    guard let make, let model else { return model ?? make }
    let brand = make.prefix { $0 != " " }.lowercased()
    return model.lowercased().hasPrefix(brand) ? model : "\(make) \(model)"
  }

  /// ISO 8601, with an offset only if the camera recorded one.
  var taken: String? {
    let details = folder(pointedToBy: 0x8769)
    for (date, zone) in [(0x9003, 0x9011), (0x9004, 0x9012)] {
      let parts = (text(date, in: details) ?? "").split { !("0"..."9").contains($0) }
      guard parts.map(\.count).starts(with: [4, 2, 2, 2, 2, 2]), parts[0] != "0000" else {
        continue
      }
      let offset = text(zone, in: details).flatMap {
        $0.count == 6 && "+-".contains($0.prefix(1)) ? $0 : nil
      }
      return parts[0..<3].joined(separator: "-") + "T" + parts[3..<6].joined(separator: ":")
        + (offset ?? "")
    }
    return nil
  }

  var place: (latitude: Double, longitude: Double)? {
    let gps = folder(pointedToBy: 0x8825)
    guard let north = degrees(2, in: gps), let east = degrees(4, in: gps), north <= 90, east <= 180,
      north != 0 || east != 0
    else { return nil }
    return (text(1, in: gps) == "S" ? -north : north, text(3, in: gps) == "W" ? -east : east)
  }

  private func number(at offset: Int, width: Int) -> Int? {
    bytes.number(at: offset, width: width, bigEndian: isBigEndian)
  }

  private func folder(pointedToBy tag: Int) -> Folder {
    folder(at: main[tag].flatMap { number(at: $0.position, width: 4) })
  }

  private func folder(at offset: Int?) -> Folder {
    guard let offset, let count = number(at: offset, width: 2) else { return [:] }
    var folder = Folder()
    for entry in stride(from: offset + 2, to: offset + 2 + 12 * count, by: 12) {
      guard let tag = number(at: entry, width: 2), let type = number(at: entry + 2, width: 2),
        let count = number(at: entry + 4, width: 4), let pointer = number(at: entry + 8, width: 4)
      else { break }
      let width = [3: 2, 4: 4, 5: 8, 10: 8][type] ?? 1
      folder[tag] = (type, count, count * width <= 4 ? entry + 8 : pointer)
    }
    return folder
  }

  private func text(_ tag: Int, in folder: Folder) -> String? {
    guard let field = folder[tag], field.type == 2 else { return nil }
    let raw = bytes.dropFirst(field.position).prefix(min(field.count, 100)).prefix { $0 != 0 }
    let text = String(utf8: raw).trimmed
    return text.isEmpty ? nil : text
  }

  private func degrees(_ tag: Int, in folder: Folder) -> Double? {
    guard let field = folder[tag], field.count == 3, [5, 10].contains(field.type) else {
      return nil
    }
    var total = 0.0
    for (index, unit) in [1.0, 60, 3600].enumerated() {
      guard let top = number(at: field.position + 8 * index, width: 4),
        let bottom = number(at: field.position + 8 * index + 4, width: 4)
      else { return nil }
      if bottom > 0 { total += Double(top) / Double(bottom) / unit }
    }
    return (total * 1e6).rounded() / 1e6
  }
}
