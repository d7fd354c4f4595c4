import CryptoLayer
import Platform

/// Whom a file is encrypted to.
public enum AgeLock: Sendable {
  case passphrase(SecureBytes)
  case recipients([AgeRecipient])

  /// age's own default: 256 MiB.
  private static let workFactor = 18

  func wrap(_ fileKey: SecureBytes) throws -> [Stanza] {
    switch self {
    case .passphrase(let passphrase):
      let salt = Random.bytes(16)
      let key = try passphrase.scrypt(salt: Stanza.scryptLabel + salt, logN: Self.workFactor)
      return [
        Stanza(
          words: [Stanza.scrypt, Base64.encodeUnpadded(salt), "\(Self.workFactor)"],
          sealing: fileKey, under: key)
      ]
    case .recipients(let recipients):
      guard !recipients.isEmpty else { throw AgeError.badRecipient }
      return try recipients.map { recipient in
        let ephemeral = SecureBytes(randomCount: 32)
        guard let share = ephemeral.x25519()?.exposed,
          let shared = ephemeral.x25519(recipient.point)
        else { throw AgeError.badRecipient }
        let key = shared.hkdf(salt: share + recipient.point, info: Stanza.x25519Label)
        return Stanza(
          words: [Stanza.x25519, Base64.encodeUnpadded(share)], sealing: fileKey, under: key)
      }
    }
  }
}

/// What opens a file.
public enum AgeKey: Sendable {
  case passphrase(SecureBytes)
  case identities([AgeIdentity])

  private static let workLimit = 22

  func unwrap(_ stanzas: [Stanza]) throws -> SecureBytes {
    let isForPassphrase = stanzas.contains { $0.words[0] == Stanza.scrypt }
    // Otherwise whoever holds the other key could pass a file off as the passphrase's.
    guard !isForPassphrase || stanzas.count == 1 else { throw AgeError.headerMalformed }
    switch self {
    case .passphrase(let passphrase):
      guard isForPassphrase else { throw AgeError.needsIdentity }
      let words = stanzas[0].words
      guard words.count == 3, let salt = Base64.decode(words[1].utf8), salt.count == 16,
        let logN = Int(words[2]), logN > 0, words[2] == "\(logN)"
      else { throw AgeError.headerMalformed }
      guard logN <= Self.workLimit else { throw AgeError.tooCostly }
      if let fileKey = try stanzas[0].open(
        with: passphrase.scrypt(salt: Stanza.scryptLabel + salt, logN: logN))
      {
        return fileKey
      }
    case .identities(let identities):
      guard !isForPassphrase else { throw AgeError.needsPassphrase }
      for stanza in stanzas where stanza.words[0] == Stanza.x25519 {
        for identity in identities {
          guard stanza.words.count == 2, let share = Base64.decode(stanza.words[1].utf8),
            share.count == 32,
            let shared = identity.scalar.x25519(share),
            let point = identity.scalar.x25519()?.exposed
          else { throw AgeError.headerMalformed }
          if let fileKey = try stanza.open(
            with: shared.hkdf(salt: share + point, info: Stanza.x25519Label))
          {
            return fileKey
          }
        }
      }
    }
    throw AgeError.noMatch
  }
}

/// A public key, written `age1...`.
public struct AgeRecipient: Sendable {
  let point: [UInt8]

  init(point: [UInt8]) { self.point = point }

  public init(_ text: String) throws {
    let text = Array(text.filter { !$0.isWhitespace }.utf8)
    guard let key = text.withUnsafeBytes({ Bech32.key(in: $0, prefix: "age") }) else {
      throw AgeError.badRecipient
    }
    point = key.exposed
  }
}

/// A secret key, written `AGE-SECRET-KEY-1...`.
public struct AgeIdentity: Sendable {
  let scalar: SecureBytes

  /// The keys in a file as age-keygen writes it. Other lines are passed over.
  public static func all(in file: SecureBytes) throws -> [AgeIdentity] {
    let identities = try file.withBytes { file in
      try file.split { $0 <= 0x20 || $0 >= 0x80 }.filter {
        $0.starts(with: "AGE-SECRET-KEY-1".utf8)
      }.map { word in
        guard
          let key = Bech32.key(
            in: UnsafeRawBufferPointer(rebasing: word), prefix: "age-secret-key-")
        else { throw AgeError.badIdentity }
        return AgeIdentity(scalar: key)
      }
    }
    guard !identities.isEmpty else { throw AgeError.badIdentity }
    return identities
  }
}

/// The text form of BIP 173.
private enum Bech32 {
  private static let alphabet = Array("qpzry9x8gf2tvdw0s3jn54khce6mua7l".utf8)
  private static let generator: [UInt32] = [
    0x3B6A_57B2, 0x2650_8E6D, 0x1EA1_19FA, 0x3D42_33DD, 0x2A14_62B3,
  ]

  /// The 32 bytes that `text` spells after `prefix` and "1". Nil if its checksum is wrong.
  static func key(in text: UnsafeRawBufferPointer, prefix: String) -> SecureBytes? {
    let (dataLength, checksumLength) = (52, 6)
    let text = text.lazy.map { (0x41...0x5A).contains($0) ? $0 + 0x20 : $0 }
    let values = text.dropFirst(prefix.utf8.count + 1).map { alphabet.firstIndex(of: $0) ?? -1 }
    guard text.starts(with: (prefix + "1").utf8), values.count == dataLength + checksumLength,
      !values.contains(-1)
    else { return nil }
    var checksum: UInt32 = 1
    func absorb(_ value: Int) {
      let top = checksum >> 25
      checksum = (checksum & 0x1FF_FFFF) << 5 ^ UInt32(value)
      for bit in 0..<5 where top >> bit & 1 == 1 { checksum ^= generator[bit] }
    }
    for byte in prefix.utf8.map({ $0 >> 5 }) + [0] + prefix.utf8.map({ $0 & 31 }) {
      absorb(Int(byte))
    }
    values.forEach(absorb)
    guard checksum == 1 else { return nil }
    return SecureBytes(count: 32) { key in
      for (index, value) in values.enumerated() {
        for bit in index * 5..<index * 5 + 5 where bit < 256 && value >> (4 - bit % 5) & 1 == 1 {
          key[bit / 8] |= 0x80 >> (bit % 8)
        }
      }
    }
  }
}
