import CryptoLayer
import LockPolicy
import Platform

/// The part of a store after the key table, and the way to each lane in it.
///
/// Unchecked: `monitor` guards `pairs`.
package final class RowArea: @unchecked Sendable {
  private struct OpenPair { weak var pair: Pair? }

  package let file: StoreFile
  let growth: Growth
  private let monitor = Monitor()
  /// Twins that are open together must see one row list.
  private var pairs: [OpenPair] = []

  package init(file: StoreFile) {
    self.file = file
    growth = Growth(file: file)
  }

  /// The rows that the file holds any of.
  package func rowCount() throws -> Int {
    max(0, try file.disk.size() - Layout.rowsOffset).dividedRoundingUp(by: Layout.rowSize)
  }

  /// Refills what a crash left as zeros. If that fails, only growth is blocked: it tries again.
  package func repairTail() { if file.isWritable { try? growth.repairTail() } }

  /// Appends a new pair of one row, and returns one of its lanes by the toss of a coin.
  package func newLane(single: Bool) throws -> Lane {
    let pair = Pair(file: file)
    try growth.append(1, to: pair, job: Job())
    guard let anchor = pair.anchor else { throw StorageError.rowNotOwned }
    monitor.withLock { pairs.append(OpenPair(pair: pair)) }
    let side: Side = single ? .both : Bool.random() ? .first : .second
    return Lane(area: self, pair: pair, home: Home(anchor: anchor, side: side))
  }

  /// Gives back the rows of a new pair that no root has ever led to, if they are the last.
  package func discard(_ lane: Lane) {
    guard let rows = lane.pair.rows.last, rows.lowerBound == lane.home.anchor else { return }
    try? growth.cut(rows)
  }

  package func lane(at seat: Seat) throws -> Lane {
    try monitor.withLock {
      pairs.removeAll { $0.pair == nil }
      let pair = try pairs.compactMap(\.pair).first { $0.key == seat.pairKey } ?? openPair(at: seat)
      return Lane(area: self, pair: pair, home: seat.home)
    }
  }

  /// Tries every lane for a root under this key.
  package func findHome(of masterKey: Key<Master>, job: Job) throws -> Home? {
    for row in 0..<(try rowCount()) {
      try job.check()
      for home in [Home(anchor: row, side: .first), Home(anchor: row, side: .second)] {
        let roots = try? Root.copies(in: file, at: home, masterKey: masterKey)
        if let root = roots?.first { return root.seat.home.anchor == row ? root.seat.home : home }
      }
    }
    return nil
  }

  private func openPair(at seat: Seat) throws -> Pair {
    let pair = Pair(file: file, key: seat.pairKey)
    let copiesAgree = try pair.load(anchor: seat.home.anchor)
    pairs.append(OpenPair(pair: pair))
    // Rows that a crash left stamped but unlisted are whole once the tail is repaired.
    let size = try file.disk.size()
    guard file.isWritable, (size - Layout.rowsOffset) % Layout.rowSize == 0 else { return pair }
    let (end, listedEnd) = (try rowCount(), pair.rows.last?.upperBound ?? 0)
    let tail = min(end, max(listedEnd, end - Layout.windowRows))..<end
    let strays = tail.filter { (try? pair.owns($0)) == true }
    if !copiesAgree || !strays.isEmpty { try? pair.add(strays) }
    return pair
  }
}
