/// What a vault refuses to go past.
public enum Limits {
  /// Bytes in one name.
  public static let nameLength = 255
  /// Names in one path.
  public static let depth = 512
  /// Bytes in one item: 16 TiB.
  public static let itemSize = 1 << 44
  /// Files, folders and links in one vault.
  public static let itemCount = 10_000_000
  /// Bytes in a vault's label.
  public static let labelLength = 100
  /// The audit log keeps this many of the latest entries.
  public static let logLength = 1000
}
