import Platform

public enum AgeError: ExplainedError, Equatable {
  case notAge
  case headerMalformed
  case headerForged
  case payloadDamaged
  case noMatch
  case needsPassphrase
  case needsIdentity
  case tooCostly
  case badRecipient
  case badIdentity

  public var explanation: Explanation {
    let another = "Use another copy of it."
    return switch self {
    case .notAge:
      Explanation(
        .failed, "that is not an age file of version 1",
        hint: "Name a file that 'mvault backup' or 'age' wrote.")
    case .headerMalformed:
      Explanation(.damaged, "the start of the backup is damaged or cut off", hint: another)
    case .headerForged:
      Explanation(.damaged, "the start of the backup has been changed", hint: another)
    case .payloadDamaged:
      Explanation(.damaged, "the backup is damaged or cut off", hint: another)
    case .noMatch:
      Explanation(
        .wrongSecret, "wrong passphrase or identity for this backup",
        hint: "Use the one that it was made for.")
    case .needsPassphrase:
      Explanation(
        .wrongSecret, "this backup was made with a passphrase", hint: "Leave out --identity.")
    case .needsIdentity:
      Explanation(
        .wrongSecret, "this backup was made for a key, and has no passphrase",
        hint: "Pass --identity FILE.")
    case .tooCostly:
      Explanation(
        .failed, "the backup's passphrase needs more than 4 GiB of memory to try",
        hint: "If you trust it, decrypt it with age and encrypt it again.")
    case .badRecipient:
      Explanation(
        .usage, "that recipient is not an X25519 key of age, or has a typing slip",
        hint: "Copy the age1... key that age-keygen printed.")
    case .badIdentity:
      Explanation(
        .usage, "the identity file has no X25519 key of age, or one with a typing slip",
        hint: "Name a file with an AGE-SECRET-KEY-1... line, as age-keygen writes it.")
    }
  }
}
