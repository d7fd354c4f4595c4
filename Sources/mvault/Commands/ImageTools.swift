import Platform
import VaultManager
import VaultMedia

extension Option {
  static let strip = Option("strip", "leave out the place, date, camera and other metadata")
  fileprivate static let format = Option("format", value: "NAME", "jpeg, png, webp or heic")
  fileprivate static let width = Option("width", value: "N", "fit it to this many pixels across")
  fileprivate static let height = Option("height", value: "N", "fit it to this many pixels down")
  static let degrees = Option("degrees", value: "N", "turn it clockwise by this angle")
}

extension Command {
  private static let pictureOptions: [Option] = [
    .format, .quality, .dpi, .width, .height, .degrees, .strip, .result, .resultFolder,
  ]

  static let imageConvert = Command(
    name: "image convert", summary: "make a copy of a picture in another format",
    operands: ["PATH..."], options: pictureOptions, secrets: "the PIN",
    details:
      "Without --format, the ending of --as chooses it. Metadata stays unless --strip is given.",
    examples: [
      "image convert beach.heic --format jpeg --quality 80",
      "image convert id.png --as id.jpg --dpi 300",
    ]
  ) { try $0.convertPictures(needing: [.format, .result, .quality, .dpi]) }

  static let imageResize = Command(
    name: "image resize", summary: "make a copy of a picture in another size, of the same aspect",
    operands: ["PATH..."], options: pictureOptions, secrets: "the PIN",
    examples: ["image resize portrait.jpg --width 600 --height 600"]
  ) { try $0.convertPictures(needing: [.width, .height]) }

  static let imageRotate = Command(
    name: "image rotate", summary: "make a turned copy of a picture", operands: ["PATH..."],
    options: pictureOptions, secrets: "the PIN", examples: ["image rotate receipt.jpg --degrees 90"]
  ) { try $0.convertPictures(needing: [.degrees]) }

  static let imageStrip = Command(
    name: "image strip", summary: "make a copy of a picture or film without its metadata",
    operands: ["PATH..."], options: [.result, .resultFolder], secrets: "the PIN",
    details:
      "JPEG, PNG, WebP and films lose no quality. 'mvault get --strip' does the same on the way out.",
    examples: ["image strip beach.jpg"]
  ) { context in
    try context.runPictureTool { try $0.strip($1, to: $2, job: context.job) }
  }
}

extension Context {
  func angle() throws -> Int {
    guard let angle = Int(arguments.text(.degrees) ?? "0") else {
      throw arguments.misuse("--degrees needs a whole number")
    }
    return angle
  }

  fileprivate func convertPictures(needing options: [Option]) throws {
    guard options.contains(where: has) else {
      throw arguments.misuse("--\(options[0].name) is missing")
    }
    func format(_ name: Substring) -> PictureFormat? {
      let name = name.lowercased()
      return PictureFormat(rawValue: ["jpg": "jpeg", "heif": "heic", "tif": "tiff"][name] ?? name)
    }
    var changes = PictureChanges()
    let named = arguments.text(.result)?.split(separator: ".").dropFirst().last.flatMap(format)
    changes.format =
      try arguments.text(.format).map {
        guard let format = format($0.drop { $0 == "." }) else {
          throw arguments.misuse(
            "--format takes one of: \(PictureFormat.allCases.map(\.rawValue).joined(separator: ", "))"
          )
        }
        guard format == named ?? format else {
          throw arguments.misuse("--as ends as another format does")
        }
        return format
      } ?? named
    (changes.quality, changes.dpi) = (try arguments.number(.quality), try arguments.number(.dpi))
    (changes.width, changes.height) = (try arguments.number(.width), try arguments.number(.height))
    (changes.rotation, changes.stripsMetadata) = (try angle(), has(.strip))
    try changes.check()
    try runPictureTool { [changes] in try $0.convert($1, changes, to: $2, job: job) }
  }

  fileprivate func runPictureTool(
    _ work: (Media, [Item], VaultPath?) throws -> (items: [Item], skipped: [Skipped])
  ) throws {
    var skipped: [Skipped] = []
    try runTool("Converting") { media, sources, output in
      if has(.result), sources.count > 1 {
        throw arguments.misuse("--as takes one picture; use --to")
      }
      let result = try work(media, sources, output)
      skipped = result.skipped
      return result.items
    }
    reportSkipped(skipped)
  }
}
