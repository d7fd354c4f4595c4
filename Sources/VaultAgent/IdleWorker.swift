import Platform
import Synchronization
import VaultManager

/// Runs work that can wait, once the agent has been quiet for a moment. It is not activity.
package final class IdleWorker: Sendable {
  package typealias Work = @Sendable (Vault, Job) throws -> Void

  private struct State {
    var lastRequest = ContinuousClock.now
    var job: Job?
    /// The vault's version when the work last ran to its end.
    var finishedVersion: Int?
  }

  private static let quiet = Duration.seconds(2)

  private let session: Session
  private let work: Work
  private let state = Mutex(State())

  init(session: Session, work: @escaping Work) { (self.session, self.work) = (session, work) }

  /// Gives the processor back to a request.
  func makeWay() {
    state.withLock {
      $0.lastRequest = .now
      $0.job?.cancel()
    }
  }

  func startIfQuiet() {
    let job = Job()
    let mayStart = state.withLock {
      guard $0.job == nil, ContinuousClock.now - $0.lastRequest > Self.quiet else { return false }
      $0.job = job
      return true
    }
    guard mayStart else { return }
    do { try Thread.detach { self.run(job) } } catch { state.withLock { $0.job = nil } }
  }

  private func run(_ job: Job) {
    let request = session.begin(job)
    var finished = state.withLock { $0.finishedVersion }
    if let vault = session.servedVault(for: request, isActivity: false), !vault.isReadOnly {
      if vault.version != finished || vault.hasUnsavedRecents { try? work(vault, job) }
      if !job.isCancelled { finished = vault.version }
    }
    session.end(request)
    state.withLock { $0 = State(finishedVersion: finished) }
  }
}
