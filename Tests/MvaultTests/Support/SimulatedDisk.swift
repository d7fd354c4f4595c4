import Glibc
import Platform

/// A file's bytes, in pages that copies share.
struct DiskImage: Sendable {
  private static let pageSize = 1 << 16
  private static let blank = [UInt8](repeating: 0, count: pageSize)

  private var pages: [[UInt8]] = []
  private(set) var size = 0

  mutating func resize(to newSize: Int) {
    if newSize < size {
      let tail = newSize..<min(size, newSize.roundedUp(toMultipleOf: Self.pageSize))
      write([UInt8](repeating: 0, count: tail.count), at: newSize)
    }
    let count = newSize.dividedRoundingUp(by: Self.pageSize)
    pages =
      Array(pages.prefix(count)) + repeatElement(Self.blank, count: max(0, count - pages.count))
    size = newSize
  }

  /// What lies past the end is dropped.
  mutating func write(_ bytes: [UInt8], at offset: Int) {
    bytes.withUnsafeBytes { bytes in
      for (page, part, start) in parts(of: Range(start: offset, count: bytes.count)) {
        pages[page].withUnsafeMutableBytes {
          $0.part(part).copyMemory(from: bytes.part(Range(start: start, count: part.count)))
        }
      }
    }
  }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) -> Int {
    for (page, part, start) in parts(of: Range(start: offset, count: buffer.count)) {
      pages[page].withUnsafeBytes {
        buffer.part(Range(start: start, count: part.count)).copyMemory(from: $0.part(part))
      }
    }
    return max(0, min(buffer.count, size - offset))
  }

  func bytes(_ range: Range<Int>) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: range.count)
    _ = bytes.withUnsafeMutableBytes { read(into: $0, at: range.lowerBound) }
    return bytes
  }

  /// Whether any 512-byte sector starts with 16 zeros, which random bytes never do.
  var hasZeros: Bool {
    pages.indices.contains { number in
      pages[number].withUnsafeBytes { page in
        let words = page.baseAddress!.assumingMemoryBound(to: UInt64.self)
        var (index, end) = (0, min(Self.pageSize, size - number * Self.pageSize) / 8)
        // The header's own fields are in the first 128 bytes of their sectors.
        while index < end, words[index + 16] | words[index + 17] != 0 { index += 64 }
        return index < end
      }
    }
  }

  private func parts(of range: Range<Int>) -> [(page: Int, part: Range<Int>, start: Int)] {
    let kept = range.clamped(to: 0..<size)
    guard !kept.isEmpty else { return [] }
    return (kept.lowerBound / Self.pageSize...(kept.upperBound - 1) / Self.pageSize).map { page in
      let span = kept.clamped(to: Range(start: page * Self.pageSize, count: Self.pageSize))
      return (
        page, Range(start: span.lowerBound % Self.pageSize, count: span.count),
        span.lowerBound - range.lowerBound
      )
    }
  }
}

/// As `Mutex`, whose contended path the thread sanitizer cannot see. Unchecked: `monitor` guards `value`.
final class Guarded<Value>: @unchecked Sendable {
  private let monitor = Monitor()
  private var value: Value

  init(_ value: Value) { self.value = value }

  func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
    try monitor.withLock { try body(&value) }
  }
}

/// A disk in memory that records what is done to it, and fails when told to.
final class SimulatedDisk: Disk {
  enum Event {
    case write(offset: Int, bytes: [UInt8])
    case resize(Int)
    case sync
  }

  enum Fault: CaseIterable {
    /// From this call on the file cannot grow.
    case noSpace
    case ioError
    case shortWrites
    /// A failed sync, which also loses what was not yet synced.
    case lostSync
  }

  struct State {
    var image: DiskImage
    var synced: DiskImage
    var events: [Event] = []
    var reads: [Range<Int>] = []
    var calls = 0
    var hasFailed = false
  }

  let isWritable = true
  let state: Guarded<State>
  private let fault: (kind: Fault, call: Int)?

  init(_ image: DiskImage = DiskImage(), fault: (kind: Fault, call: Int)? = nil) {
    state = Guarded(State(image: image, synced: image))
    self.fault = fault
  }

  var image: DiskImage { state.withLock { $0.image } }
  var events: [Event] { state.withLock { $0.events } }

  func size() -> Int { image.size }
  func availableBytes() -> Int? { nil }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    let image = try state.withLock { state in
      if isDue(.ioError, &state) { throw failure(EIO) }
      state.reads.append(Range(start: offset, count: buffer.count))
      return state.image
    }
    return image.read(into: buffer, at: offset)
  }

  func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws -> Int {
    let all = Array(bytes)
    return try state.withLock { state in
      if isDue(.ioError, &state) { throw failure(EIO) }
      if isDue(.noSpace, &state) { throw failure(ENOSPC) }
      let bytes = isDue(.shortWrites, &state) ? Array(all.prefix(max(1, all.count / 3))) : all
      if offset + bytes.count > state.image.size {
        state.image.resize(to: offset + bytes.count)
        state.events.append(.resize(state.image.size))
      }
      state.image.write(bytes, at: offset)
      state.events.append(.write(offset: offset, bytes: bytes))
      return bytes.count
    }
  }

  func resize(to size: Int) throws {
    try state.withLock { state in
      if isDue(.ioError, &state) { throw failure(EIO) }
      if size > state.image.size,
        isDue(.noSpace, &state) || (state.hasFailed && fault?.kind == .noSpace)
      {
        throw failure(ENOSPC)
      }
      state.image.resize(to: size)
      state.events.append(.resize(size))
    }
  }

  func sync() throws {
    try state.withLock { state in
      if isDue(.lostSync, &state) {
        state.image = state.synced
        throw failure(EIO)
      }
      state.synced = state.image
      state.events.append(.sync)
    }
  }

  private func isDue(_ kind: Fault, _ state: inout State) -> Bool {
    guard let fault, fault.kind == kind else { return false }
    state.calls += 1
    state.hasFailed = state.hasFailed || state.calls - 1 == fault.call
    return state.calls - 1 == fault.call
  }

  private func failure(_ code: Int32) -> SystemError {
    SystemError(code: code, operation: "use", subject: "the test disk")
  }
}

extension DiskImage {
  mutating func apply(_ event: SimulatedDisk.Event) {
    switch event {
    case .write(let offset, let bytes): write(bytes, at: offset)
    case .resize(let size): resize(to: size)
    case .sync: break
    }
  }

  /// What a power cut could leave: unsynced events dropped, out of order, and torn at sector edges.
  func cutOff(during unsynced: some Collection<SimulatedDisk.Event>, random: inout SeededRandom)
    -> DiskImage
  {
    var image = self
    let survival = [0.1, 0.5, 0.9].randomElement(using: &random)!
    let kept = unsynced.filter { _ in Double.random(in: 0..<1, using: &random) < survival }
    // A file's length goes through the journal, in order.
    for case .resize(let size) in kept { image.resize(to: size) }
    for case .write(let offset, let bytes) in kept.shuffled(using: &random) {
      let edges = (0..<2).map { _ in
        min(bytes.count, 512 * random.number(0..<bytes.count / 512 + 2))
      }.sorted()
      let part = Bool.random(using: &random) ? bytes.indices : edges[0]..<edges[1]
      image.write(Array(bytes[part]), at: offset + part.lowerBound)
    }
    return image
  }
}
