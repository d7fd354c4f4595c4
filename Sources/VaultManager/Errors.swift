import Platform

/// Why an operation on items failed.
public enum ItemError: ExplainedError, Equatable {
  case notFound(VaultPath)
  case exists(VaultPath)
  case notAFolder(VaultPath)
  case notAFile(VaultPath)
  case notEmpty(VaultPath)
  case intoItself(VaultPath)
  case isRoot
  case badName(String)
  case tooDeep
  case tooLarge
  case tooMany
  case changedWhileRead
  /// A pipe, socket or device, which has no content to keep.
  case unsupportedKind(String)
  case neededToUnlock
  case inOwnMount
  case existsOutside
  case badTag
  case notANote(VaultPath)
  case noteTooLong
  case noTypeDatabase

  public var explanation: Explanation {
    switch self {
    case .notFound(let path):
      Explanation(.failed, "\(path) is not in the vault", hint: "See what is with 'mvault ls -R'.")
    case .exists(let path):
      Explanation(.failed, "\(path) is already in the vault", hint: "Choose another name.")
    case .notAFolder(let path):
      Explanation(.failed, "\(path) is not a folder", hint: "Check the path with 'mvault ls -l'.")
    case .notAFile(let path):
      Explanation(.failed, "\(path) is not a file", hint: "Check the path with 'mvault ls -l'.")
    case .notEmpty(let path):
      Explanation(.failed, "the folder \(path) is not empty", hint: "Pass -r to remove all of it.")
    case .intoItself(let path):
      Explanation(.failed, "\(path) cannot move into itself", hint: "Choose another folder.")
    case .isRoot:
      Explanation(.usage, "that is the vault's top folder", hint: "Name an item inside it.")
    case .badName(let name):
      Explanation(
        .usage, "'\(name)' cannot be a name in a vault",
        hint: "A name has 1 to \(Limits.nameLength) bytes, no NUL, and is not '..'.")
    case .tooDeep:
      Explanation(
        .failed, "the path is more than \(Limits.depth) names deep", hint: "Use a flatter tree.")
    case .tooLarge:
      Explanation(
        .failed, "it is past the limit of \(Limits.itemSize.asByteCount) for one item",
        hint: "Split it.")
    case .tooMany:
      Explanation(
        .failed, "a vault holds at most \(Limits.itemCount) items",
        hint: "Put small files into an archive, or use a second vault.")
    case .changedWhileRead:
      Explanation(.failed, "it changed while it was being read", hint: "Try again.")
    case .unsupportedKind(let kind):
      Explanation(
        .failed, "it is a \(kind)",
        hint: "Only files, folders and links can be kept. For a stream, use 'add - --as NAME'.")
    case .neededToUnlock:
      Explanation(.failed, "it is the store itself, or is needed to open it", hint: "Leave it out.")
    case .badTag:
      Explanation(.usage, "that cannot be a tag", hint: "A tag has 1 to \(Limits.tagLength) bytes.")
    case .notANote(let path):
      Explanation(.failed, "\(path) is not a note", hint: "'mvault timeline' lists the notes.")
    case .noteTooLong:
      Explanation(
        .failed,
        "a note holds at most \(Limits.noteLength.asByteCount), and its title \(Limits.titleLength) bytes",
        hint: "Split it, or add it as a file.")
    case .noTypeDatabase:
      Explanation(
        .failed, "libmagic has no database of file types", hint: "Install the package libmagic-mgc."
      )
    case .inOwnMount:
      Explanation(.failed, "it is in this vault's own mounted folder", hint: "Use cp or mv there.")
    case .existsOutside:
      Explanation(
        .failed, "something with its name is already there",
        hint: "Choose another --out folder, or pass --replace.")
    }
  }
}

/// Why an operation on a store or its keys failed.
public enum StoreError: ExplainedError, Equatable {
  case missing(path: String)
  case exists(path: String)
  case busy
  case locked
  case pinInUse
  case samePIN
  case sameVault
  case duressPINTooClose
  case notArmed
  case wrongRecoveryKey
  case blobOfOtherStore
  case blobFindsNothing
  case singleHasNoDecoy
  case twinAlreadyGiven
  case damagedItem(VaultPath)
  case badSetting(String)

  public var explanation: Explanation {
    switch self {
    case .missing(let path):
      Explanation(
        .failed, "there is no store at \(path)",
        hint: "Make one with 'mvault init', or name yours with --store.")
    case .exists(let path):
      Explanation(
        .failed, "\(path) already exists",
        hint: "Choose another path. 'mvault create' adds a vault to a store that exists.")
    case .busy:
      Explanation(
        .failed, "the store is busy: another process has it open",
        hint: "Wait for it, or run 'mvault unlock' first so that commands can run together.")
    case .locked:
      Explanation(
        .locked, "this needs a PIN, and there is no terminal to ask for it",
        hint: "Pass --pin-fd. Commands on items also work after 'mvault unlock'.")
    case .pinInUse:
      Explanation(.failed, "that PIN cannot be used: it is already in use", hint: "Choose another.")
    case .samePIN:
      Explanation(.failed, "the two PINs are the same", hint: "They must differ.")
    case .sameVault:
      Explanation(
        .failed, "both PINs open the same vault", hint: "The second must be another vault's.")
    case .duressPINTooClose:
      Explanation(
        .failed, "the duress PIN is one typing slip from another of these PINs",
        hint: "Choose one that you cannot type by accident.")
    case .notArmed:
      Explanation(
        .failed, "that PIN is not armed against this vault",
        hint: "'mvault duress set' makes one that is.")
    case .wrongRecoveryKey:
      Explanation(
        .wrongSecret, "wrong recovery key: it is typed correctly, but does not open this vault",
        hint: "Use the latest key. If you have a recovery blob, try 'mvault recover --blob FILE'.")
    case .blobOfOtherStore:
      Explanation(.failed, "the blob belongs to another store", hint: "Check --store.")
    case .blobFindsNothing:
      Explanation(
        .wrongSecret, "the blob opens nothing in this file",
        hint: "Check --store. A vault that was wiped cannot be brought back.")
    case .singleHasNoDecoy:
      Explanation(
        .usage, "a single vault has no lane for a decoy", hint: "Drop --single or --decoy.")
    case .twinAlreadyGiven:
      Explanation(
        .failed, "the first vault's twin is among those to keep",
        hint: "Leave its PIN out, or drop --decoy.")
    case .damagedItem(let path):
      Explanation(
        .damaged, "\(path) is damaged, so the vault cannot be copied",
        hint: "Run 'mvault verify', remove what it names, and try again.")
    case .badSetting(let rule):
      Explanation(.usage, "that value is not allowed", hint: rule)
    }
  }
}
