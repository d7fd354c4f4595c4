import Platform

/// Keeps the vault's map of used sectors, and finds free ones. It always takes the lowest, so
/// where a vault's blocks lie does not depend on when, or for whom, the pair grew.
final class Allocator {
  static let sectorsPerPage = Layout.sectorSize * 8

  let usage: BlockTree
  private(set) var usedSectors: Int
  private let lane: Lane
  /// Pages of the map as last committed, plus all that was taken or held since. A sector freed
  /// by a transaction stays busy until its commit, because the old root still leads to it.
  private var busy: [Int: [UInt8]] = [:]
  private var stalePages: Set<Int> = []
  /// Sectors that writers are filling outside any transaction.
  private var holds: [ObjectIdentifier: [Range<Int>]] = [:]

  init(usage: BlockTree, usedSectors: Int, lane: Lane) {
    (self.usage, self.usedSectors, self.lane) = (usage, usedSectors, lane)
  }

  func mark(_ sectors: Range<Int>, used: Bool) throws {
    for (page, bits) in Self.pages(of: sectors) {
      try markBusy(page, bits)
      let flipped = try usage.modify(page) { Self.set(bits, to: used, in: &$0) }
      usedSectors += used ? flipped : -flipped
    }
  }

  func hold(_ sectors: Range<Int>, for owner: ObjectIdentifier) throws {
    for (page, bits) in Self.pages(of: sectors) { try markBusy(page, bits) }
    if let last = holds[owner]?.last, last.upperBound == sectors.lowerBound {
      holds[owner]?.removeLast()
      holds[owner]?.append(last.lowerBound..<sectors.upperBound)
    } else {
      holds[owner, default: []].append(sectors)
    }
  }

  func dropHolds(of owner: ObjectIdentifier) {
    for sectors in holds.removeValue(forKey: owner) ?? [] {
      stalePages.formUnion(Self.pages(of: sectors).map(\.page))
    }
    if !usage.hasChanges { endTransaction(usedSectors: usedSectors) }
  }

  /// Call after a commit or a rollback.
  func endTransaction(usedSectors: Int) {
    self.usedSectors = usedSectors
    for page in stalePages { busy[page] = nil }
    stalePages = []
  }

  /// The first stretch of free sectors from `start` on. It lies in one slot that the pair owns.
  func nextFree(from start: Int) throws -> Range<Int>? {
    for listed in lane.listedSectors where listed.upperBound > start {
      var position = max(start, listed.lowerBound)
      while let first = try find(busy: false, in: position..<listed.upperBound) {
        position = Lane.slot(holding: first).upperBound
        if try lane.owns(sector: first) {
          return first..<(try find(busy: true, in: first..<position) ?? position)
        }
      }
    }
    return nil
  }

  func isFree(_ sectors: Range<Int>) throws -> Bool { try find(busy: true, in: sectors) == nil }

  /// Takes up to `count` of the lowest free sectors from `start` on.
  func take(_ count: Int, from start: Int = 0) throws -> [Int] {
    let stretches = try lowestFree(count, from: start)
    for stretch in stretches { try mark(stretch, used: true) }
    return Array(stretches.joined())
  }

  func lowestFree(_ count: Int, from start: Int = 0) throws -> [Range<Int>] {
    var (stretches, missing): ([Range<Int>], Int) = ([], count)
    while missing > 0, let free = try nextFree(from: stretches.last?.upperBound ?? start) {
      stretches.append(free.prefix(missing))
      missing -= free.count
    }
    return stretches
  }

  private func markBusy(_ page: Int, _ bits: Range<Int>) throws {
    _ = try busyPage(page)
    Self.set(bits, to: true, in: &busy[page, default: []])
    stalePages.insert(page)
  }

  private func busyPage(_ page: Int) throws -> [UInt8] {
    if let known = busy[page] { return known }
    var bits = try usage.read(page)
    let span = Range(start: page * Self.sectorsPerPage, count: Self.sectorsPerPage)
    for held in holds.values.joined() {
      for part in Self.pages(of: held.clamped(to: span)) {
        Self.set(part.bits, to: true, in: &bits)
      }
    }
    busy[page] = bits
    return bits
  }

  private func find(busy wanted: Bool, in sectors: Range<Int>) throws -> Int? {
    for (page, bits) in Self.pages(of: sectors) {
      let found = try busyPage(page).withUnsafeBytes { words -> Int? in
        var bit = bits.lowerBound
        while bit < bits.upperBound {
          let word = UInt64(
            littleEndian: words.loadUnaligned(fromByteOffset: bit / 64 * 8, as: UInt64.self))
          let matches = (wanted ? word : ~word) >> (bit % 64)
          if matches != 0 { return bit + matches.trailingZeroBitCount }
          bit += 64 - bit % 64
        }
        return nil
      }
      if let found, found < bits.upperBound { return page * Self.sectorsPerPage + found }
    }
    return nil
  }

  private static func pages(of sectors: Range<Int>) -> some Sequence<(page: Int, bits: Range<Int>)>
  {
    let end = sectors.isEmpty ? 0 : sectors.upperBound.dividedRoundingUp(by: sectorsPerPage)
    return stride(from: sectors.lowerBound / sectorsPerPage, to: end, by: 1).lazy.map { page in
      let start = page * sectorsPerPage
      return (
        page,
        (sectors.lowerBound - start..<sectors.upperBound - start).clamped(to: 0..<sectorsPerPage)
      )
    }
  }

  /// Returns how many bits changed.
  @discardableResult
  private static func set(_ bits: Range<Int>, to value: Bool, in page: inout [UInt8]) -> Int {
    var flipped = 0
    for index in bits.lowerBound / 8..<bits.upperBound.dividedRoundingUp(by: 8) {
      let part = bits.clamped(to: index * 8..<index * 8 + 8)
      let mask = UInt8(((1 << part.count) - 1) << (part.lowerBound % 8))
      let changed = (value ? ~page[index] : page[index]) & mask
      flipped += changed.nonzeroBitCount
      page[index] ^= changed
    }
    return flipped
  }
}
