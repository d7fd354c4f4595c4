import Platform
import VaultManager
import VaultMedia

extension Option {
  static let result = Option("as", value: "PATH", "the path of the result in the vault")
  static let resultFolder = Option("to", value: "FOLDER", "the vault's folder for the result")
  static let language = Option(
    "language", value: "CODE", "the languages for OCR, such as eng, ara or ara+eng")
  static let quality = Option("quality", value: "N", "of lossy pictures, from 1 to 100")
  static let dpi = Option("dpi", value: "N", "dots per inch")
}

extension Command {
  static let mediaTools: [Command] = [
    .pdfMerge, .pdfSplit, .pdfCompress, .pdfMake, .imageConvert, .imageResize, .imageRotate,
    .imageStrip, .scan, .scanOutline, .scanList, .classify,
  ]
}

extension Context {
  /// Runs a tool on the files that the operands name, a folder's in natural order, and lists what
  /// it made.
  func runTool(
    _ title: String,
    _ work: (Media, _ sources: [Item], _ output: VaultPath?) throws -> [Item]
  ) throws {
    try arguments.checkExclusive(.result, .resultFolder)
    let media = Media(try vault())
    let sources = try files(vaultPaths, in: media.vault)
    let folder = arguments.bytes(.resultFolder).map { VaultPath(bytes: $0) }
    if let folder { try media.vault.makeFolders([folder]) }
    let output = folder ?? arguments.bytes(.result).map { VaultPath(bytes: $0) }
    try output?.check()
    let made = try withProgress(title, showingBytes: false) { _ in try work(media, sources, output)
    }
    try outputItems(named: \.path.bytes) { try made.forEach($0) }
  }

  /// A pattern or folder stands for its files in natural order: page 2 before page 10.
  func files(_ paths: [VaultPath], in vault: Vault) throws -> [Item] {
    let files = try paths.flatMap { pattern in
      let items = try vault.expand([pattern]).flatMap { path in
        try vault.list(path).filter {
          $0.path == path || $0.kind == .file && $0.path.name.first != 0x2E
        }
      }
      return Book.naturallySorted(items, by: \.path.bytes)
    }
    guard !files.isEmpty else { throw CommandError(.failed, "there are no files in \(paths[0])") }
    return files
  }

  /// The option's value as Tesseract names languages.
  func ocrLanguages() throws -> String? {
    let codes = ["en": "eng", "english": "eng", "ar": "ara", "arabic": "ara"]
    let names = arguments.list(.language).flatMap { $0.lowercased().split { "+ ".contains($0) } }
    guard names.joined().allSatisfy({ $0.isASCII && ($0.isLetter || $0 == "_") }) else {
      throw arguments.misuse("--language takes codes such as eng or ara")
    }
    return names.isEmpty
      ? nil : names.map { codes[String($0)] ?? String($0) }.joined(separator: "+")
  }
}
