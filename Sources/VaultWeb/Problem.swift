import CryptoLayer
import LockPolicy
import Platform
import VaultManager
import VaultMedia

/// A failure that only the web app knows.
enum WebError: ExplainedError {
  case forbidden, malformed, tooLarge, notFound
  case gone
  /// Another agent must answer this.
  case askAgain
  case needsPassword(Item)
  case replacesDevice(DeviceError)

  var explanation: Explanation {
    switch self {
    case .forbidden:
      Explanation(.failed, "this page is not mvault's", hint: "Start it with 'mvault ui'.")
    case .malformed: Explanation(.usage, "the request is malformed", hint: "Reload the page.")
    case .tooLarge: Explanation(.usage, "the request is too large", hint: "Do it in parts.")
    case .notFound: Explanation(.usage, "there is no such page")
    case .gone: Explanation(.failed, "the item is no longer in the vault")
    case .askAgain: Explanation(.failed, "the store has changed", hint: "Try again.")
    case .needsPassword: MediaError.needsPassword.explanation
    case .replacesDevice(let problem): problem.explanation
    }
  }
}

/// An error as a page gets it. The page has words of its own, in each language, for every `code`.
/// For any other error it shows the library's.
struct Problem {
  private let error: any Error
  private let explanation: Explanation

  init(_ error: any Error) {
    (self.error, explanation) = ((error as? ItemFailure)?.cause ?? error, Explanation(of: error))
  }

  var status: Int {
    switch (error, explanation.kind) {
    case (WebError.forbidden, _): 403
    case (WebError.notFound, _), (WebError.gone, _): 404
    case (WebError.tooLarge, _): 413
    case (WebError.askAgain, _): 503
    case (_, .locked): 401
    case (_, .usage): 400
    case (_, .wrongSecret): 403
    case (_, .lockedOut): 429
    case (_, .failed), (_, .damaged), (_, .cancelled): 409
    }
  }

  var json: JSON {
    // A hint that names a command or an option is for the command line.
    let hint = explanation.hint.flatMap { $0.contains(" --") || $0.contains("'mvault ") ? nil : $0 }
    return details.adding(["code": code, "problem": explanation.problem, "hint": hint])
  }

  private var details: JSON {
    switch error {
    case AttemptError.wrongPIN(let wait), AttemptError.lockedOut(let wait):
      ["wait": wait.secondsRoundedUp]
    case WebError.needsPassword(let item): ["id": "\(item.id)", "name": item.path.name.text]
    case ItemError.exists(let path): ["name": path.name.text]
    case MediaError.missing(let package): ["name": package]
    default: [:]
    }
  }

  private var code: String? {
    switch error {
    case AttemptError.wrongPIN: "wrong-pin"
    case AttemptError.lockedOut: "locked-out"
    case PINError.empty, PINError.tooFewDigits: "short-pin"
    case PINError.tooShortForPortable, BackupError.weakPassphrase: "short-passphrase"
    case PINError.trivial: "weak-pin"
    case StoreError.pinInUse: "pin-in-use"
    case StoreError.samePIN: "same-pin"
    case StoreError.sameVault: "same-vault"
    case StoreError.duressPINTooClose: "close-pin"
    case StoreError.notArmed: "not-armed"
    case StoreError.busy: "busy"
    case StoreError.wrongRecoveryKey, RecoveryKeyError.blobKeyDiffers: "wrong-key"
    case RecoveryKeyError.wrongLength, RecoveryKeyError.mistyped: "mistyped-key"
    case RecoveryKeyError.notABlob: "not-a-blob"
    case DeviceError.tpm: "tpm"
    case is DeviceError: "device"
    case WebError.replacesDevice: "replaces-device"
    case WebError.gone, ItemError.notFound: "gone"
    case WebError.needsPassword: "needs-password"
    case ItemError.exists: "exists"
    case ItemError.existsOutside: "exists-outside"
    case ItemError.badName: "bad-name"
    case ItemError.intoItself: "into-itself"
    case MediaError.wrongPassword: "wrong-password"
    case MediaError.missing: "missing"
    case MediaError.unreadable, MediaError.crashed: "unreadable"
    case StorageError.notAStore, StorageError.headerDamaged: "no-header"
    case StorageError.notEnoughSpace: "full"
    case StorageError.readOnly: "read-only"
    case StorageError.contentDamaged: "damaged"
    case let error as SystemError where error.isOutOfSpace: "full"
    case is AgeError where explanation.kind == .wrongSecret: "wrong-passphrase"
    case _ where explanation.kind == .locked: "locked"
    case _ where explanation.kind == .cancelled: "stopped"
    default: nil
    }
  }
}
