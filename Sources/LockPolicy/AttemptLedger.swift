import CryptoLayer
import Platform

/// What still counts against the next PIN try. It keeps only time that remains, so a failure
/// that no longer counts leaves no trace.
package struct AttemptLedger: Equatable, Sendable {
  package static let triesBeforeLockout = 5
  package static let failureMemory = Duration.seconds(15 * 60)
  package static let lockoutLength = Duration.seconds(60)
  package static let budget = 30
  package static let refillInterval = Duration.seconds(10 * 60)
  /// One sector, overwritten in place: atomic, and possible on a full disk.
  package static let size = 512
  private static let magic = Array("mvaultAL".utf8)

  private var updated: BootTime
  /// The time until the budget is full again.
  private var debt = Duration.zero
  private var lockout = Duration.zero
  /// For each recent wrong PIN, the time until it is forgotten.
  private var failures: [Duration] = []
  /// Wrong PINs since the last unlock. Nil unless the store opted in to reporting them.
  package var unreportedFailures: Int?

  package init(now: BootTime, budgetIsEmpty: Bool) {
    updated = now
    if budgetIsEmpty { debt = Self.refillInterval * Self.budget }
  }

  /// How long until the next try is allowed.
  package var wait: Duration { max(lockout, debt - Self.refillInterval * (Self.budget - 1), .zero) }

  package mutating func advance(to now: BootTime) {
    let elapsed = now.elapsed(since: updated)
    updated = now
    debt = max(.zero, debt - elapsed)
    lockout = max(.zero, lockout - elapsed)
    failures = failures.map { $0 - elapsed }.filter { $0 > .zero }
  }

  package mutating func spendFromBudget() { debt += Self.refillInterval }

  package mutating func chargeFailure() {
    spendFromBudget()
    unreportedFailures = unreportedFailures.map { min($0 + 1, Int(Int32.max)) }
    failures.append(Self.failureMemory)
    if failures.count >= Self.triesBeforeLockout { (lockout, failures) = (Self.lockoutLength, []) }
  }

  package var encoded: SecureBytes {
    FieldWriter.checkedRecord(size: Self.size) { fields in
      fields.put(Self.magic)
      fields.put(updated.bootID.count)
      fields.put(updated.bootID)
      for time in [updated.sinceBoot, debt, lockout] { fields.put(time.wholeMilliseconds) }
      fields.put(unreportedFailures.map { $0 + 1 } ?? 0)
      fields.put(failures.count)
      for time in failures { fields.put(time.wholeMilliseconds) }
    }
  }

  package init(decoding record: SecureBytes) throws {
    var fields = try FieldReader(checking: record)
    func time(upTo limit: Duration) throws -> Duration {
      .milliseconds(try fields.integer(in: 0...limit.wholeMilliseconds))
    }
    guard try fields.bytes(Self.magic.count) == Self.magic else { throw MalformedRecord() }
    let bootID = try fields.bytes(fields.integer(in: 0...64))
    updated = BootTime(bootID: bootID, sinceBoot: try time(upTo: .seconds(1 << 40)))
    debt = try time(upTo: Self.refillInterval * Self.budget)
    lockout = try time(upTo: Self.lockoutLength)
    let report = try fields.integer(in: 0...(1 << 31))
    unreportedFailures = report == 0 ? nil : report - 1
    for _ in 0..<(try fields.integer(in: 0...Self.triesBeforeLockout)) {
      failures.append(try time(upTo: Self.failureMemory))
    }
  }
}
