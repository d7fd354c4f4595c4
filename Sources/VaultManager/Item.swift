import Platform

/// A file, folder or symbolic link in a vault, as it was when it was looked up.
public struct Item: Sendable {
  public enum Kind: Int, Sendable { case file, folder, link }

  /// What an item keeps of its source, beside its name and content.
  public struct Attributes: Equatable, Sendable {
    /// The permission bits.
    public var mode: Int
    public var modified: Timestamp

    public init(mode: Int = 0o600, modified: Timestamp = .now) {
      (self.mode, self.modified) = (mode, modified)
    }

    package static var newFolder: Attributes { Attributes(mode: 0o700) }
  }

  /// Random, and the same for the item's whole life. The top folder's is 0.
  package internal(set) var id: Int
  public package(set) var path: VaultPath
  public let kind: Kind
  /// The bytes of a file's content or a link's target.
  public let size: Int
  public let attributes: Attributes
  /// When it came into the vault.
  public package(set) var added: Timestamp
  /// Empty unless it is a link.
  public let linkTarget: [UInt8]
}

extension Item {
  package static let root = Item(
    id: 0, path: .root, kind: .folder, size: 0,
    attributes: Attributes(mode: 0o700, modified: Timestamp(seconds: 0)),
    added: Timestamp(seconds: 0), linkTarget: [])

  /// An item that is not in a catalog yet, and so has no ID.
  package init(
    new kind: Kind, at path: VaultPath, size: Int = 0, attributes: Attributes,
    linkTarget: [UInt8] = []
  ) {
    self.init(
      id: Catalog.limbo, path: path, kind: kind,
      size: kind == .link ? linkTarget.count : size, attributes: attributes,
      added: Timestamp(seconds: Timestamp.now.seconds), linkTarget: linkTarget)
  }
}

/// Something that an operation left out, and why. The rest went ahead.
public struct Skipped: Sendable {
  /// The path, escaped for a terminal.
  public let name: String
  public let error: any Error

  package init(name: String, error: any Error) { (self.name, self.error) = (name, error) }
}
