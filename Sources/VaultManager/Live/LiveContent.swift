import Platform
import VaultStorage

/// Carries the content of a `LiveTree` between memory and the lane, under the volume's monitor.
///
/// A write is first *dirty*, in memory. Then it is *staged*: the writer's threads seal it, with the
/// rest of each old chunk that it touches. Then it is *recorded* in the catalog, in those chunks' place.
final class LiveContent {
  private static let dirtyLimit = 128 << 20
  /// A file that grows by this much is staged at once, while the program goes on writing.
  private static let streamStep = 4 << 20
  private static let longestRead = 4 << 20

  let readAhead: ReadAhead
  private let catalog: Catalog
  private let reader: ContentReader
  private let buffer: PageBuffer
  private let spareReaders: ReaderPool
  private let sparePages = WrittenBytes.Pool()
  private var writer: ContentWriter?
  private var stagedFiles: [LiveItem] = []
  private var dirtyWeight = 0
  /// Since when chunks have been waiting to be overwritten.
  private(set) var oldestScrap: ContinuousClock.Instant?

  init(catalog: Catalog) throws {
    let lane = catalog.volume.lane
    self.catalog = catalog
    (reader, buffer) = (try ContentReader(lane: lane), try PageBuffer(count: Self.longestRead))
    (readAhead, spareReaders) = (ReadAhead(lane: lane), ReaderPool(lane: lane))
  }

  var isFull: Bool { dirtyWeight >= Self.dirtyLimit }

  /// The file must have nothing staged in `range`.
  func read(_ file: LiveItem, range: Range<Int>) throws -> UnsafeRawBufferPointer {
    let range = range.prefix(Self.longestRead)
    guard !range.isEmpty else { return buffer[0..<0].readOnly }
    let slices =
      range.lowerBound < file.sealedEnd ? try catalog.slices(of: file.id, overlapping: range) : []
    try readAheadIfStreaming(file, range: range, from: slices.last)
    if slices.count == 1, range.clamped(to: slices[0].extent) == range, !file.dirty.overlaps(range),
      let bytes = readAhead.bytes(of: slices[0], in: range)
    {
      return bytes
    }
    try file.dirty.read(into: buffer[0..<range.count], at: range.lowerBound) { range, buffer in
      let ahead = slices.map {
        $0.extent.overlaps(range) ? readAhead.bytes(of: $0, in: range) : nil
      }
      let rest = zip(slices, ahead).filter { $1 == nil }.map(\.0)
      _ = try ContentStream(slices: rest, range: range, reader: reader).read(into: buffer)
      for case (let slice, let bytes?) in zip(slices, ahead) {
        let start = max(0, slice.position - range.lowerBound)
        buffer.part(Range(start: start, count: bytes.count)).copyMemory(from: bytes)
      }
    }
    return buffer[0..<range.count].readOnly
  }

  func write(_ bytes: UnsafeRawBufferPointer, to file: LiveItem, at position: Int) throws {
    dirtyWeight -= file.dirty.weight
    file.dirty.write(WrittenBytes(copying: bytes, pool: sparePages), at: position)
    dirtyWeight += file.dirty.weight
    if file.dirty.weight >= Self.streamStep, file.dirty.start == file.sealedEnd,
      position + bytes.count == file.size
    {
      try stage([file])
    }
  }

  /// Nothing staged may lie past `size`, which must not be inside a chunk.
  func truncate(_ file: LiveItem, to size: Int) throws {
    file.dirty.truncate(to: size)
    guard size < file.sealedEnd else { return }
    try cut([size..<Limits.itemSize], from: file)
    file.sealedEnd = size
  }

  func discard(_ file: LiveItem) {
    dirtyWeight -= file.dirty.weight
    (file.dirty, file.staged) = (DirtyRanges(), [])
  }

  /// Small files are laid out in the order in which their folders list them, as most are read.
  func stage(_ files: [LiveItem]) throws {
    var ranks: [Int: Int] = [:]
    let dirty = files.filter { $0.dirty.weight > 0 }.map { file in
      let rank = ranks[file.parent] ?? ranks.count
      ranks[file.parent] = rank
      return (file: file, rank: rank, name: file.name)
    }
    let ordered = dirty.sorted {
      $0.rank == $1.rank ? $0.name.lexicographicallyPrecedes($1.name) : $0.rank < $1.rank
    }
    for (file, _, _) in ordered { try stage(file) }
  }

