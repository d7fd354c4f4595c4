import Platform
import VaultStorage

/// Reads and decrypts slices before they are asked for. A slice never changes, so nothing here
/// can go out of date. One thread at a time uses it.
///
/// Unchecked: `monitor` guards what the workers set, which is `Load.bytes` and `Load.isDone`.
final class ReadAhead: @unchecked Sendable {
  private final class Load {
    let slice: Slice
    let reader: ContentReader
    /// Nil if it failed. Reading the part that is wanted then gives the error, or succeeds.
    var bytes: UnsafeRawBufferPointer?
    var isDone = false
    var isUsedUp = false
    var lastUse = ContinuousClock.now

    init(slice: Slice, reader: ContentReader) { (self.slice, self.reader) = (slice, reader) }
  }

  private final class NoScratch {}

  /// How far ahead of a reader to be.
  static let distance = 12 << 20
  private static let capacity = 12
  private static let smallestSlice = 256 << 10

  private let lane: Lane
  private let monitor = Monitor()
  private let pool = WorkerPool(width: capacity, makeScratch: NoScratch.init)
  private var loads: [Load] = []

  init(lane: Lane) { self.lane = lane }

  /// Starts on as many of the slices as there is room for. It pushes out nothing that is still
  /// wanted, or several streams would undo each other's work.
  func fetch(_ slices: [Slice]) {
    for slice in slices where slice.part.count >= Self.smallestSlice && load(of: slice) == nil {
      let spare = loads.firstIndex(where: \.isUsedUp).map { loads.remove(at: $0).reader }
      guard loads.count < Self.capacity, let reader = try? spare ?? ContentReader(lane: lane),
        let worker = try? pool.acquire()
      else { return }
      let load = Load(slice: slice, reader: reader)
      loads.append(load)
      pool.start(worker) { [monitor] _ in
        let bytes = try? reader.read(slice)
        monitor.withLock {
          (load.bytes, load.isDone) = (bytes, true)
          monitor.broadcast()
        }
      }
    }
  }

  /// What a slice that was fetched holds of `range`. The bytes last until the next `fetch`.
  func bytes(of slice: Slice, in range: Range<Int>) -> UnsafeRawBufferPointer? {
    guard let load = load(of: slice) else { return nil }
    monitor.withLock { monitor.wait { load.isDone } }
    let part = range.clamped(to: slice.extent)
    (load.lastUse, load.isUsedUp) = (.now, part.upperBound == slice.extent.upperBound)
    return load.bytes?.part(Range(start: part.lowerBound - slice.position, count: part.count))
  }

  func dropIdle() { loads.removeAll { .now - $0.lastUse > .seconds(2) } }

  func close() {
    pool.close()
    loads = []
  }

  private func load(of slice: Slice) -> Load? {
    loads.first { $0.slice.run.key == slice.run.key && $0.slice.part == slice.part }
  }
}
