import CryptoLayer
import Platform

/// Seals content and writes it to free sectors or new rows, on all cores.
///
/// One thread feeds it, without the vault's lock. The cycle is `add`..., `flush`, a transaction
/// that records the slices, `release`; and `close` at the end.
package final class ContentWriter {
  private let volume: Volume
  private let job: Job
  private let pool = WorkerPool(makeScratch: RowScratch.init)
  private var segment: Segment?
  private var window: Growth.Window?
  /// The search for free sectors since the last `release`: how far it is, and how many it left.
  private var cursor = (position: 0, skipped: 0)
  private var pendingItems = 0
  private var expectedBytes: Int
  private var writtenBytes = 0

  /// `expectedBytes` is only a hint for how many rows to append at a time.
  package init(volume: Volume, expectedBytes: Int, job: Job) {
    (self.volume, self.expectedBytes, self.job) = (volume, expectedBytes, job)
  }

  /// Stages content that the workers read for themselves.
  package func add(length: Int, from source: any ContentSource) throws -> StagedContent {
    try stage(limit: length, source: source) { _, run in run.length }
  }

  /// Stages a stream up to its end or `limit`. `read` fills a buffer, unless the stream ends.
  package func add(limit: Int = .max, reading read: (UnsafeMutableRawBufferPointer) throws -> Int)
    throws -> StagedContent
  {
    try stage(limit: limit, source: nil) { try $0.fill($1, reading: read) }
  }

  /// Stages content that is zeros outside `extents`, which are in order. `read` gives the bytes of
  /// one extent after another.
  package func add(
    length: Int, extents: [Range<Int>], reading read: (UnsafeMutableRawBufferPointer) throws -> Int
  ) throws -> StagedContent {
    let content = StagedContent()
    for extent in extents {
      content.length = extent.lowerBound
      _ = try stage(content, limit: extent.upperBound, source: nil) {
        try $0.fill($1, reading: read)
      }
    }
    content.length = length
    return content
  }

  /// Returns once all that was staged is written, and every new row is synced and listed.
  package func flush() throws {
    try submit()
    try pool.drain()
    if let window = window.take() { try volume.lane.area.growth.settle(window) }
  }

  /// Frees the sectors that this writer took and no transaction marked as used.
  package func release() {
    volume.monitor.withLock { volume.allocator.dropHolds(of: ObjectIdentifier(self)) }
    (cursor, pendingItems) = ((0, 0), 0)
  }

  /// Ends the writer. Rows that it appended stay with the pair, as free space.
  package func close() {
    pool.close()
    if let window = window.take() { try? volume.lane.area.growth.settle(window) }
    release()
  }

  private func stage(
    _ content: StagedContent = StagedContent(), limit: Int, source: (any ContentSource)?,
    fill: (Segment, Run) throws -> Int
  )
    throws -> StagedContent
  {
    pendingItems += 1
    while content.length < limit {
      try job.check()
      let wanted = limit - content.length
      guard let (start, length) = segment?.room(for: wanted) else {
        try submit()
        try openSegment(for: wanted)
        continue
      }
      let key = DataKey.random()
      let filled =
        try segment.map { try fill($0, Run(address: start, length: length, key: key)) } ?? 0
      if filled > 0 {
        let run = Run(address: start, length: filled, key: key)
        segment?.append(
          Segment.Entry(content: content, position: content.length, run: run, source: source))
        content.length += filled
      }
      if filled < length { break }
    }
    return content
  }

  private func openSegment(for wanted: Int) throws {
    try volume.lane.file.checkWritable()
    let needed = Layout.sectors(
      holding: 0..<Layout.sealedSize(ofRun: min(wanted, Layout.chunkSize)))
    let sectors = try holdFreeSectors(atLeast: needed.count)
    let origin = (volume.lane.home.side == .second ? Layout.laneSize : 0) + Layout.sectorSize
    segment = Segment(worker: try pool.acquire(), origin: origin, sectors: sectors)
  }

  /// The next free stretch past those set aside for metadata. Nil if the pair has to grow.
  private func holdFreeSectors(atLeast minimum: Int) throws -> Range<Int>? {
    while true {
      let (found, owed): (Range<Int>?, Int) = try volume.monitor.withLock {
        let setAside = volume.setAside(pendingItems: pendingItems)
        while let free = try volume.allocator.nextFree(from: cursor.position) {
          let usable = free.dropFirst(max(0, setAside - cursor.skipped))
          cursor.position = free.upperBound
          cursor.skipped += free.count - (usable.count >= minimum ? usable.count : 0)
          guard usable.count >= minimum else { continue }
          try volume.allocator.hold(usable, for: ObjectIdentifier(self))
          return (usable, 0)
        }
        cursor.position = max(cursor.position, volume.lane.listedSectors.last?.upperBound ?? 0)
        return (nil, setAside - cursor.skipped)
      }
      guard owed > 0 else { return found }
      let rows = owed.dividedRoundingUp(by: volume.lane.sectorsPerRow)
      try volume.lane.area.growth.append(rows, to: volume.lane.pair, using: pool, job: Job())
      // After a store was cut short, new rows can lie below the cursor.
      cursor = (0, 0)
    }
  }

  private func submit() throws {
    guard let segment = segment.take() else { return }
    guard !segment.entries.isEmpty else { return pool.giveBack(segment.worker) }
    let (lane, job) = (volume.lane, job)
    let firstSector: Int
    if let sectors = segment.sectors {
      firstSector = sectors.lowerBound
      pool.start(segment.worker) { scratch in
        try lane.write(
          scratch.buffer[segment.seal(job: job)].readOnly, atSector: sectors.lowerBound)
      }
    } else {
      let claim: Growth.Claim
      (claim, firstSector) = try claimSlot()
      pool.start(segment.worker) { scratch in
        try lane.area.growth.write(claim, from: scratch) { segment.seal(job: job) }
      }
      try track(claim.window)
    }
    writtenBytes += segment.usedBytes
    for entry in segment.entries {
      let address = firstSector * Layout.sectorSize + entry.run.address
      let run = Run(address: address, length: entry.run.length, key: entry.run.key)
      entry.content.slices.append(Slice(position: entry.position, run: run, part: 0..<run.length))
    }
  }

  /// Claims a slot in a new row and holds it, in one step, before anyone can list the row.
  private func claimSlot() throws -> (Growth.Claim, firstSector: Int) {
    let (lane, growth) = (volume.lane, volume.lane.area.growth)
    let expected = expectedBytes > writtenBytes ? expectedBytes - writtenBytes : writtenBytes
    let rows = 1 + (expected + expected / 64) / (lane.sectorsPerRow * Layout.sectorSize)
    while true {
      try growth.prepare(for: lane.pair, expectedRows: rows)
      let (claim, held) = try volume.monitor.withLock {
        let claim = try growth.claim(for: lane.pair, oneLane: lane.isSingle, expectedRows: rows)
        let slot = Lane.slot(
          holding: claim.row * lane.sectorsPerRow + claim.lanes.lowerBound * Layout.slotSectors)
        let held = Result { () throws -> Int? in
          guard try volume.allocator.isFree(slot) else { return nil }
          try volume.allocator.hold(slot, for: ObjectIdentifier(self))
          return slot.lowerBound
        }
        return (claim, held)
      }
      if case .success(let firstSector?) = held { return (claim, firstSector) }
      // The row was cut off once, and items that were lost with it still count as its users.
      try growth.write(claim)
      try track(claim.window)
      _ = try held.get()
    }
  }

  /// Only the latest window can still be open, but an earlier one may have failed.
  private func track(_ latest: Growth.Window) throws {
    let previous = window
    window = latest
    if let previous, previous !== latest { try volume.lane.area.growth.settle(previous) }
  }
}
