import MediaWorker
import Platform
import VaultManager
import VaultStorage

/// One request to a worker, from start to end. Nothing that the worker says is trusted.
final class Conversation {
  enum Event {
    case output([UInt8])
    case record([UInt8])
    case reply([UInt8])
  }

  /// How a request is run.
  struct Terms {
    /// What the worker may read, as it asks.
    var content: Snapshot?
    var files: [File] = []
    /// Time beside the allowance for each byte.
    var extraTime = Duration.zero
    var team = Team.readers
    /// Whether reading the content is the job's progress.
    var showsProgress = false
  }

  private let media: Media
  private let terms: Terms
  private let job: Job
  private let worker: WorkerProcess
  private var timeLeft: Duration
  private var isOver = false
  private var source: (reader: ContentReader, buffer: PageBuffer)?

  init(_ request: some WorkerRequest, terms: Terms, media: Media, job: Job) throws {
    try job.check()
    let size = terms.content?.item.size ?? 0
    let bytes = try terms.files.reduce(size) { $0 + (try $1.status().size) }
    let isNew: Bool
    (worker, isNew) = try media.crew.hire(program: media.program, team: terms.team, job: job)
    (self.media, self.terms, self.job) = (media, terms, job)
    timeLeft = media.patience + terms.extraTime + .seconds(bytes >> 20)
    if isNew { _ = try next() }
    isOver = false
    try waiting {
      for file in terms.files { try worker.channel.send(file: file) }
      let token = terms.content?.token ?? 0
      try worker.channel.send(.request, Envelope(for: request, size: size, token: token))
      try worker.channel.send(.request, request)
    }
  }

  deinit { media.crew.dismiss(worker, keeping: isOver) }

  /// What the worker says next. Meanwhile it gets the content that it asks for.
  func next() throws -> Event {
    try waiting { try receive() }
  }

  /// For a worker that becomes a program: waits for its end, and says whether it succeeded.
  func waitForProgram() throws -> Bool {
    try waiting {
      do { _ = try receive() } catch is Channel.Broken { return worker.process.wait() }
      return false
    }
  }

  private func receive() throws -> Event {
    while true {
      let (kind, bytes) = try worker.channel.receive()
      isOver = kind == .reply
      switch kind {
      case .read: try serve(bytes)
      case .output: return .output(bytes)
      case .record: return .record(bytes)
      case .reply: return .reply(bytes)
      case .failure:
        let error: MediaError = try Channel.decode(bytes)
        if case .system = error {} else { isOver = true }
        throw error
      default: throw Channel.Broken()
      }
    }
  }

  /// Only the time in here counts against the worker, so a slow reader of its output does not.
  private func waiting<Value>(_ body: () throws -> Value) throws -> Value {
    try job.check()
    let start = ContinuousClock.now
    Supervisor.shared.watch(worker.process, until: start + timeLeft, job: job)
    let result = Result(catching: body)
    timeLeft -= .now - start
    guard Supervisor.shared.release(worker.process) else {
      isOver = false
      try job.check()
      throw MediaError.timedOut
    }
    do {
      return try result.get()
    } catch is Channel.Broken {
      try media.vault.catalog.read {}
      throw MediaError.crashed
    }
  }

  private func serve(_ request: [UInt8]) throws {
    guard let file = terms.content, request.count == 16 else { throw Channel.Broken() }
    let (offset, count) = request.withUnsafeBytes { $0.loadUnaligned(as: (Int, Int).self) }
    guard (0...file.item.size).contains(offset), (0...file.item.size - offset).contains(count)
    else { throw Channel.Broken() }
    let (reader, buffer) =
      try source ?? (ContentReader(lane: media.vault.lane), PageBuffer(count: Channel.step))
    source = (reader, buffer)
    try media.read(
      file, Range(start: offset, count: count), with: reader, through: buffer, job: job
    ) {
      try worker.channel.send(.content, bytes: $0)
      if terms.showsProgress { job.advance($0.count) }
    }
  }
}

extension Snapshot {
  /// Differs whenever the content does. It is made of places and times, and of no key.
  fileprivate var token: Int {
    var hasher = Hasher()
    for part in [item.id, item.size] + slices.map(\.start) { hasher.combine(part) }
    hasher.combine(item.attributes.modified)
    return hasher.finalize()
  }
}