  func record() throws {
    guard let writer else { return }
    try writer.flush()
    for file in stagedFiles {
      if let failure = file.staged.lazy.compactMap(\.content.failure).first {
        file.failure = failure
      }
      let sound = file.staged.filter { $0.content.failure == nil }
      try cut(sound.map(\.range), from: file)
      for (range, content) in sound {
        try catalog.insert(content.slices, of: file.id, at: range.lowerBound)
      }
      file.staged = []
    }
    stagedFiles = []
    writer.release()
    sparePages.empty()
  }

  /// Drops all that is not committed.
  func abandon(_ files: [LiveItem]) {
    writer.take()?.close()
    files.forEach(discard)
    stagedFiles = []
  }

  /// The sectors to overwrite. No transaction may be open.
  func takeScraps() throws -> [Range<Int>] {
    oldestScrap.take() == nil ? [] : try catalog.scraps()
  }

  func close() {
    writer.take()?.close()
    readAhead.close()
  }

  private func stage(_ file: LiveItem) throws {
    let (dirty, start) = (file.dirty, file.dirty.start ?? .max)
    if start < file.sealedEnd, !file.staged.isEmpty { try record() }
    let writer = writer ?? ContentWriter(volume: catalog.volume, expectedBytes: 0, job: Job())
    self.writer = writer
    let isAllNew = file.sealedEnd == 0 || !file.staged.isEmpty
    if file.staged.isEmpty { stagedFiles.append(file) }
    for range in isAllNew ? dirty.ranges : try catalog.widenedToChunks(dirty.ranges, of: file.id) {
      let patch = Patch(
        start: range.lowerBound, dirty: dirty,
        stored: isAllNew ? [] : try catalog.slices(of: file.id, overlapping: range),
        readers: spareReaders)
      file.staged.append((range, try writer.add(length: range.count, from: patch)))
      file.sealedEnd = max(file.sealedEnd, range.upperBound)
    }
    dirtyWeight -= dirty.weight
    file.dirty = DirtyRanges()
  }

  private func cut(_ ranges: [Range<Int>], from file: LiveItem) throws {
    if try catalog.cut(ranges, from: file.id) { oldestScrap = oldestScrap ?? .now }
  }

  private func readAheadIfStreaming(_ file: LiveItem, range: Range<Int>, from slice: Slice?) throws
  {
    let isNext = range.lowerBound == file.streak.range.upperBound
    file.streak.range = isNext ? file.streak.range.lowerBound..<range.upperBound : range
    guard isNext, file.streak.range.count >= 512 << 10, let slice, slice.start != file.streak.slice
    else { return }
    file.streak.slice = slice.start
    let next = Range(start: range.lowerBound, count: ReadAhead.distance)
    readAhead.fetch(try catalog.slices(of: file.id, overlapping: next, limit: 16))
  }
}

/// A range of a file as it is now: what was written, over what was stored.
private struct Patch: ContentSource {
  let start: Int
  let dirty: DirtyRanges
  let stored: [Slice]
  let readers: ReaderPool

  func withReader(_ body: (Read) throws -> Void) throws {
    try body { buffer, offset in
      try dirty.read(into: buffer, at: start + offset) { range, buffer in
        let rest = stored.dropFirst(
          stored.partitionPoint { $0.extent.upperBound > range.lowerBound })
        let slices = Array(rest.prefix { $0.position < range.upperBound })
        try readers.lend {
          _ = try ContentStream(slices: slices, range: range, reader: $0).read(into: buffer)
        }
      }
    }
  }
}

/// Readers for the writer's threads. Unchecked: `monitor` guards `idle`.
private final class ReaderPool: @unchecked Sendable {
  private let lane: Lane
  private let monitor = Monitor()
  private var idle: [ContentReader] = []

  init(lane: Lane) { self.lane = lane }

  func lend(to body: (ContentReader) throws -> Void) throws {
    let reader = try monitor.withLock { idle.popLast() } ?? ContentReader(lane: lane)
    defer { monitor.withLock { idle.append(reader) } }
    try body(reader)
  }
}
