import Platform
import VaultStorage

extension Vault {
  /// Takes authenticated plaintext and its position in the item. The bytes last for the call.
  package typealias Sink = (_ bytes: UnsafeRawBufferPointer, _ position: Int) throws -> Void

  /// The content of a file, or a range of it.
  public func read(_ path: VaultPath, range: Range<Int> = 0..<Int.max) throws -> [UInt8] {
    var content: [UInt8] = []
    try read(path, range: range) { content += $0 }
    return content
  }

  /// Streams a file, or a range of it, to `receive`, in order. No damaged byte gets there.
  ///
  /// Calls to `receive` may come from other threads, one at a time.
  public func read(
    _ path: VaultPath, range: Range<Int> = 0..<Int.max, job: Job = Job(),
    receive: (UnsafeRawBufferPointer) throws -> Void
  ) throws {
    let (item, slices) = try catalog.read {
      let item = try catalog.item(at: path)
      guard item.kind == .file else { throw ItemError.notAFile(path) }
      return (item, try catalog.slices(of: item.id, overlapping: range))
    }
    let range = range.clamped(to: 0..<item.size)
    job.expect(range.count)
    let parts = slices.compactMap { $0.clamped(to: range) }
    try withoutActuallyEscaping(receive) { receive in
      try Self.fillingHoles(
        in: range, job: job, content: { try read(parts, of: item.id, job: job, sink: $0) },
        receive: receive)
    }
  }

  /// Gives `receive` all of `range`: what `content` has stored, and zeros for the rest.
  static func fillingHoles(
    in range: Range<Int>, job: Job, content: (@escaping Sink) throws -> Void,
    receive: @escaping (UnsafeRawBufferPointer) throws -> Void
  ) throws {
    var next = range.lowerBound
    func fillHole(upTo end: Int) throws {
      guard next < end else { return }
      let zeros = try PageBuffer(count: min(end - next, 1 << 20))
      while next < end {
        try job.check()
        let count = min(end - next, zeros.bytes.count)
        try receive(zeros[0..<count].readOnly)
        next += count
      }
    }
    try content { bytes, position in
      try fillHole(upTo: position)
      try receive(bytes)
      next += bytes.count
    }
    try fillHole(upTo: range.upperBound)
  }

  /// Opens a file for reading from start to end on this thread.
  package func stream(of item: Item, reader: ContentReader) throws -> ContentStream {
    let slices = try catalog.read { try catalog.slices(of: item.id) }
    return ContentStream(slices: slices, range: 0..<item.size, reader: reader)
  }

  /// Reads slices on all cores, and gives them to `sink` in order.
  func read(_ slices: [Slice], of item: Int, job: Job, sink: Sink) throws {
    guard slices.count > 1 else {
      return try read(slices, of: item, with: ContentReader(lane: lane), job: job, sink: sink)
    }
    try withoutActuallyEscaping(sink) { sink in
      let pool = WorkerPool { [lane] in try ContentReader(lane: lane) }
      defer { pool.close() }
      let turnstile = Turnstile()
      for (ticket, slice) in slices.enumerated() {
        try pool.submit { reader in
          let plaintext = Result { try self.read(slice, of: item, with: reader, job: job) }
          try turnstile.pass(ticket) { try sink(plaintext.get(), slice.position) }
        }
      }
      try pool.drain()
    }
  }

  /// Reads slices one after another on this thread.
  func read(_ slices: [Slice], of item: Int, with reader: ContentReader, job: Job, sink: Sink)
    throws
  {
    for slice in slices { try sink(read(slice, of: item, with: reader, job: job), slice.position) }
  }

  private func read(_ slice: Slice, of item: Int, with reader: ContentReader, job: Job) throws
    -> UnsafeRawBufferPointer
  {
    try job.check()
    defer { job.advance(slice.part.count) }
    do {
      return try reader.read(slice)
    } catch StorageError.contentDamaged {
      let isLive = try catalog.read { try catalog.stillHolds(slice, of: item) }
      throw isLive ? StorageError.contentDamaged : ItemError.changedWhileRead
    }
  }
}
