import MediaWorker
import Platform
import Synchronization
import VaultManager
import VaultStorage

package typealias ArchiveEntry = MediaWorker.ArchiveEntry
package typealias MailMessage = MediaWorker.MailMessage
package typealias MailSummary = MediaWorker.MailSummary
package typealias MediaError = MediaWorker.MediaError
package typealias MediaFacts = MediaWorker.MediaFacts
package typealias MediaLimits = MediaWorker.MediaLimits
package typealias Outline = MediaWorker.Outline
package typealias PictureChanges = MediaWorker.PictureChanges
package typealias ScanFilter = MediaWorker.ScanFilter
package typealias PictureFormat = MediaWorker.PictureFormat
package typealias Table = MediaWorker.Table

/// Looks inside a vault's items, and makes new items from them. Every parser runs in a confined
/// worker. It costs nothing to make one, and any number of threads may use it at once.
package struct Media: Sendable {
  package let vault: Vault
  let program: FilePath
  let patience: Duration

  /// `program` is the mvault that serves as a worker. A worker has `patience` for a request, and a
  /// second more for each MiB.
  package init(
    _ vault: Vault, program: FilePath = "/proc/self/exe", patience: Duration = .seconds(60)
  ) {
    (self.vault, self.program, self.patience) = (vault, program, patience)
  }

  var crew: Crew { vault.companion(Crew.self) }

  /// The file as it is now, which may be newer than `item`.
  func snapshot(of item: Item) throws -> Snapshot {
    guard item.kind == .file else { throw ItemError.notAFile(item.path) }
    return try vault.catalog.read {
      guard let now = try vault.catalog.item(id: item.id) else {
        throw ItemError.notFound(item.path)
      }
      return try vault.catalog.snapshot(of: now)
    }
  }

  /// Runs a request to its end, and streams its output.
  @discardableResult
  func ask<Request: WorkerRequest>(
    _ request: Request, _ terms: Conversation.Terms, job: Job,
    output: ([UInt8]) throws -> Void = { _ in }, record: (Int) throws -> Void = { _ in }
  ) throws -> Request.Reply {
    let conversation = try Conversation(request, terms: terms, media: self, job: job)
    var size = 0
    while true {
      switch try conversation.next() {
      case .output(let bytes):
        size += bytes.count
        guard size <= MediaLimits.workerMemory else { throw MediaError.crashed }
        try output(bytes)
      case .record(let bytes): try record((try? Channel.decode(bytes)) ?? -1)
      case .reply(let bytes):
        do { return try Channel.decode(bytes) } catch { throw MediaError.crashed }
      }
    }
  }

  /// As `ask`, with all of the output at once.
  func collect<Request: WorkerRequest>(_ request: Request, _ terms: Conversation.Terms, job: Job)
    throws -> (reply: Request.Reply, bytes: [UInt8])
  {
    var bytes: [UInt8] = []
    return (try ask(request, terms, job: job) { bytes += $0 }, bytes)
  }

  /// For poppler, which needs a document that has a password as a file.
  func terms(forPDF file: Snapshot, password: String?, job: Job) throws -> Conversation.Terms {
    .init(content: file, files: password == nil ? [] : [try memoryFile(of: file, job: job)])
  }

  /// Does `work` for each of `inputs` on all cores, and gives the results in their order.
  func inParallel<Input: Sendable, Value: Sendable>(
    _ inputs: [Input], width: Int = Thread.coreCount, _ work: @escaping (Input) throws -> Value
  ) throws -> [Value] {
    let results = Mutex<[Int: Value]>([:])
    let pool = WorkerPool(width: min(max(1, width), 8), makeScratch: Team.init)
    defer { pool.close() }
    for (index, input) in inputs.enumerated() {
      try pool.submit { _ in
        let value = try work(input)
        results.withLock { $0[index] = value }
      }
    }
    try pool.drain()
    return results.withLock { $0.sorted { $0.key < $1.key }.map(\.value) }
  }

  /// Keeps what was learned where it can: a full or read-only disk still gets its answer.
  func remember(_ lesson: Lesson, job: Job) {
    if !vault.isReadOnly { try? vault.keep([lesson], job: job) }
  }

  /// A derivative, which is made and kept if this is its first use.
  func cached(_ name: String, of item: Item, job: Job, make: (Snapshot) throws -> [UInt8]) throws
    -> [UInt8]
  {
    if let known = try vault.derivative(name, of: item, job: job) { return known }
    var lesson = Lesson(try snapshot(of: item))
    let made = try make(lesson.file)
    lesson.derivatives = [Derivative(name, made)]
    remember(lesson, job: job)
    return made
  }

  /// A memory file with the content. With `ends`, only so much of its start and its end is there.
  func memoryFile(of file: Snapshot, ends: Int? = nil, job: Job) throws -> File {
    let size = file.item.size
    guard ends != nil || size <= MediaLimits.fileSize else {
      throw MediaError.pastLimit("\(MediaLimits.fileSize.asByteCount) for this reader")
    }
    let (copy, head) = (try File.inMemory(), min(size, ends ?? size))
    let (reader, buffer) = (try ContentReader(lane: vault.lane), try PageBuffer(count: 1 << 20))
    try copy.resize(to: size)
    for range in [0..<head, max(head, size - head)..<size] {
      var position = range.lowerBound
      try read(file, range, with: reader, through: buffer, job: job) {
        try copy.write($0, at: position)
        position += $0.count
      }
    }
    return copy
  }

  func read(
    _ file: Snapshot, _ range: Range<Int>, with reader: ContentReader, through buffer: PageBuffer,
    job: Job, receive: (UnsafeRawBufferPointer) throws -> Void
  ) throws {
    var (low, high) = (0, file.slices.count)
    while low < high {
      let middle = (low + high) / 2
      if file.slices[middle].extent.upperBound <= range.lowerBound {
        low = middle + 1
      } else {
        high = middle
      }
    }
    let slices = Array(file.slices[low...].prefix { $0.position < range.upperBound })
    let stream = ContentStream(slices: slices, range: range, reader: reader)
    do {
      while case let count = try stream.read(into: buffer.bytes), count > 0 {
        try job.check()
        try receive(buffer[0..<count].readOnly)
      }
    } catch StorageError.contentDamaged {
      let isCurrent = try vault.catalog.read { try vault.catalog.isCurrent(file) }
      throw isCurrent ? StorageError.contentDamaged : ItemError.changedWhileRead
    }
  }
}

/// A failure that concerns one of the items of an operation.
package struct ItemFailure: ExplainedError {
  package let path: VaultPath
  package let cause: MediaError

  package var explanation: Explanation {
    let words = cause.explanation
    return Explanation(words.kind, "\(path): \(words.problem)", hint: words.hint)
  }

  /// Puts the item's path on a reader's failure.
  package static func naming<Value>(_ item: Item, _ work: () throws -> Value) throws -> Value {
    do { return try work() } catch let error as MediaError {
      throw ItemFailure(path: item.path, cause: error)
    }
  }
}
