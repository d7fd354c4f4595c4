import Platform
import VaultManager

extension Option {
  fileprivate static let recursive = Option(
    "recursive", letter: "R", "list everything below, by full path")
  static let long = Option("long", letter: "l", "show mode, size and time")
  static let null = Option("null", letter: "0", "end each name with NUL, not a line break")
}

extension Command {
  static let list = Command(
    name: "ls", summary: "list a folder of the vault", operands: ["[PATH...]"],
    options: [.recursive, .long, .null],
    secrets: "the PIN", examples: ["ls", "ls -l Photos", "ls -R --json"]
  ) { context in
    let (vault, isRecursive) = (try context.vault(), context.has(.recursive))
    let paths = try vault.expand(context.operands.isEmpty ? [.root] : context.vaultPaths)
    let isOneFolder = paths.count == 1 && !isRecursive
    try context.outputItems(named: {
      isOneFolder && $0.path != paths[0] ? $0.path.name : $0.path.bytes
    }) { visit in
      for path in paths { try vault.forEachItem(in: path, recursively: isRecursive, visit) }
    }
  }
}

extension Context {
  /// Prints items as `ls` does.
  func outputItems(
    named name: @escaping (Item) -> [UInt8], _ produce: ((Item) throws -> Void) throws -> Void
  ) throws {
    let (isLong, end) = (has(.long), has(.null) ? 0 : UInt8(ascii: "\n"))
    try outputList(
      json: \.json,
      plain: { [console] item in
        if isLong {
          let size = console.isOutputTerminal ? item.size.asByteCount : String(item.size)
          try console.write(
            "\(item.modeText) \(size.padded(to: 11, alignRight: true)) \(item.attributes.modified.local) "
              .utf8)
        }
        var line = console.shown(name(item))
        if item.kind == .folder { line.append(FilePath.separator) }
        if isLong, item.kind == .link { line += " -> ".utf8 + console.shown(item.linkTarget) }
        line.append(end)
        try console.write(line)
      }, produce)
  }
}

extension Item {
  fileprivate var modeText: String {
    let bits = "rwxrwxrwx".enumerated().map { attributes.mode >> (8 - $0) & 1 == 1 ? $1 : "-" }
    return (kind == .folder ? "d" : kind == .link ? "l" : "-") + bits
  }
}
