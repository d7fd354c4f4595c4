import Platform
import Synchronization
import VaultManager
import VaultMedia

/// One page's way into one vault, from an unlock to the lock. Its tokens work in no other.
final class Visit: Sendable {
  /// What a page has in hand between its requests. It never reaches a disk.
  struct Desk {
    /// The results of the latest searches, in their order.
    var listings: [(name: String, ids: [Int])] = []
    var passwords: [Int: String] = [:]
    var book: (id: Int, book: Book)?
    /// Photos from the camera, for a scan.
    var frames: [Int: [UInt8]] = [:]
    /// A download that is ready to be fetched.
    var parcel: (name: [UInt8], bytes: [UInt8])?
  }

  let vault: Vault
  /// Goes in a header, and allows everything.
  let token = Token.random()
  /// Goes in the addresses of pictures and films, and allows only reading.
  let contentKey = Token.random()
  let desk = Mutex(Desk())
  private let ticket = Mutex<(word: String, expiry: ContinuousClock.Instant)?>(nil)
  private let ended = Atomic(false)

  init(_ vault: Vault) { self.vault = vault }

  var hasEnded: Bool { ended.load(ordering: .sequentiallyConsistent) }

  func end() {
    ended.store(true, ordering: .sequentiallyConsistent)
    desk.withLock { $0 = Desk() }
  }

  func issueTicket() -> String {
    let word = Token.random()
    ticket.withLock { $0 = (word, .now + .seconds(60)) }
    return word
  }

  /// True at most once.
  func redeem(_ word: String) -> Bool {
    ticket.withLock { ticket in
      guard let issued = ticket, Token.matches(issued.word, word) else { return false }
      ticket = nil
      return .now < issued.expiry
    }
  }
}

extension Session {
  /// Runs `body` as a request in the visit's vault, which a lock waits for and can cancel.
  func during<Value>(_ visit: Visit, job: Job, _ body: (Request) throws -> Value) throws -> Value {
    let request = begin(job)
    defer { end(request) }
    guard !visit.hasEnded, servedVault(for: request) === visit.vault else {
      throw StoreError.locked
    }
    return try body(request)
  }
}
