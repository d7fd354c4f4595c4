import MediaWorker
import Platform
import Synchronization
import VaultManager

/// One thing to learn from every file that it suits. Each is a bit of `details.studied`.
package enum Stage: Int, CaseIterable, Sendable {
  case facts = 1
  case thumbnails = 2
  case text = 4
  case subjects = 8
  case ocr = 16

  fileprivate var categories: [VaultManager.Category] {
    switch self {
    case .facts: [.photo, .video]
    case .thumbnails: [.photo, .video, .audio, .document]
    case .text: [.document]
    case .ocr: [.document, .photo]
    case .subjects: [.photo]
    }
  }

  /// The condition on `details` for files that still need it, in a form that the index serves.
  fileprivate func condition(only category: VaultManager.Category?) -> String {
    let categories = category.map { [$0] } ?? categories
    let states = (0..<1 << Self.allCases.count).filter { $0 & rawValue == 0 }
    return "category IN (\(categories.map { "'\($0)'" }.joined(separator: ",")))"
      + " AND studied IN (\(states.map(String.init).joined(separator: ",")))"
  }
}

/// What a run of `study` did.
package struct StudyReport: Sendable {
  package var studied = 0
  package var failed: [Skipped] = []
}

extension Catalog {
  func mark(_ id: Int, _ stages: [Stage]) throws {
    try database.run(
      "UPDATE details SET studied = studied | ? WHERE item = ?",
      .integer(stages.reduce(0) { $0 | $1.rawValue }), .integer(id))
  }
}

extension Media {
  /// Reads the files that a search depends on, as far as a moment allows. Returns the categories
  /// in which some are left, for `study` or the background.
  package func prepare(for query: Query, job: Job = Job()) throws -> Set<VaultManager.Category> {
    // With more waiting than `most`, a moment would make no difference.
    var needs: [(stage: Stage, category: VaultManager.Category, most: Int)] = []
    if query.order == .taken { needs += [(.facts, .photo, 5000), (.facts, .video, 500)] }
    if !query.text.isEmpty {
      needs += [(.text, .document, 5000), (.ocr, .document, 500), (.ocr, .photo, 12)]
    }
    guard !needs.isEmpty else { return [] }
    let (deadline, mayWork) = (ContinuousClock.now + .seconds(10), !vault.isReadOnly)
    guard try vault.examineFewFiles(job: job) else { return Set(needs.map(\.category)) }
    return Set(
      try needs.filter { stage, category, most in
        let count = try waiting(for: stage, only: category, limit: most + 1).count
        guard mayWork, (1...most).contains(count) else { return count > 0 }
        try study(stage, only: category, until: deadline, job: job)
        return try !waiting(for: stage, only: category, limit: 1).isEmpty
      }.map(\.category))
  }

  /// Learns one thing from every file that still needs it, on `width` cores, and commits as it
  /// goes. A file that cannot be read is not tried again; one that lacks a package is.
  @discardableResult
  package func study(
    _ stage: Stage, only category: VaultManager.Category? = nil, width: Int = Thread.coreCount,
    until deadline: ContinuousClock.Instant? = nil,
    job: Job = Job()
  ) throws -> StudyReport {
    try vault.examineFiles(job: job, until: deadline)
    guard try stage != .subjects || isClassifying() else { return StudyReport() }
    var ids = try waiting(for: stage, only: category, limit: .max)[...]
    guard !ids.isEmpty else { return StudyReport() }
    job.expect(ids.reduce(0) { $0 + $1.size })
    let tally = Tally(classifier: stage == .subjects ? try classifier(job: job) : nil)
    let pool = WorkerPool(width: min(max(1, width), 8)) { Team() }
    defer {
      pool.close()
      // What was learned before a cancel is kept, or frequent requests would starve the work.
      try? tally.commit(to: vault)
    }
    var lastCommit = ContinuousClock.now
    while let (id, size) = ids.popFirst(), deadline.map({ .now < $0 }) ?? true {
      try job.check()
      try pool.submit { _ in
        defer { job.advance(size) }
        try study(id, for: stage, tally: tally, isBrief: deadline != nil, job: job)
      }
      guard tally.isLarge || .now - lastCommit > .seconds(2) else { continue }
      try tally.commit(to: vault)
      lastCommit = .now
    }
    try pool.drain()
    try tally.commit(to: vault)
    return tally.state.withLock { $0.report }
  }

