import Platform

/// What to find in a vault, and in which order. An item must meet every condition.
public struct Query: Sendable {
  public enum Order: String, CaseIterable, Sendable {
    /// As people count: "page 2" before "page 10".
    case name
    /// A note's own date, and otherwise the time of the last change.
    case date
    case size
    /// When a photo was taken, and as `date` where that is not known.
    case taken
    case added
    case opened
  }

  /// Words, each of which must be a part of the item's name, folders, tags or text. Case, accents
  /// and vowel marks do not count, and no character has a special meaning.
  public var text: String
  public var folder = VaultPath.root
  /// Whether to look in the folders inside `folder`.
  public var isRecursive = true
  /// Any one of these. Empty for all items, folders and links too.
  public var categories: Set<Category> = []
  public var tags: [String] = []
  public var isFavourite = false
  /// Only what was opened lately.
  public var isRecent = false
  /// In seconds since 1970. It tests the date that the order `taken` or else `date` uses.
  public var dates = Int.min...Int.max
  /// Of files, in bytes.
  public var sizes: ClosedRange<Int>?
  public var order = Order.name
  public var isReversed = false
  /// Which of the ordered results to give.
  public var page = 0..<Int.max

  public init(_ text: String = "") { self.text = text }
}
