import CryptoLayer

extension Binding {
  /// As scripts and pages know it.
  package var name: String {
    switch self {
    case .device: "device"
    case .keyFile: "key-file"
    case .tpm: "tpm"
    case .portable: "portable"
    }
  }
}
