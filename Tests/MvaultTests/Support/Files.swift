import Glibc
import Platform

extension File {
  convenience init(holding bytes: [UInt8]) throws {
    let file = try File.inMemory(holding: bytes)
    defer { withExtendedLifetime(file) {} }
    self.init(owning: fcntl(file.descriptor, F_DUPFD_CLOEXEC, 10), name: "a memory file")
  }
}

extension FilePath {
  /// The root of the checkout.
  static let project = FilePath(#filePath).parent.parent.parent.parent

  /// Public files with known answers, which a checkout may or may not have beside it.
  static let samples = project.appending("../shared/samples")

  var text: String { String(decoding: bytes, as: UTF8.self) }

  func content() throws -> [UInt8] { try open().content() }

  /// Writes the file, and any folders above it.
  @discardableResult
  func put(_ content: some Collection<UInt8>) throws -> FilePath {
    try parent.makeFolders()
    let file = try open(.create)
    try Array(content).withUnsafeBytes { try file.write($0, at: 0) }
    try file.resize(to: content.count)
    return self
  }

  /// Overwrites a part of the file.
  func patch(_ content: [UInt8], at offset: Int) throws {
    try content.withUnsafeBytes { try open(.readWrite).write($0, at: offset) }
  }
}

extension [UInt8] {
  init(hex: String) {
    let digits = hex.compactMap(\.hexDigitValue)
    self = stride(from: 0, to: digits.count, by: 2).map { UInt8(digits[$0] << 4 | digits[$0 + 1]) }
  }
}
