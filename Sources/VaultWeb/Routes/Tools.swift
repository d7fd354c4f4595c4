import FoundationEssentials
import Platform
import VaultManager
import VaultMedia

/// Tools that make new items, and the scanner.
extension Route {
  static let tools = [
    tool("pdf/merge") { call, media in
      [try media.merge(call.items(), passwords: call.visit.password, job: call.job)]
    },
    tool("pdf/split") { call, media in
      try media.split(
        call.item(), ranges: call.fields.optional("ranges"),
        length: call.fields.optional("length") ?? 1, joined: call.fields.flag("isJoined"),
        passwords: call.visit.password, job: call.job)
    },
    tool("pdf/compress") { call, media in
      try call.items().map {
        try media.compress(
          $0, dpi: call.fields.number("dpi"), quality: call.fields.number("quality"),
          passwords: call.visit.password, job: call.job)
      }
    },
    tool("pdf/make") { call, media in
      [try media.makePDF(of: call.items(), ocr: call.fields.flag("ocr"), job: call.job)]
    },
    Route("image/convert") { call in
      let fields = call.fields
      var changes = PictureChanges()
      (changes.format, changes.rotation) = (
        try fields.choice("format"), try fields.number("rotation")
      )
      (changes.quality, changes.dpi) = (try fields.optional("quality"), try fields.optional("dpi"))
      (changes.width, changes.height) = (
        try fields.optional("width"), try fields.optional("height")
      )
      changes.stripsMetadata = try fields.flag("strips")
      return try call.made(call.media.convert(call.items(), changes, job: call.job))
    },
    Route("image/strip") { try $0.made($0.media.strip($0.items(), job: $0.job)) },
    tool("playable") { call, media in [try media.playableCopy(of: call.item(), job: call.job)] },
    Route("scan/find") { call in
      let photo = call.tail.isEmpty ? try call.photo(call.fields) : .bytes(Array(call.tail))
      return ["corners": try call.media.findPage(in: photo, job: call.job)?.corners] as JSON
    },
    Route("scan/keep") { call in
      let number = Int.random(in: 1..<1 << 50)
      try call.visit.desk.withLock { desk in
        guard desk.frames.values.reduce(call.tail.count, { $0 + $1.count }) <= MediaLimits.fileSize
        else { throw WebError.tooLarge }
        desk.frames[number] = Array(call.tail)
      }
      return number
    },
    action("scan/discard") { try $0.visit.desk.withLock { $0.frames = [:] } },
    Route("scan/preview") { call in
      let picture = try call.media.preview(
        call.page(call.fields), side: call.fields.number("side"), job: call.job)
      return "data:\(picture.format.type);base64,\(Data(picture.bytes).base64EncodedString())"
    },
    tool("scan/save") { call, media in
      let (fields, asPDF) = (call.fields, try call.fields.flag("asPDF"))
      let output = try fields.optional("name", as: String.self).map { _ in
        let (name, ending) = (try call.name(), asPDF ? ".pdf" : ".jpg")
        return VaultPath("Scans").appending(
          name.text.lowercased().hasSuffix(ending) ? name : name + ending.utf8)
      }
      return try media.scan(
        fields.value("pages", as: [Fields].self).map(call.page), asPDF: asPDF,
        ocr: fields.flag("ocr"), to: output, job: call.job)
    },
  ]

  private static func tool(
    _ name: String, _ make: @escaping @Sendable (Call, Media) throws -> [Item]
  )
    -> Route
  {
    Route(name) { try $0.made((make($0, $0.media), [])) }
  }
}

extension Call {
  func made(_ result: (items: [Item], skipped: [Skipped])) throws -> JSON {
    ["items": try vault.cards(of: result.items), "skipped": result.skipped.summary]
  }

  /// An item of the vault, or a frame from the camera.
  fileprivate func photo(_ fields: Fields) throws -> ScanPage.Photo {
    if let id: String = try fields.optional("id") { return .item(try vault.item(withID: id)) }
    let number = try fields.number("frame")
    guard let frame = try visit.desk.withLock({ $0.frames[number] }) else { throw WebError.gone }
    return .bytes(frame)
  }

  fileprivate func page(_ fields: Fields) throws -> ScanPage {
    ScanPage(
      try photo(fields),
      outline: try fields.optional("corners").map(Outline.init(corners:)) ?? .whole,
      filter: try fields.choice("filter") ?? .original, rotation: try fields.number("rotation"))
  }
}
