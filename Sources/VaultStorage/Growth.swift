import CryptoLayer
import Platform

/// Appends rows to a store. A new row is written once, whole, and synced before it is listed or
/// written to again, so the order of writes never shows which lane wanted it.
///
/// Unchecked: `monitor` guards all state, that of its windows too.
final class Growth: @unchecked Sendable {
  /// Rows that are being appended. Meanwhile the file ends one sector past them, which tells
  /// the next open that there may be zeros to refill.
  final class Window {
    fileprivate let rows: Range<Int>
    fileprivate var owners: [Pair] = []
    fileprivate var spareLanes: [Claim] = []
    fileprivate var writesUnderWay = 0
    fileprivate var failure: (any Error)?

    fileprivate init(rows: Range<Int>) { self.rows = rows }
    fileprivate var nextRow: Int { rows.lowerBound + owners.count }
  }

  /// The duty to write some lanes of a new row, by one call of `write`.
  struct Claim {
    let window: Window
    let pair: Pair
    let row: Int
    /// Both, except for a single vault, which has nothing to hide and fills one at a time.
    let lanes: ClosedRange<Int>
  }

  private let file: StoreFile
  private let monitor = Monitor()
  private var window: Window?

  init(file: StoreFile) { self.file = file }

  /// Does the slow part of the next `claim` ahead of it, for callers that must hold a lock then.
  func prepare(for pair: Pair, expectedRows: Int) throws {
    try monitor.withLock { _ = try windowWithRoom(for: pair, expectedRows: expectedRows) }
  }

  func claim(for pair: Pair, oneLane: Bool, expectedRows: Int) throws -> Claim {
    try monitor.withLock {
      let window = try windowWithRoom(for: pair, expectedRows: expectedRows)
      window.writesUnderWay += 1
      if let spare = window.spareLanes.firstIndex(where: { $0.pair === pair }) {
        return window.spareLanes.remove(at: spare)
      }
      let row = window.nextRow
      window.owners.append(pair)
      if oneLane {
        window.spareLanes.append(Claim(window: window, pair: pair, row: row, lanes: 1...1))
      }
      return Claim(window: window, pair: pair, row: row, lanes: oneLane ? 0...0 : 0...1)
    }
  }

  /// Writes the claimed lanes from the start of the scratch buffer. `seal` returns the part of
  /// the buffer in which it put ciphertext; all the rest becomes stamps and filler.
  func write(_ claim: Claim, from scratch: RowScratch? = nil, seal: () -> Range<Int> = { 0..<0 })
    throws
  {
    let result = Result { try fill(claim, from: scratch ?? RowScratch(), keeping: seal()) }
    monitor.withLock {
      if case .failure(let error) = result { claim.window.failure = claim.window.failure ?? error }
      claim.window.writesUnderWay -= 1
      monitor.broadcast()
    }
    try result.get()
  }

  /// Makes the window's rows durable and lists them, or gives them all back and throws.
  func settle(_ window: Window) throws { try monitor.withLock { try finish(window) } }

  /// Appends rows of filler to the pair. A caller's own pool saves clearing new buffers.
  func append(_ count: Int, to pair: Pair, using lent: WorkerPool<RowScratch>? = nil, job: Job)
    throws
  {
    let pool = lent ?? WorkerPool(makeScratch: RowScratch.init)
    var last: Window?
    defer {
      if lent == nil { pool.close() }
      if let last { try? settle(last) }
    }
    for done in 0..<count {
      try job.check()
      let worker = try pool.acquire()
      let claim = try claim(for: pair, oneLane: false, expectedRows: count - done)
      pool.start(worker) {
        try self.write(claim, from: $0)
        job.advance(Layout.rowSize)
      }
      let previous = last
      last = claim.window
      if let previous, previous !== claim.window { try settle(previous) }
    }
    try pool.drain()
    if let last { try settle(last) }
  }

  /// Cuts the rows off, if nothing follows them.
  func cut(_ rows: Range<Int>) throws {
    try monitor.withLock {
      guard window == nil, try file.disk.size() == Layout.offset(ofRow: rows.upperBound) else {
        return
      }
      try file.disk.resize(to: Layout.offset(ofRow: rows.lowerBound))
    }
  }