  private func waiting(for stage: Stage, only category: VaultManager.Category?, limit: Int) throws
    -> [(id: Int, size: Int)]
  {
    try vault.catalog.read {
      try vault.catalog.database.all(
        "SELECT item, size FROM details CROSS JOIN items ON id = item WHERE \(stage.condition(only: category)) LIMIT ?",
        .integer(limit)
      ) { ($0.integer(0), $0.integer(1)) }
    }
  }

  private func study(_ id: Int, for stage: Stage, tally: Tally, isBrief: Bool, job: Job) throws {
    guard let item = try vault.catalog.read({ try vault.catalog.item(id: id) }),
      let file = try? snapshot(of: item)
    else { return }
    let kind = try kind(of: item)
    guard tally.state.withLock({ !$0.hopeless.contains(kind) }) else { return }
    // One file must not hold a search up for minutes.
    if isBrief, stage != .facts {
      let pages = stage == .ocr && kind == .pdf ? (try? facts(of: item, job: job))?.pages : nil
      guard pages ?? 0 <= 8, item.size <= MediaLimits.textSize else { return }
    }
    var done = Lesson(file)
    done.record = { try $0.mark(id, [stage]) }
    do {
      let lesson = try learn(stage, from: file, kind: kind, classifier: tally.classifier, job: job)
      tally.state.withLock {
        $0.lessons += [lesson, done].compactMap { $0 }
        $0.report.studied += lesson == nil ? 0 : 1
      }
    } catch let error where ![.cancelled, .locked].contains(Explanation(of: error).kind) {
      let cause = error as? MediaError
      tally.state.withLock {
        if cause?.isAboutContent == true || error is StorageError { $0.lessons.append(done) }
        if cause?.isAboutContent == false { $0.hopeless.insert(kind) }
        guard cause != .needsPassword else { return }
        $0.report.failed.append(Skipped(name: item.path.description, error: error))
      }
    }
  }

  /// Nil if the stage does not suit the kind.
  private func learn(
    _ stage: Stage, from file: Snapshot, kind: MediaKind, classifier: Classifier?, job: Job
  ) throws
    -> Lesson?
  {
    switch (stage, kind) {
    case (.facts, _), (.thumbnails, .picture), (.thumbnails, .video), (.thumbnails, .audio),
      (.thumbnails, .pdf):
      try look(at: file, kind: kind, withThumbnail: stage == .thumbnails, job: job).lesson
    case (.text, .pdf), (.text, .mail), (.text, .text), (.text, .table), (.text, .json):
      try learnText(of: file, kind: kind, job: job)
    case (.ocr, .pdf), (.ocr, .picture):
      try readPages(
        of: file, kind: kind, password: nil, ocr: OCROptions(), background: true, job: job
      ).lesson
    case (.subjects, .picture):
      try look(at: file, with: classifier ?? { throw Self.notChosen }(), job: job).lesson
    default: nil
    }
  }
}

/// What the threads of one `study` have found.
private final class Tally: Sendable {
  struct State {
    var lessons: [Lesson] = []
    var report = StudyReport()
    /// The kinds whose reader does not work on this machine.
    var hopeless: Set<MediaKind> = []
  }

  let state = Mutex(State())
  let classifier: Classifier?

  init(classifier: Classifier?) { self.classifier = classifier }

  var isLarge: Bool { state.withLock { $0.lessons.count >= 4096 } }

  func commit(to vault: Vault) throws {
    let lessons = state.withLock { state in
      defer { state.lessons = [] }
      return state.lessons
    }
    if !lessons.isEmpty { try vault.keep(lessons, job: Job()) }
  }
}
