import Platform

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
  case tpm(TPMKey)

  private static let magic = Array("mvaultDR".utf8)
  package static let size = 8192
  private static let keyFileSizes = 32...(1 << 20)

  /// A new record for `binding`. Nil for a portable store.
  package static func make(_ binding: Binding) throws -> DeviceRecord? {
    switch binding {
    case .portable:
      return nil
    case .device:
      return .secret(.random())
    case .tpm(let address):
      return .tpm(try TPMKey(creatingAt: address))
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
    switch try fields.integer(in: 1...3) {
    case 1:
      self = .secret(try fields.key())
    case 2:
      let check = try fields.secret(32)
      self = .keyFile(FilePath(bytes: try fields.bytes(fields.integer(in: 1...4096))), check: check)
    default:
      self = .tpm(try TPMKey(from: &fields))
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
    try encoded(storeID: storeID).withBytes { try path.writeAtomically($0, replacing: replacing) }
  }

  package func encoded(storeID: [UInt8]) -> SecureBytes {
    FieldWriter.checkedRecord(size: Self.size) { fields in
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
      case .tpm(let key):
        fields.put(3)
        key.write(to: &fields)
      }
    }
  }

  /// Whether the PINs that work under one of two records that can move work under the other.
  package func hasSameSecret(as other: DeviceRecord) -> Bool {
    switch (self, other) {
    case (.secret(let mine), .secret(let theirs)): mine == theirs
    case (.keyFile(_, let mine), .keyFile(_, let theirs)): mine == theirs
    default: false
    }
  }

  package var binding: Binding {
    switch self {
    case .secret: .device
    case .keyFile(let path, _): .keyFile(path)
    case .tpm(let key): .tpm(key.address)
    }
  }

  /// The secret itself. Throws, before any try is charged, if it is absent or not the right one.
  package func secret() throws -> any DeviceSecret {
    switch self {
    case .secret(let key):
      return key
    case .tpm(let key):
      return try key.load()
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
