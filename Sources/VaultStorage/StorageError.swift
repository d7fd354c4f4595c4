import Platform

public enum StorageError: ExplainedError, Equatable {
  case notAStore(path: String)
  case newerFormat(version: Int)
  case headerDamaged(path: String)
  case cutShort
  case readOnly
  /// A write or sync failed earlier, so what the disk holds is no longer known.
  case stoppedWriting(cause: String)
  case notEnoughSpace(needed: Int, available: Int)
  case tooLarge
  case rootDamaged
  case metadataDamaged
  case contentDamaged
  case rowNotOwned
  case catalog(String)

  public var explanation: Explanation {
    let salvage = "Save what is left with 'mvault get / --out DIR', or use a copy of the store."
    let blob = "With a recovery blob, run 'mvault recover --blob FILE'."
    return switch self {
    case .notAStore(let path):
      Explanation(
        .failed, "\(path) is not an mvault store",
        hint: "Check --store and MVAULT_STORE. If it was one, its start is destroyed. \(blob)")
    case .newerFormat(let version):
      Explanation(
        .failed, "this store has format \(version), which is newer than this mvault",
        hint: "Upgrade mvault.")
    case .headerDamaged(let path):
      Explanation(.damaged, "both copies of the header of \(path) are damaged", hint: blob)
    case .cutShort:
      Explanation(
        .damaged, "the store is cut short before its first vault",
        hint: "Copy it again from where it came.")
    case .readOnly:
      Explanation(
        .failed, "the store is read-only",
        hint: "Check its permissions, or copy it to a disk that can be written to.")
    case .stoppedWriting(let cause):
      Explanation(
        .failed, "the store is read-only after an earlier failure (\(cause))",
        hint: "Run 'mvault lock', mend the cause, and try again.")
    case .notEnoughSpace(let needed, let available):
      Explanation(
        .failed,
        "not enough disk space: this needs \(needed.asByteCount), and "
          + "\(available.asByteCount) is free",
        hint: "Free some space, or move the store to a larger disk.")
    case .tooLarge:
      Explanation(
        .failed,
        "that is past a store's limit of \((Layout.rowLimit * Layout.rowSize).asByteCount)",
        hint: "Ask for less, or use a second store.")
    case .rootDamaged:
      Explanation(
        .damaged, "both copies of the vault's root are damaged or cut off",
        hint: "Use another copy of the store.")
    case .metadataDamaged:
      Explanation(
        .damaged, "both copies of a part of the vault's catalog are damaged", hint: salvage)
    case .contentDamaged:
      Explanation(
        .damaged, "its content is damaged",
        hint: "Get it from a backup. 'mvault verify' names every damaged item.")
    case .rowNotOwned:
      Explanation(.damaged, "a part of the vault is cut off or overwritten", hint: salvage)
    case .catalog(let message):
      Explanation(.failed, "the vault's catalog failed: \(message)", hint: "Run 'mvault verify'.")
    }
  }
}
