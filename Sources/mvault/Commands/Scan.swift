import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let filter = Option(
    "filter", value: "NAME", "original, enhanced (the default), bw, sepia or vivid")
  fileprivate static let corners = Option(
    "corners", value: "POINTS",
    "once for each photo: as 'scan outline' prints them, 'auto' or 'whole'")
  fileprivate static let jpeg = Option("jpeg", "make a JPEG of each page, not one PDF")
  fileprivate static let noOCR = Option("no-ocr", "leave the PDF without searchable text")
}

extension Command {
  static let scan = Command(
    name: "scan", summary: "turn photos of pages into a searchable PDF", operands: ["PATH..."],
    options: [.filter, .corners, .degrees, .jpeg, .noOCR, .language, .result, .resultFolder],
    secrets: "the PIN",
    details: """
      Each page is found, cut out and flattened. A photo in which none stands out is taken whole.
      The result goes into the folder Scans unless --as or --to says otherwise.
      """,
    examples: [
      "scan page1.jpg page2.jpg --as lease.pdf", "scan receipt.jpg --filter bw --jpeg",
      "scan card.jpg --corners '0.1,0.2 0.9,0.2 0.9,0.7 0.1,0.7'",
    ]
  ) { context in
    let arguments = context.arguments
    let filter: ScanFilter =
      try arguments.text(.filter).map {
        try arguments.choice($0.lowercased().hasPrefix("black") ? "bw" : $0, for: .filter)
      } ?? .enhanced
    let outlines = try arguments.all(.corners).map { try context.outline($0.text) }
    let (angle, languages) = (try context.angle(), try context.ocrLanguages())
    let name = arguments.text(.result)?.lowercased() ?? ""
    let asPDF = !context.has(.jpeg) && ![".jpg", ".jpeg"].contains(where: name.hasSuffix)
    try context.runTool("Scanning") { media, photos, output in
      guard [0, photos.count].contains(outlines.count) else {
        throw arguments.misuse("give --corners once for each photo, or not at all")
      }
      let pages = photos.indices.map {
        ScanPage(
          .item(photos[$0]), outline: outlines.isEmpty ? nil : outlines[$0], filter: filter,
          rotation: angle)
      }
      return try media.scan(
        pages, asPDF: asPDF, ocr: !context.has(.noOCR), languages: languages, to: output,
        job: context.job)
    }
  }

  static let scanOutline = Command(
    name: "scan outline", summary: "print the corners of the page in a photo", operands: ["PATH"],
    secrets: "the PIN",
    details: """
      They run clockwise from the top left, as fractions of the photo's width and height. Change
      them and pass them to 'mvault scan --corners'.
      """,
    examples: ["scan outline receipt.jpg"]
  ) { context in
    let found = try context.withItem { media, item, _ in
      try media.findPage(in: .item(item), job: context.job)
    }
    let corners = (found ?? .whole).corners.map {
      [$0.x, $0.y].map { ($0 * 1000).rounded() / 1000 }
    }
    if found == nil { context.console.remark("No page stands out, so this is the whole photo.") }
    try context.output(
      ["found": found != nil, "corners": corners] as JSON,
      lines: [corners.map { "\($0[0]),\($0[1])" }.joined(separator: " ")])
  }

  static let scanList = Command(
    name: "scan ls", summary: "list past scans, the latest first", options: [.long, .null],
    secrets: "the PIN", examples: ["scan ls -l"]
  ) { context in
    let scans = try Media(context.vault()).scans()
    try context.outputItems(named: \.path.bytes) { try scans.forEach($0) }
  }
}

extension Context {
  fileprivate func outline(_ text: String) throws -> Outline? {
    if ["auto", "whole"].contains(text.lowercased()) {
      return text.lowercased() == "auto" ? nil : .whole
    }
    let numbers = text.split { ",;()[]".contains($0) || $0.isWhitespace }.map {
      Double(String($0)) ?? .nan
    }
    guard numbers.count == 8 else {
      throw arguments.misuse("--corners takes four points, each as X,Y")
    }
    let outline = Outline(
      corners: (0..<4).map { .init(x: numbers[2 * $0], y: numbers[2 * $0 + 1]) })
    try outline.check()
    return outline
  }
}
