import CLinux
import Glibc

/// A path on this machine, as bytes. A relative one starts at `base`, or else the working folder.
public struct FilePath: Sendable, ExpressibleByStringInterpolation, CustomStringConvertible {
  public let bytes: [UInt8]
  package let base: File?

  public init(bytes: [UInt8], base: File? = nil) {
    self.bytes = bytes
    self.base = base
  }

  public init(_ text: String) { self.init(bytes: Array(text.utf8)) }
  public init(stringLiteral text: String) { self.init(text) }

  public var description: String { bytes.printable }

  package static let separator = UInt8(ascii: "/")

  package static func isDotName(_ name: some Collection<UInt8>) -> Bool {
    (1...2).contains(name.count) && name.allSatisfy { $0 == UInt8(ascii: ".") }
  }

  /// The last name, without trailing slashes. Nil for the root.
  package var lastName: [UInt8]? { bytes.split(separator: Self.separator).last.map(Array.init) }

  package var parent: FilePath {
    guard let last = bytes.split(separator: Self.separator).last else { return self }
    let head = Array(bytes[..<last.startIndex])
    return FilePath(bytes: head.isEmpty ? Array(".".utf8) : head, base: base)
  }

  package func appending(_ name: some Collection<UInt8>) -> FilePath {
    var joined = bytes
    joined.reserveCapacity(bytes.count + name.count + 1)
    if bytes.last != Self.separator { joined.append(Self.separator) }
    joined.append(contentsOf: name)
    return FilePath(bytes: joined, base: base)
  }

  package func appending(_ name: String) -> FilePath { appending(name.utf8) }

  package func addingSuffix(_ suffix: String) -> FilePath {
    FilePath(bytes: bytes + suffix.utf8, base: base)
  }

  /// Runs a `*at` system call on this path, in steps where it is longer than the kernel allows.
  @discardableResult
  func call<Value: BinaryInteger>(
    _ operation: String, _ body: (Int32, UnsafePointer<CChar>) throws -> Value
  ) throws -> Value {
    if bytes.count >= PATH_MAX,
      let cut = bytes[..<Int(PATH_MAX - 1)].lastIndex(of: Self.separator), cut > 0
    {
      let head = try FilePath(bytes: Array(bytes[..<cut]), base: base).open(.anchor)
      return try FilePath(bytes: Array(bytes[(cut + 1)...]), base: head).call(operation, body)
    }
    let text = [CChar](unsafeUninitializedCapacity: bytes.count + 1) { text, count in
      UnsafeMutableRawBufferPointer(text).copyBytes(from: bytes)
      text[bytes.count] = 0
      count = bytes.count + 1
    }
    return try withExtendedLifetime(base) {
      try systemCall(operation, description) { try body(base?.descriptor ?? AT_FDCWD, text) }
    }
  }
}

/// The ways in which mvault opens files.
package struct OpenMode: OptionSet, Sendable {
  package let rawValue: Int32
  package init(rawValue: Int32) { self.rawValue = rawValue }

  package static let read = OpenMode([])
  package static let readWrite = OpenMode(rawValue: O_RDWR)
  package static let create = OpenMode(rawValue: O_RDWR | O_CREAT)
  package static let createNew = OpenMode(rawValue: O_RDWR | O_CREAT | O_EXCL)
  package static let folder = OpenMode(rawValue: O_DIRECTORY)
  /// A folder that serves only as the base of other paths, so it need not be readable.
  package static let anchor = OpenMode(rawValue: O_DIRECTORY | linux_o_path)
  package static let notThroughLink = OpenMode(rawValue: O_NOFOLLOW)
  /// Keeps a named pipe from blocking the call.
  package static let withoutWaiting = OpenMode(rawValue: O_NONBLOCK)
  static let direct = OpenMode(rawValue: linux_o_direct)
}
