import Platform

/// Says when an open vault has been idle for too long. Time asleep counts.
package struct IdleTimer: Sendable {
  package static let standardLimit = Duration.seconds(5 * 60)
  package static let limits = Duration.seconds(1)...Duration.seconds(24 * 3600)

  package var limit: Duration
  private let clock: any BootClock
  private var lastActivity: BootTime
  private var runningJobs = 0

  package init(limit: Duration, clock: any BootClock) {
    (self.limit, self.clock, lastActivity) = (limit, clock, clock.now)
  }

  /// The time left. It stands still while a job that the user started is running.
  package var remaining: Duration {
    runningJobs > 0 ? limit : max(.zero, limit - clock.now.elapsed(since: lastActivity))
  }

  package mutating func jobBegan() { runningJobs += 1 }

  package mutating func jobEnded() {
    runningJobs -= 1
    lastActivity = clock.now
  }
}
