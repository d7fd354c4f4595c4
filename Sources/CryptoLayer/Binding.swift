import Platform

/// What ties a store's PINs to one machine.
public enum Binding: Sendable {
  /// A random secret in the state folder.
  case device
  /// A secret in a file of the user's choosing, which is made if it does not exist.
  case keyFile(FilePath)
  /// A key in the TPM 2.0 at this TCTI address, such as "device:/dev/tpmrm0".
  case tpm(String)
  /// Nothing: the store opens anywhere, so it needs long passphrases.
  case portable

  public var isPortable: Bool { if case .portable = self { true } else { false } }

  /// Throws if this names a TPM that cannot be used, so that nobody chooses a PIN in vain.
  public func checkUsable() throws {
    if case .tpm(let address) = self { try TPMKey.probe(address) }
  }
}

public enum DeviceError: ExplainedError, Equatable {
  case missing(folder: String)
  case damaged(path: String)
  case keyFileMissing(path: String)
  case keyFileDiffers(path: String)
  case keyFileUnfit(path: String)
  case tpm(_ address: String, TPMProblem)

  public var explanation: Explanation {
    let recover = "run 'mvault recover' with your recovery key."
    return switch self {
    case .missing(let folder):
      Explanation(
        .failed, "this machine does not have the store's device secret",
        hint:
          "Bring it with 'mvault device export' and 'mvault device import', copy \(folder) from the machine that made the store, or \(recover)"
      )
    case .damaged(let path):
      Explanation(
        .failed, "the device secret in \(path) is damaged or belongs to another store",
        hint: "Restore that file, or \(recover)")
    case .keyFileMissing(let path):
      Explanation(
        .failed, "the key file \(path), which holds the device secret, is not there",
        hint:
          "Plug in the drive that holds it. If it has moved, run 'mvault device import --key-file PATH'. If it is lost, \(recover)"
      )
    case .keyFileDiffers(let path):
      Explanation(
        .failed, "the key file \(path) does not hold this store's device secret",
        hint: "Put the right file there, or \(recover)")
    case .keyFileUnfit(let path):
      Explanation(
        .usage, "\(path) cannot be a key file",
        hint: "Name a new file, or an ordinary one of 32 bytes to 1 MiB that never changes.")
    case .tpm(let address, let problem):
      problem.explanation(at: address)
    }
  }
}
