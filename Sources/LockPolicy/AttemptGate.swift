import CryptoLayer
import Platform

public enum AttemptError: ExplainedError, Equatable {
  /// `lockout` is the wait that this try caused, if any.
  case wrongPIN(lockout: Duration)
  case lockedOut(remaining: Duration)
  case busy

  public var explanation: Explanation {
    switch self {
    case .wrongPIN(let lockout):
      Explanation(
        .wrongSecret, "wrong PIN",
        hint: lockout > .zero
          ? "Too many tries: wait \(lockout.secondsRoundedUp) s before the next one."
          : "Try again. If you forgot it, run 'mvault recover' with your recovery key.")
    case .lockedOut(let remaining):
      Explanation(
        .lockedOut, "locked out after too many PIN tries",
        hint: "Try again in \(remaining.secondsRoundedUp) s.")
    case .busy:
      Explanation(.failed, "the store is busy with other PIN tries", hint: "Try again soon.")
    }
  }
}

/// The ledger on disk, through which every PIN passes. It stays locked for the whole of a try,
/// so parallel guesses queue up.
package struct AttemptGate: Sendable {
  private static let patience = Duration.seconds(60)

  private let path: FilePath
  private let clock: any BootClock
  private let mustExist: Bool

  /// With `mustExist`, a missing ledger has an empty budget, so deleting it buys nothing.
  package init(ledger path: FilePath, clock: any BootClock, mustExist: Bool) {
    (self.path, self.clock, self.mustExist) = (path, clock, mustExist)
  }

  /// The ledger as it stands, without waiting for a try that is under way.
  package func peek() throws -> AttemptLedger {
    try unlessMissing { try load(from: path.open()) } ?? missingLedger
  }

  /// Writes the ledger if it is missing.
  package func create() throws {
    guard !path.exists else { return }
    try path.parent.makeFolders()
    do {
      try missingLedger.encoded.withBytes { try path.writeAtomically($0, replacing: false) }
    } catch _ where path.exists {}
  }

  /// Throws if no try is allowed now.
  package func checkOpen() throws {
    // A ledger that is missing or damaged must be written, or its budget would never refill.
    if try peek().wait > .zero { try update(Self.refuseIfLockedOut) }
  }

  /// Charges a wrong PIN, runs `tryPIN`, and refunds that one charge if it found something.
  package func attempt<Found>(_ tryPIN: () throws -> Found?) throws -> Found {
    try checkOpen()
    return try withLedger { file, before in
      try Self.refuseIfLockedOut(&before)
      var charged = before
      charged.chargeFailure()
      try save(charged, to: file)
      guard let found = try tryPIN() else { throw AttemptError.wrongPIN(lockout: charged.wait) }
      before.advance(to: clock.now)
      try save(before, to: file)
      return found
    }
  }

  /// Pays for checking whether a new PIN is in use, which is a guess too.
  package func spendFromBudget() throws {
    try update {
      try Self.refuseIfLockedOut(&$0)
      $0.spendFromBudget()
    }
  }

  /// Brings the ledger up to now, changes it and saves it.
  package func update<Value>(_ change: (inout AttemptLedger) throws -> Value) throws -> Value {
    try withLedger { file, ledger in
      let result = Result { try change(&ledger) }
      try save(ledger, to: file)
      return try result.get()
    }
  }

  private var missingLedger: AttemptLedger {
    AttemptLedger(now: clock.now, budgetIsEmpty: mustExist)
  }

  private static func refuseIfLockedOut(_ ledger: inout AttemptLedger) throws {
    if ledger.wait > .zero { throw AttemptError.lockedOut(remaining: ledger.wait) }
  }

  private func withLedger<Value>(_ body: (File, inout AttemptLedger) throws -> Value) throws
    -> Value
  {
    try create()
    let file = try path.open(.readWrite)
    guard try file.lock(waiting: Self.patience) else { throw AttemptError.busy }
    var ledger = try load(from: file)
    return try withExtendedLifetime(file) { try body(file, &ledger) }
  }

  private func load(from file: File) throws -> AttemptLedger {
    let record = try SecureBytes(capacity: AttemptLedger.size) { try file.read(into: $0, at: 0) }
    var ledger =
      (try? AttemptLedger(decoding: record)) ?? AttemptLedger(now: clock.now, budgetIsEmpty: true)
    ledger.advance(to: clock.now)
    return ledger
  }

  private func save(_ ledger: AttemptLedger, to file: File) throws {
    try ledger.encoded.withBytes { try file.write($0, at: 0) }
    try file.sync()
  }
}
