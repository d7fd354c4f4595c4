import CryptoLayer
import LockPolicy
import Platform

extension StoreEnvironment {
  /// MVAULT_TPM, which may be "none", or else the kernel's resource manager if there is a TPM 2.0.
  static var machineTPM: String? {
    guard let chosen = Host.variable("MVAULT_TPM").map({ String(decoding: $0, as: UTF8.self) })
    else {
      return FilePath("/dev/tpmrm0").exists ? "device:/dev/tpmrm0" : nil
    }
    return chosen == "none" ? nil : chosen
  }

  /// The binding for a user who has not chosen one: the TPM if there is one, or else a secret file.
  ///
  /// Throws if there is a TPM that cannot be used. Going on with `.device` is then the user's choice.
  public func defaultBinding() throws -> Binding {
    let binding = tpm.map(Binding.tpm) ?? .device
    try binding.checkUsable()
    return binding
  }

  /// As `defaultBinding`, for a store whose binding is lost. A new chip in the old one's place serves.
  public func defaultBinding(replacing old: Binding?) throws -> Binding {
    if case .tpm? = old, let old, (try? old.checkUsable()) != nil { return old }
    return try defaultBinding()
  }
}

/// Moving a store's device record to another machine, so that all its PINs go on working there.
extension StoreInfo {
  private enum Transfer {}

  private static let transferMagic = Array("mvaultDX".utf8)
  private static let saltSize = 16
  /// The length of what `exportDevice` returns.
  public static let deviceExportSize =
    transferMagic.count + 16 + saltSize + DeviceRecord.size + SealedBox.overhead

  /// Throws unless the store has a device secret that can leave this machine.
  public func checkDeviceCanMove() throws { _ = try movableRecord() }

  /// The device record under a passphrase. For a key file that is its path, and not its secret.
  public func exportDevice(passphrase: PIN) throws -> [UInt8] {
    try passphrase.checkFit(portable: true, allowWeak: false)
    let record = try movableRecord().encoded(storeID: device.header.storeID)
    let head = Self.transferMagic + device.header.storeID + Random.bytes(Self.saltSize)
    return head
      + SealedBox.seal(record, key: try transferKey(passphrase, head: head), context: head)
  }

  /// Throws unless `bytes` is an export of this store's device record.
  public func checkDeviceExport(_ bytes: [UInt8]) throws {
    guard !isPortable else { throw DeviceMoveError.portable }
    guard bytes.count == Self.deviceExportSize, bytes.starts(with: Self.transferMagic) else {
      throw DeviceMoveError.notAnExport
    }
    guard bytes.starts(with: Self.transferMagic + device.header.storeID) else {
      throw DeviceMoveError.otherStore
    }
  }

  /// Installs an exported record. `keyFile` says where its key file is on this machine.
  /// `confirmReplacing` is called, and may throw, if the machine has a record with another secret.
  public func importDevice(
    _ bytes: [UInt8], passphrase: PIN, keyFile: FilePath? = nil, confirmReplacing: () throws -> Void
  ) throws {
    try checkDeviceExport(bytes)
    let head = Array(bytes.dropLast(DeviceRecord.size + SealedBox.overhead))
    let key = try transferKey(passphrase, head: head)
    guard let opened = SealedBox.open(Array(bytes.dropFirst(head.count)), key: key, context: head)
    else {
      throw DeviceMoveError.wrongPassphrase
    }
    var record = try DeviceRecord(decoding: opened, storeID: device.header.storeID)
    // A TPM's address can name a program, so none is taken from a file that came from elsewhere.
    if case .tpm = record { throw DeviceMoveError.notAnExport }
    if let keyFile { record = try Self.record(record, withKeyFileAt: keyFile) }
    _ = try record.secret()
    if device.recordPath.exists, (try? device.record()?.hasSameSecret(as: record)) != true {
      try confirmReplacing()
    }
    try device.install(record)
  }

  /// Notes that the store's key file is now at `path`.
  public func moveKeyFile(to path: FilePath) throws {
    let record = try Self.record(movableRecord(), withKeyFileAt: path)
    _ = try record.secret()
    try device.install(record)
  }

  private static func record(_ record: DeviceRecord, withKeyFileAt path: FilePath) throws
    -> DeviceRecord
  {
    guard case .keyFile(_, let check) = record else { throw DeviceMoveError.hasNoKeyFile }
    return .keyFile(try path.resolved(), check: check)
  }

  private func movableRecord() throws -> DeviceRecord {
    guard let record = try device.record() else { throw DeviceMoveError.portable }
    if case .tpm = record { throw DeviceMoveError.boundToTPM }
    return record
  }

  private func transferKey(_ passphrase: PIN, head: [UInt8]) throws -> Key<Transfer> {
    Key(
      try Argon2(cost: cost).hash(passphrase.text, salt: head.suffix(Self.saltSize)).derive(
        .deviceExport))
  }
}

public enum DeviceMoveError: ExplainedError, Equatable {
  case portable, boundToTPM, hasNoKeyFile, notAnExport, otherStore, wrongPassphrase

  public var explanation: Explanation {
    switch self {
    case .portable:
      Explanation(
        .failed, "the store is portable, so it has no device secret", hint: "Copy the store alone.")
    case .boundToTPM:
      Explanation(
        .failed, "the store is bound to a TPM, whose key cannot leave the chip",
        hint: "On the new machine, run 'mvault recover' with each vault's recovery key.")
    case .hasNoKeyFile:
      Explanation(
        .usage, "the store's device secret is not in a key file", hint: "Drop --key-file.")
    case .notAnExport:
      Explanation(
        .failed, "that is not a whole file from 'mvault device export'",
        hint: "Copy it again. A key file is named with --key-file.")
    case .otherStore:
      Explanation(.failed, "that is the device secret of another store", hint: "Check --store.")
    case .wrongPassphrase:
      Explanation(
        .wrongSecret, "wrong passphrase, or the file is damaged",
        hint: "Give the passphrase that was chosen at 'mvault device export', not a PIN.")
    }
  }
}
