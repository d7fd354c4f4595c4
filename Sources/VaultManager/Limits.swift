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
  /// Bytes in one tag.
  public static let tagLength = 100
  /// Bytes in a note's title.
  public static let titleLength = 1000
  /// Bytes in a note's text: 4 MiB.
  public static let noteLength = 4 << 20
  /// This many files are remembered as recently opened.
  public static let recentCount = 100
  /// The audit log keeps this many of the latest entries.
  public static let logLength = 1000
}
