import Glibc

/// A reading of the clock that nobody can set and that runs during sleep.
public struct BootTime: Equatable, Sendable {
  /// Tells one boot from another.
  public var bootID: [UInt8]
  public var sinceBoot: Duration

  public init(bootID: [UInt8], sinceBoot: Duration) {
    self.bootID = bootID
    self.sinceBoot = sinceBoot
  }

  /// The time known to have passed since `earlier`. Across a restart that is this boot alone.
  package func elapsed(since earlier: BootTime) -> Duration {
    bootID == earlier.bootID ? max(.zero, sinceBoot - earlier.sinceBoot) : sinceBoot
  }
}

/// The source of time for lockouts and auto-lock.
public protocol BootClock: Sendable {
  var now: BootTime { get }
}

public struct SystemBootClock: BootClock {
  /// Without /proc all boots look alike, which can only make a lockout longer.
  private static let bootID =
    (try? FilePath("/proc/sys/kernel/random/boot_id").open().readBytes(upTo: 36)) ?? []

  public init() {}

  public var now: BootTime {
    var time = timespec()
    clock_gettime(CLOCK_BOOTTIME, &time)
    return BootTime(bootID: Self.bootID, sinceBoot: time.duration)
  }
}

extension Duration {
  package var wholeMilliseconds: Int { Int(self / .milliseconds(1)) }
  package var secondsRoundedUp: Int { Int((self / .seconds(1)).rounded(.up)) }
}

extension timespec {
  init(duration: Duration) {
    let (seconds, attoseconds) = duration.components
    self.init(tv_sec: Int(seconds), tv_nsec: Int(attoseconds / 1_000_000_000))
  }

  var duration: Duration { .seconds(tv_sec) + .nanoseconds(tv_nsec) }
}
