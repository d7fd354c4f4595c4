import Glibc

package enum Thread {
  private final class Entry {
    let body: @Sendable () -> Void
    init(_ body: @escaping @Sendable () -> Void) { self.body = body }
  }

  package static var coreCount: Int { max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN))) }

  /// Starts a real thread. mvault's work blocks on I/O, which a cooperative pool must not.
  package static func detach(_ body: @escaping @Sendable () -> Void) throws {
    let entry = Unmanaged.passRetained(Entry(body))
    var thread = pthread_t()
    let code = pthread_create(
      &thread, nil,
      { entry in
        entry.map { Unmanaged<Entry>.fromOpaque($0).takeRetainedValue() }?.body()
        return nil
      }, entry.toOpaque())
    guard code == 0 else {
      entry.release()
      throw SystemError(code: code, operation: "start", subject: "a thread")
    }
    pthread_detach(thread)
  }

  package static func sleep(for duration: Duration) {
    var remaining = timespec(duration: duration)
    while true {
      var wanted = remaining
      if nanosleep(&wanted, &remaining) == 0 || errno != EINTR { return }
    }
  }
}

/// A lock with a condition. Unchecked because it is itself the lock.
package final class Monitor: @unchecked Sendable {
  private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  private let condition = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

  /// A recursive monitor may be entered again by its holder, who must not then wait.
  package init(recursive: Bool = false) {
    var mutexOptions = pthread_mutexattr_t()
    pthread_mutexattr_init(&mutexOptions)
    if recursive { pthread_mutexattr_settype(&mutexOptions, Int32(PTHREAD_MUTEX_RECURSIVE)) }
    pthread_mutex_init(mutex, &mutexOptions)
    var conditionOptions = pthread_condattr_t()
    pthread_condattr_init(&conditionOptions)
    pthread_condattr_setclock(&conditionOptions, CLOCK_MONOTONIC)
    pthread_cond_init(condition, &conditionOptions)
  }

  deinit {
    pthread_cond_destroy(condition)
    pthread_mutex_destroy(mutex)
    condition.deallocate()
    mutex.deallocate()
  }

  package func withLock<Value>(_ body: () throws -> Value) rethrows -> Value {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body()
  }

  /// With the lock held, waits for a `broadcast` after which `isReady` holds.
  package func wait(until isReady: () -> Bool) {
    while !isReady() { pthread_cond_wait(condition, mutex) }
  }

  /// As `wait(until:)`, but gives up after `limit` and returns false.
  @discardableResult
  package func wait(atMost limit: Duration, until isReady: () -> Bool) -> Bool {
    var now = timespec()
    clock_gettime(CLOCK_MONOTONIC, &now)
    var deadline = timespec(duration: now.duration + limit)
    while !isReady() {
      if pthread_cond_timedwait(condition, mutex, &deadline) == ETIMEDOUT { return isReady() }
    }
    return true
  }

  package func broadcast() { pthread_cond_broadcast(condition) }
}
