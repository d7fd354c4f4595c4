import Platform

/// A path inside a vault. Names are bytes, so NFC and NFD twins, and invalid UTF-8, stay apart.
public struct VaultPath: Hashable, Sendable, ExpressibleByStringInterpolation,
  CustomStringConvertible
{
  public static let root = VaultPath(names: [])

  public private(set) var names: [[UInt8]]

  package init(names: [[UInt8]]) { self.names = names }

  /// Splits at "/", and drops empty names and ".". A vault checks the rest when it uses the path.
  public init(bytes: some Collection<UInt8>) {
    names = bytes.split(separator: FilePath.separator).map { Array($0) }.filter {
      $0 != [UInt8(ascii: ".")]
    }
  }

  public init(_ text: String) { self.init(bytes: text.utf8) }
  public init(stringLiteral text: String) { self.init(text) }

  /// The names joined by "/", with none in front.
  public var bytes: [UInt8] { Array(names.joined(separator: [FilePath.separator])) }
  /// Escaped, so it is safe on a terminal.
  public var description: String { isRoot ? "/" : bytes.printable }
  public var isRoot: Bool { names.isEmpty }
  public var name: [UInt8] { names.last ?? [] }
  public var parent: VaultPath { VaultPath(names: names.dropLast()) }

  public func appending(_ name: [UInt8]) -> VaultPath { VaultPath(names: names + [name]) }

  /// Whether this is `folder` or lies inside it.
  public func isWithin(_ folder: VaultPath) -> Bool { names.starts(with: folder.names) }

  package func check() throws {
    guard names.count <= Limits.depth else { throw ItemError.tooDeep }
    try names.forEach(Self.check)
  }

  package static func check(name: [UInt8]) throws {
    guard (1...Limits.nameLength).contains(name.count), !FilePath.isDotName(name),
      !name.contains(where: { $0 == 0 || $0 == FilePath.separator })
    else { throw ItemError.badName(name.prefix(Limits.nameLength + 1).printable) }
  }

  /// The name to try after `number` clashes: "a.jpg", "a (1).jpg", "a (2).jpg".
  static func alternative(_ number: Int, to name: [UInt8], isFolder: Bool) -> [UInt8] {
    guard number > 0 else { return name }
    var cut = name.count
    if !isFolder, let dot = name.dropFirst().suffix(16).lastIndex(of: UInt8(ascii: ".")) {
      cut = name[..<dot].dropFirst().suffix(4).elementsEqual(".tar".utf8) ? dot - 4 : dot
    }
    let tail = Array(" (\(number))".utf8) + name[cut...]
    var end = min(cut, Limits.nameLength - tail.count)
    // Shorten at the start of a character.
    while end < cut, end > 1, UTF8.isContinuation(name[end]) { end -= 1 }
    return name[..<end] + tail
  }
}

extension [VaultPath] {
  /// Those that lie in none of the others. A search can select both a folder and what is in it.
  package var outermost: [VaultPath] {
    let all = Set(self)
    func isCovered(_ path: VaultPath) -> Bool {
      !path.isRoot && (all.contains(path.parent) || isCovered(path.parent))
    }
    return filter { !isCovered($0) }
  }
}
