import Platform

/// Why a TPM cannot be used. None of them says anything about a PIN.
public enum TPMProblem: Equatable, Sendable {
  case noLibrary
  case absent
  /// The device is there, but this user may not open it.
  case forbidden
  /// It was cleared or replaced.
  case changed
  /// Its owner has set a password, and left no storage key for others.
  case ownerLocked
  case busy
  case failed(code: UInt32)

  func explanation(at address: String) -> Explanation {
    let chip = "the TPM (\(address.utf8.printable))"
    let recover = "'mvault recover' restores a vault with its recovery key."
    return switch self {
    case .noLibrary:
      Explanation(
        .failed, "\(chip) cannot be used without libtss2",
        hint: "Install the packages libtss2-esys-3.0.2-0 and libtss2-tctildr0.")
    case .absent:
      Explanation(
        .failed, "\(chip) is absent or does not answer",
        hint:
          "Check that it is turned on in the firmware's settings. If it is gone for good, \(recover)"
      )
    case .forbidden:
      Explanation(
        .failed, "you are not allowed to open \(chip)",
        hint: "Join the tss group with 'sudo usermod -aG tss $USER', then log in again.")
    case .changed:
      Explanation(
        .failed, "\(chip) was cleared or replaced: it is not the one that these PINs are bound to",
        hint: "No PIN was tried. \(recover)")
    case .ownerLocked:
      Explanation(
        .failed, "\(chip) has an owner password, and no storage key that mvault can use",
        hint: "Ask its owner for a storage key at handle 0x81000001, as docs/binding.md describes.")
    case .busy:
      Explanation(.failed, "\(chip) is busy with other programs", hint: "Try again soon.")
    case .failed(let code):
      Explanation(
        .failed, "\(chip) failed with code 0x\(String(code, radix: 16))",
        hint: "Restart the machine. If it goes on failing, \(recover)")
    }
  }
}
