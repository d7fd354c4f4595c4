import Platform

/// Draws a job's progress on a terminal, once it has run long enough to need it.
///
/// Unchecked: `monitor` guards all state.
private final class ProgressBar: @unchecked Sendable {
  private let monitor = Monitor()
  private var isOver = false
  private var isDrawn = false
  private let (title, job, screen): (String, Job, File)

  private let showsBytes: Bool

  init(title: String, job: Job, screen: File, showsBytes: Bool) {
    (self.title, self.job, self.screen, self.showsBytes) = (title, job, screen, showsBytes)
  }

  func run() {
    let start = ContinuousClock.now
    monitor.withLock {
      while !monitor.wait(atMost: .milliseconds(isDrawn ? 100 : 300), until: { isOver }) {
        draw(line(after: ContinuousClock.now - start).prefix(screen.terminalWidth - 1))
        isDrawn = true
      }
    }
  }

  func finish() {
    monitor.withLock {
      isOver = true
      monitor.broadcast()
      if isDrawn { draw("") }
    }
  }

  private func draw(_ line: Substring) { try? screen.write(Array("\r\(line)\u{1B}[K".utf8)) }

  private func line(after elapsed: Duration) -> String {
    let (done, total) = (job.doneBytes, job.totalBytes)
    let speed = "\(Int(Double(done) / (elapsed / .seconds(1))).asByteCount)/s"
    guard total > 0 else {
      return done > 0 ? "\(title) \(done.asByteCount), \(speed)" : "\(title)..."
    }
    let percent = Int(min(1, Double(done) / Double(total)) * 100)
    let bar =
      String(repeating: "#", count: percent / 5) + String(repeating: ".", count: 20 - percent / 5)
    return "\(title) [\(bar)] \(percent)%"
      + (showsBytes ? " of \(total.asByteCount), \(speed)" : "")
  }
}

extension Context {
  /// Runs long work, with a progress bar if standard error is a terminal.
  func withProgress<Value>(
    _ title: String, showingBytes: Bool = true, _ work: (Job) throws -> Value
  ) throws -> Value {
    guard console.invocation.error.isTerminal else { return try work(job) }
    let bar = ProgressBar(
      title: title, job: job, screen: console.invocation.error, showsBytes: showingBytes)
    try? Thread.detach { bar.run() }
    defer { bar.finish() }
    return try work(job)
  }
}
