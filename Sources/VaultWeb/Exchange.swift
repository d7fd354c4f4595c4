import CryptoLayer
import Platform
import Synchronization
import VaultManager

/// One request: it checks who asks, gathers the body, and has a route answer.
///
/// Unchecked: `shared` guards what other threads see, and the rest is the connection's thread's.
final class Exchange: Responder, @unchecked Sendable {
  private enum Work {
    case ready(Reply)
    case call(Route, Visit?)
    case content(Visit, words: [String])
    case upload(Upload)
  }

  private struct Shared {
    /// The visit that this may be cut off with: it waits on the browser, and holds the vault.
    weak var served: Visit?
    var isOwedAnswer = true
    var answered: ContinuousClock.Instant?
  }

  let job = Job()
  /// What the page calls the job when it asks how far that is.
  let jobName: String?
  private(set) var refusal: Reply?
  private let head: HTTPRequest
  private let app: WebApp
  private let shared = Mutex(Shared())
  /// Nil if the request was refused.
  private var work: Work?
  private var body: [UInt8] = []

  init(_ head: HTTPRequest, app: WebApp) {
    (self.head, self.app, jobName) = (head, app, head.header("X-Job"))
    do { work = try admit() } catch { refusal = Reply(failure: error) }
  }

  /// Whether the process must wait for this before it ends. A browser that does not read its answer
  /// cannot hold it for long.
  var isOwedAnswer: Bool {
    shared.withLock { $0.isOwedAnswer && $0.answered.map { .now - $0 < .seconds(1) } ?? true }
  }

  func cancelIfAbandoned() { if head.socket.hasHungUp { job.cancel() } }

  func cutOff(ifServing visit: Visit) {
    guard shared.withLock({ $0.served === visit }) else { return }
    job.cancel()
    head.socket.shutDown()
  }

  func take(_ bytes: UnsafeRawBufferPointer) -> Bool {
    if case .upload(let upload) = work { return upload.take(bytes) }
    // `admit` has reserved the stated length, so no copy of a PIN is left behind by growing.
    body += bytes
    return true
  }

  func reply() -> Reply {
    var reply: Reply
    do { reply = try answer() } catch { reply = Reply(failure: error) }
    shared.withLock { $0.answered = .now }
    if !app.keepsConnections || !isOwedAnswer { reply.headers["Connection"] = "close" }
    return reply
  }

  func end() {
    if case .upload(let upload) = work { upload.abandon() }
    body.withUnsafeMutableBytes { _ = $0.initializeMemory(as: UInt8.self, repeating: 0) }
    app.end(self)
  }

  private func admit() throws -> Work {
    // Until a request has shown the secret, it has no claim on the process.
    shared.withLock { $0.answered = .now }
    let host = head.header("Host") ?? ""
    let launch = try app.begin(self, host: host)
    let (site, origin) = (head.header("Sec-Fetch-Site"), head.header("Origin"))
    guard origin == nil || origin == "http://\(host)",
      head.path == "/" || site == nil || site == "same-origin" || site == "none"
    else { throw WebError.forbidden }
    let words = head.path.split(separator: "/").map(String.init)
    guard head.header("Transfer-Encoding") == nil,
      let length = Int(head.header("Content-Length") ?? "0")
    else { throw WebError.malformed }
    if ["GET", "HEAD"].contains(head.method), length == 0 {
      guard words.first == "content" else {
        guard let page = Pages.reply(for: head.path) else { throw WebError.notFound }
        return .ready(page)
      }
      let key = words.dropFirst().first
      return .content(
        try serve { Token.matches($0.contentKey, key) }, words: Array(words.dropFirst(2)))
    }
    guard head.method == "POST", words.first == "api",
      Token.matches(launch.secret, head.header("X-Launch"))
    else { throw WebError.forbidden }
    let (name, token) = (words.dropFirst().joined(separator: "/"), head.header("X-Visit"))
    if name == "upload" {
      let visit = try serve { Token.matches($0.token, token) }
      return .upload(try Upload(length: length, into: visit, session: app.session, job: job))
    }
    guard let route = Route.all[name] else { throw WebError.notFound }
    guard length <= route.bodyLimit else { throw WebError.tooLarge }
    let visit = app.visit { Token.matches($0.token, token) }
    guard visit != nil || token == nil && route.access != .vault else { throw StoreError.locked }
    body.reserveCapacity(length)
    return .call(route, visit)
  }

  private func serve(_ isMeant: (Visit) -> Bool) throws -> Visit {
    guard let visit = app.visit(where: isMeant) else { throw StoreError.locked }
    shared.withLock { $0.served = visit }
    return visit
  }

  private func answer() throws -> Reply {
    switch work {
    case nil:
      throw WebError.notFound
    case .ready(let reply):
      return reply
    case .upload(let upload):
      return try Reply(json: upload.finish())
    case .content(let visit, let words):
      app.session.noteActivity()
      return try app.session.during(visit, job: job) { _ in
        try Content(visit: visit, session: app.session, job: job, range: head.header("Range"))
          .reply(to: words)
      }
    case .call(let route, let visit):
      shared.withLock { $0 = Shared(isOwedAnswer: route.access != .waiting) }
      return try Reply(json: run(route, visit))
    }
  }

  private func run(_ route: Route, _ visit: Visit?) throws -> any Encodable {
    func call(_ request: Session.Request?) throws -> any Encodable {
      try route.run(Call(body: body, app: app, visit: visit, request: request, job: job))
    }
    switch (route.access, visit) {
    case (.vault, let visit?):
      if route.isWork { app.session.noteActivity() }
      return try app.session.during(visit, job: job, call)
    case (.store, _):
      try app.checkCurrent()
      app.markSpent()
      let request = app.session.begin(job)
      defer { app.session.end(request) }
      return try call(request)
    default:
      return try call(nil)
    }
  }
}
