import Platform

/// What ties a store's PINs to one machine.
public enum Binding: Sendable {
  /// A random secret in the state folder.
  case device
  /// A secret in a file of the user's choosing, which is made if it does not exist.
  case keyFile(FilePath)
  /// Nothing: the store opens anywhere, so it needs long passphrases.
  case portable

  public var isPortable: Bool { if case .portable = self { true } else { false } }
}

public enum DeviceError: ExplainedError, Equatable {
  case missing(folder: String)
  case damaged(path: String)
  case keyFileMissing(path: String)
  case keyFileDiffers(path: String)
  case keyFileUnfit(path: String)

  public var explanation: Explanation {
    let recover = "run 'mvault recover' with your recovery key."
    return switch self {
    case .missing(let folder):
      Explanation(
        .failed, "this machine does not have the store's device secret",
        hint: "Copy \(folder) from the machine that made the store, or \(recover)")
    case .damaged(let path):
      Explanation(
        .failed, "the device secret in \(path) is damaged or belongs to another store",
        hint: "Restore that file, or \(recover)")
    case .keyFileMissing(let path):
      Explanation(
        .failed, "the key file \(path), which holds the device secret, is not there",
        hint: "Plug in the drive that holds it. If it is lost, \(recover)")
    case .keyFileDiffers(let path):
      Explanation(
        .failed, "the key file \(path) does not hold this store's device secret",
        hint: "Put the right file there, or \(recover)")
    case .keyFileUnfit(let path):
      Explanation(
        .usage, "\(path) cannot be a key file",
        hint: "Name a new file, or an ordinary one of 32 bytes to 1 MiB that never changes.")
    }
  }
}

/// The step between Argon2id and the key table that needs this machine.
package protocol DeviceSecret {
  func bind(_ stretchedPIN: SecureBytes) throws -> SecureBytes
}

extension Key: DeviceSecret where Role == DeviceRecord {
  package func bind(_ stretchedPIN: SecureBytes) -> SecureBytes {
    secret.derive(.deviceBinding, context: stretchedPIN)
  }
}

/// The file that holds a store's device secret, or says where it is.
package enum DeviceRecord {
  case secret(Key<DeviceRecord>)
  case keyFile(FilePath, check: SecureBytes)

  private static let magic = Array("mvaultDR".utf8)
  private static let size = 8192
  private static let keyFileSizes = 32...(1 << 20)

  /// A new record for `binding`. Nil for a portable store.
  package static func make(_ binding: Binding) throws -> DeviceRecord? {
    switch binding {
    case .portable:
      return nil
    case .device:
      return .secret(.random())
    case .keyFile(let path):
      if !path.exists {
        try SecureBytes(randomCount: 32).withBytes {
          try path.writeAtomically($0, replacing: false)
        }
      }
      return .keyFile(
        try path.resolved(), check: try readKeyFile(path).secret.derive(.keyFileCheck))
    }
  }

  package init(decoding record: SecureBytes, storeID: [UInt8]) throws {
    var fields = try FieldReader(checking: record)
    guard try fields.bytes(Self.magic.count + storeID.count) == Self.magic + storeID else {
      throw MalformedRecord()
    }
    switch try fields.integer(in: 1...2) {
    case 1:
      self = .secret(try fields.key())
    default:
      let check = try fields.secret(32)
      self = .keyFile(FilePath(bytes: try fields.bytes(fields.integer(in: 1...4096))), check: check)
    }
  }

  package init(readingFrom path: FilePath, storeID: [UInt8]) throws {
    guard let file = try unlessMissing({ try path.open() }) else {
      throw DeviceError.missing(folder: path.parent.description)
    }
    let record = try SecureBytes(capacity: Self.size + 1) { try file.read(into: $0, at: 0) }
    do {
      try self.init(decoding: record, storeID: storeID)
    } catch {
      throw DeviceError.damaged(path: path.description)
    }
  }

  package func write(to path: FilePath, storeID: [UInt8], replacing: Bool) throws {
    let record = FieldWriter.checkedRecord(size: Self.size) { fields in
      fields.put(Self.magic + storeID)
      switch self {
      case .secret(let key):
        fields.put(1)
        fields.put(key)
      case .keyFile(let path, let check):
        fields.put(2)
        fields.put(check)
        fields.put(path.bytes.count)
        fields.put(path.bytes)
      }
    }
    try record.withBytes { try path.writeAtomically($0, replacing: replacing) }
  }

  package var binding: Binding {
    switch self {
    case .secret: .device
    case .keyFile(let path, _): .keyFile(path)
    }
  }

  /// The secret itself. Throws, before any try is charged, if it is absent or not the right one.
  package func secret() throws -> any DeviceSecret {
    switch self {
    case .secret(let key):
      return key
    case .keyFile(let path, let check):
      guard path.exists else { throw DeviceError.keyFileMissing(path: path.description) }
      do {
        let key = try Self.readKeyFile(path)
        if key.secret.derive(.keyFileCheck) == check { return key }
      } catch DeviceError.keyFileUnfit {}
      throw DeviceError.keyFileDiffers(path: path.description)
    }
  }

  private static func readKeyFile(_ path: FilePath) throws -> Key<DeviceRecord> {
    let file = try path.open(.withoutWaiting)
    let status = try file.status()
    guard status.kind == .file, keyFileSizes.contains(status.size) else {
      throw DeviceError.keyFileUnfit(path: path.description)
    }
    let content = try SecureBytes(capacity: status.size) { try file.read(into: $0, at: 0) }
    let digest = SecureBytes(count: 32) { digest in
      content.withBytes { Hash.blake2b($0, into: digest) }
    }
    return Key(digest.derive(.keyFile))
  }
}
