import Platform
import VaultStorage

/// For each shelf of items and each three characters, the items whose words hold them.
///
/// A row lists one bucket of IDs for each name, tag or text that has its gram. Removal takes
/// exactly those entries out again, so unlike FTS5 it leaves nothing of deleted text.
final class SearchIndex {
  /// Long texts have many grams, so their shelves are smaller, and a change rewrites less.
  enum Field { case name, text }

  private struct Change {
    var added: [UInt16] = []
    var removed: [UInt16] = []
  }

  private static let bucketBits = 16
  private static let textShift = Shelves.randomBits - 4
  private static let pendingLimit = 2_000_000

  private let database: Database
  /// By shelf and gram.
  private var changes: [Int: [Int: Change]] = [:]
  private var pending = 0

  init(database: Database) { self.database = database }

  func change(_ text: SearchText, of id: Int, field: Field, adding: Bool) throws {
    let shift = field == .name ? Shelves.randomBits : Self.textShift
    let shelf = field == .name ? id >> shift : ~(id >> shift)
    let bucket = UInt16(truncatingIfNeeded: id >> (shift - Self.bucketBits))
    var onShelf = changes.removeValue(forKey: shelf) ?? [:]
    func note(_ gram: Int) {
      if adding {
        onShelf[gram, default: Change()].added.append(bucket)
      } else {
        onShelf[gram, default: Change()].removed.append(bucket)
      }
      pending += 1
    }
    if field == .name {
      Self.forEachGram(of: text, note)
    } else {
      var distinct: Set<Int> = []
      Self.forEachGram(of: text) { distinct.insert($0) }
      distinct.forEach(note)
    }
    changes[shelf] = onShelf
    if pending > Self.pendingLimit { try flush() }
  }

  func flush() throws {
    for (shelf, onShelf) in changes.sorted(by: { $0.key < $1.key }) {
      for (gram, change) in onShelf.sorted(by: { $0.key < $1.key }) {
        let buckets = Self.subtracting(
          change.removed, from: try buckets(on: shelf, grams: gram...gram) + change.added)
        if buckets.isEmpty {
          try database.run(
            "DELETE FROM grams WHERE shelf = ? AND gram = ?", .integer(shelf), .integer(gram))
        } else {
          try database.run(
            "INSERT OR REPLACE INTO grams VALUES (?, ?, ?)", .integer(shelf), .integer(gram),
            .blob(buckets.map(\.littleEndian).withUnsafeBytes(Array.init)))
        }
      }
    }
    discardChanges()
  }

  func discardChanges() { (changes, pending) = ([:], 0) }

  /// Ranges of IDs among which are all items that hold `word`, and few others.
  func candidates(for word: SearchText) throws -> [Range<Int>] {
    var grams: [Int] = []
    Self.forEachGram(of: word) { grams.append($0) }
    grams.reverse()
    // The last two grams are padded. A word that has no other stands for all that it starts.
    let ranges =
      grams.count > 2
      ? Set(grams.dropLast(2)).map { $0...$0 }
      : grams.prefix(1).map { $0...$0 | (1 << (21 * (3 - grams.count)) - 1) }
    var lookups = ranges.map { (grams: $0, lastCount: 0) }
    var (found, shelf): ([Range<Int>], Int) = ([], .min)
    let nextShelf = "SELECT shelf FROM grams WHERE shelf > ? LIMIT 1"
    while let next = try database.first(nextShelf, .integer(shelf), as: { $0.integer(0) }) {
      shelf = next
      guard (-32000..<2000).contains(shelf) else { throw StorageError.metadataDamaged }
      var common: Set<UInt16>?
      // What was rare on one shelf is likely rare on the next, and rules out most at once.
      lookups.sort { $0.lastCount < $1.lastCount }
      for index in lookups.indices {
        guard common.map({ $0.count > 1 && $0.count * 256 > lookups[index].lastCount }) ?? true
        else { break }
        let buckets = try buckets(on: shelf, grams: lookups[index].grams)
        lookups[index].lastCount = buckets.count
        common = common?.intersection(buckets) ?? Set(buckets)
      }
      let (number, shift) = shelf >= 0 ? (shelf, Shelves.randomBits) : (~shelf, Self.textShift)
      let width = 1 << (shift - Self.bucketBits)
      found += (common ?? []).map { Range(start: number << shift + Int($0) * width, count: width) }
    }
    return found.merged()
  }

  private func buckets(on shelf: Int, grams: ClosedRange<Int>) throws -> [UInt16] {
    let rows = try database.all(
      "SELECT buckets FROM grams WHERE shelf = ? AND gram BETWEEN ? AND ?", .integer(shelf),
      .integer(grams.lowerBound), .integer(grams.upperBound)
    ) { $0.blob(0) }
    return rows.flatMap { row in
      (0..<row.count / 2).map { UInt16(row[2 * $0]) | UInt16(row[2 * $0 + 1]) << 8 }
    }
  }

  /// Takes out one of `buckets` for each of `removed`.
  private static func subtracting(_ removed: [UInt16], from buckets: [UInt16]) -> [UInt16] {
    guard !removed.isEmpty else { return buckets }
    var rest = removed.sorted()[...]
    return buckets.sorted().filter { bucket in
      rest = rest.drop { $0 < bucket }
      guard rest.first == bucket else { return true }
      rest.removeFirst()
      return false
    }
  }

  /// One gram for each character, the last first: it and the next two of its word, 21 bits each, padded with 0.
  private static func forEachGram(of text: SearchText, _ visit: (Int) -> Void) {
    var (gram, scalar, shift) = (0, 0, 0)
    for byte in text.bytes.reversed() {
      if UTF8.isContinuation(byte) {
        (scalar, shift) = (scalar | Int(byte & 0x3F) << shift, min(shift + 6, 18))
        continue
      }
      scalar |= Int(byte & (0xFF >> (~byte).leadingZeroBitCount)) << shift
      gram = byte <= 0x20 ? 0 : (scalar & 0x1F_FFFF) << 42 | gram >> 21
      (scalar, shift) = (0, 0)
      if gram != 0 { visit(gram) }
    }
  }
}
