import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// What one machine keeps about one store. It is the same for all vaults.
package struct DeviceState: Sendable {
  package let folder: FilePath
  package let header: Header
  private let clock: any BootClock

  package init(header: Header, environment: StoreEnvironment) {
    folder = environment.stateFolder.appending(header.storeID.hex)
    (self.header, clock) = (header, environment.clock)
  }

  package var recordPath: FilePath { folder.appending("device") }
  package var gate: AttemptGate {
    AttemptGate(ledger: folder.appending("attempts"), clock: clock, mustExist: recordPath.exists)
  }

  /// Nil for a portable store.
  package func record() throws -> DeviceRecord? {
    header.isPortable ? nil : try DeviceRecord(readingFrom: recordPath, storeID: header.storeID)
  }

  /// Ties the store to this machine, in place of any earlier record.
  func install(_ binding: Binding) throws { try install(DeviceRecord.make(binding)) }

  func install(_ record: DeviceRecord?) throws {
    try gate.create()
    try record?.write(to: recordPath, storeID: header.storeID, replacing: true)
  }

  /// Overwrites the device record, then removes the folder.
  func destroy() throws {
    if let file = try unlessMissing({ try recordPath.open(.readWrite) }) {
      try Random.bytes(file.status().size).withUnsafeBytes { try file.write($0, at: 0) }
      try file.sync()
    }
    guard let names = try unlessMissing({ try folder.open(.folder).names() }) else { return }
    for name in names { try folder.appending(name).remove() }
    try folder.removeEmptyFolder()
    try folder.syncParent()
  }

  /// Gets ready to turn a PIN into the locator of its record. All that can fail for reasons
  /// other than the PIN fails here, before a try is charged.
  package func prepareStretch() throws -> (PIN) throws -> Locator {
    let secret = try record()?.secret()
    let argon2 = try Argon2(cost: header.cost)
    return { [header] pin in
      let stretched = try argon2.hash(pin.text, salt: header.salt)
      return Locator(derivedFrom: try secret?.bind(stretched) ?? stretched, for: .pinRecord)
    }
  }
}
