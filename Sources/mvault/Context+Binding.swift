import Platform
import VaultManager

extension Option {
  static let keyFile = Option("key-file", value: "PATH", "keep the device secret in this file")
  static let tpm = Option("tpm", value: "TCTI", "bind PINs to this TPM, such as device:/dev/tpmrm0")
  static let noTPM = Option("no-tpm", "do not bind PINs to a TPM")
  static let forBinding = [tpm, noTPM, keyFile]
}

extension Context {
  /// The binding that the options name, if they name one.
  func chosenBinding() throws -> Binding? {
    for other in [Option.noTPM, .keyFile] { try arguments.checkExclusive(.tpm, other) }
    let binding =
      try filePath(.keyFile).map(Binding.keyFile) ?? arguments.text(.tpm).map(Binding.tpm)
      ?? (has(.noTPM) ? .device : nil)
    try binding?.checkUsable()
    return binding
  }

  /// The machine's TPM if it has one. One that cannot be used is never passed over in silence.
  func defaultBinding(replacing old: Binding? = nil) throws -> Binding {
    do {
      return try session.environment.defaultBinding(replacing: old)
    } catch let error as DeviceError {
      let (problem, hint) = (error.explanation.problem, error.explanation.hint ?? "")
      guard console.isInteractive else {
        throw CommandError(.failed, problem, hint: "\(hint) Or pass --no-tpm to go on without it.")
      }
      _ = console.report(error)
      console.note("Without the TPM, a short PIN can be guessed from an image of this disk.")
      guard try console.askYesOrNo("Go on without it?") else {
        throw CommandError(.failed, "nothing was changed")
      }
      return .device
    }
  }
}

extension Binding {
  var summary: String {
    switch self {
    case .device: "a secret file on this machine"
    case .keyFile(let path): "the key file \(path)"
    case .tpm(let address): "a key in the TPM (\(address.utf8.printable))"
    case .portable: "none: the store is portable"
    }
  }
}
