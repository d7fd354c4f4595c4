import Glibc

/// The processes that may hold keys. Each locks the byte of one file at its process ID, so the
/// kernel keeps the list, and a process that dies is off it at once.
package struct Roster: Sendable {
  private let file: File

  /// A process must keep one roster only: closing any would drop its lock.
  package init(at path: FilePath) throws { file = try path.open([.create, .notThroughLink]) }

  package func join() throws {
    var lock = Self.lock(F_RDLCK, over: Range(start: Int(getpid()), count: 1))
    try systemCall("lock", file.name) { fcntl(file.descriptor, F_SETLK, &lock) }
  }

  /// Asks the others to end, kills those that have not after `grace`, and waits until they are
  /// gone. False if one is still there, stuck in the kernel.
  package func stopOthers(grace: Duration) -> Bool {
    for (signal, patience) in [(Signal.panic.rawValue, grace), (SIGKILL, .seconds(10))] {
      for process in others() { kill(process, signal) }
      let deadline = ContinuousClock.now + patience
      while !others().isEmpty, ContinuousClock.now < deadline {
        Thread.sleep(for: .milliseconds(1))
      }
    }
    return others().isEmpty
  }

  private func others(in range: Range<Int> = 0..<Int(Int32.max)) -> [pid_t] {
    var lock = Self.lock(F_WRLCK, over: range)
    guard !range.isEmpty, fcntl(file.descriptor, F_GETLK, &lock) == 0, lock.l_type != F_UNLCK,
      range.contains(lock.l_start)
    else { return [] }
    // A process of another PID namespace shows as 0, which `kill` would take for a whole group.
    return others(in: range.lowerBound..<lock.l_start) + (lock.l_pid > 0 ? [lock.l_pid] : [])
      + others(in: lock.l_start + 1..<range.upperBound)
  }

  private static func lock(_ type: Int32, over range: Range<Int>) -> flock {
    var lock = flock()
    (lock.l_type, lock.l_whence) = (Int16(type), Int16(SEEK_SET))
    (lock.l_start, lock.l_len) = (range.lowerBound, range.count)
    return lock
  }
}