  /// Finishes what a crash or a cut left at the end of the file. It needs no key.
  func repairTail() throws {
    let size = try file.disk.size()
    guard (size - Layout.rowsOffset) % Layout.rowSize != 0 else { return }
    try file.checkWritable()
    var end = (size - Layout.rowsOffset) / Layout.rowSize
    let scratch = try RowScratch()
    func isBlank(_ row: Int) throws -> Bool {
      try file.read(into: scratch.buffer.bytes, at: Layout.offset(ofRow: row))
      return scratch.buffer.bytes.readOnly.uniformByte == 0
    }
    let start = max(0, end - Layout.windowRows)
    if try !isBlank(end) {
      end += 1
      try file.disk.resize(to: Layout.offset(ofRow: end) + Layout.sectorSize)
      try file.sync()
    }
    // A row of zeros holds nothing of anyone's, so it is given back instead of filled.
    while end > start, try isBlank(end - 1) { end -= 1 }
    try file.refillZeros(in: Layout.offset(ofRow: start)..<Layout.offset(ofRow: end))
    try file.disk.resize(to: Layout.offset(ofRow: end))
    try file.sync()
  }

  private func fill(_ claim: Claim, from scratch: RowScratch, keeping sealed: Range<Int>) throws {
    let image = scratch.buffer[0..<claim.lanes.count * Layout.laneSize]
    scratch.cipher.scramble(image.part(0..<sealed.lowerBound))
    scratch.cipher.scramble(image.part(sealed.upperBound..<image.count))
    for (index, lane) in claim.lanes.enumerated() {
      image.part(Range(start: index * Layout.laneSize, count: Layout.sectorSize))
        .copyBytes(from: claim.pair.stamp(row: claim.row, lane: lane))
    }
    try file.write(
      image.readOnly, at: Layout.offset(ofRow: claim.row, lane: claim.lanes.lowerBound))
  }

  private func windowWithRoom(for pair: Pair, expectedRows: Int) throws -> Window {
    while let window {
      let hasSpare = window.spareLanes.contains { $0.pair === pair }
      if window.failure == nil, hasSpare || window.nextRow < window.rows.upperBound {
        return window
      }
      try finish(window)
    }
    try file.checkWritable()
    try repairTail()
    let start = (try file.disk.size() - Layout.rowsOffset) / Layout.rowSize
    guard start < Layout.rowLimit else { throw StorageError.tooLarge }
    var count = max(1, min(expectedRows, Layout.windowRows, Layout.rowLimit - start))
    while true {
      do {
        try file.disk.resize(to: Layout.offset(ofRow: start + count) + Layout.sectorSize)
        break
      } catch {
        try? file.disk.resize(to: Layout.offset(ofRow: start))
        guard count > 1, (error as? SystemError)?.isOutOfSpace == true else { throw error }
        count /= 2
      }
    }
    try file.sync()
    let opened = Window(rows: Range(start: start, count: count))
    window = opened
    return opened
  }

  private func finish(_ window: Window) throws {
    monitor.wait { window.writesUnderWay == 0 }
    if window === self.window {
      self.window = nil
      do { try publish(window) } catch { window.failure = error }
      window.spareLanes = []
    }
    if let failure = window.failure { throw failure }
  }

  private func publish(_ window: Window) throws {
    do {
      if let failure = window.failure { throw failure }
      for spare in window.spareLanes { try fill(spare, from: RowScratch(), keeping: 0..<0) }
      try file.sync()
    } catch {
      try? file.disk.resize(to: Layout.offset(ofRow: window.rows.lowerBound))
      throw error
    }
    try file.disk.resize(to: Layout.offset(ofRow: window.nextRow))
    let claimed = zip(window.rows, window.owners)
    for rows in Dictionary(grouping: claimed, by: { ObjectIdentifier($1) }).values {
      try rows[0].1.add(rows.map(\.0))
    }
  }
}
