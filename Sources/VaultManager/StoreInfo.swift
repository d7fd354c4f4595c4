import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// What can be known of a store without a PIN, and without waiting for its lock.
public struct StoreInfo: Sendable {
  public let path: FilePath
  package let device: DeviceState

  public init(at path: FilePath, environment: StoreEnvironment = StoreEnvironment()) throws {
    let header = try Header(
      readingFrom: Store.openDisk(at: path, readOnly: true), name: path.description)
    self.init(path: path, device: DeviceState(header: header, environment: environment))
  }

  init(path: FilePath, device: DeviceState) { (self.path, self.device) = (path, device) }

  public var cost: KDFCost { device.header.cost }
  public var isPortable: Bool { device.header.isPortable }

  public func binding() throws -> Binding { try device.record()?.binding ?? .portable }

  /// How long until a PIN may be tried.
  public func lockout() throws -> Duration { try device.gate.peek().wait }

  /// Throws if no PIN could be tried now, so that nobody types one in vain.
  public func checkReady() throws {
    _ = try device.record()?.secret()
    try device.gate.checkOpen()
  }

  /// Whether wrong PINs are counted, and reported at the next unlock of any vault.
  public func reportsWrongPINs() throws -> Bool { try device.gate.peek().unreportedFailures != nil }

  public func setReportsWrongPINs(_ isOn: Bool) throws {
    try device.gate.update { $0.unreportedFailures = isOn ? $0.unreportedFailures ?? 0 : nil }
  }

  /// Leaves the same marks on the store's time and the ledger as the use of any vault, so that
  /// those marks never need another explanation.
  public func touch() {
    try? path.touch()
    if device.folder.exists { try? device.gate.update { _ in } }
  }
}
