import Platform

/// A key that only one TPM can use, and how often each PIN passes through it. The chip holds
/// nothing of it between uses.
package struct TPMKey: Sendable {
  /// How long one guess should keep the chip busy.
  private static let guessTime = Duration.milliseconds(250)
  /// The most that an owner should wait for it, where encrypting the traffic is the slow part.
  private static let longestWait = Duration.seconds(1)
  private static let roundLimits = 2...100_000
  private static let fieldLimit = 1800

  package let address: String
  package let rounds: Int
  /// What the rounds took when the key was made, asked for in the fastest way.
  package let chipTime: Duration
  /// The public area of the storage key, to which all traffic is encrypted.
  private let parent: [UInt8]
  private let publicArea: [UInt8]
  private let wrapped: [UInt8]

  /// Throws if no key could be made at `address`.
  package static func probe(_ address: String) throws {
    try TPM(at: address).startSession(pinned: nil)
  }

  /// What a guess costs under a key that is made at `address`. Zero if none can be.
  package static func guessSeconds(at address: String) -> Double {
    ((try? TPMKey(creatingAt: address).chipTime) ?? .zero) / .seconds(1)
  }

  init(creatingAt address: String) throws {
    guard (1...Self.fieldLimit).contains(address.utf8.count) else {
      throw DeviceError.tpm(address, .absent)
    }
    let chip = try TPM(at: address)
    self.address = address
    parent = try chip.startSession(pinned: nil)
    (publicArea, wrapped) = try chip.createKey()
    try chip.loadKey(publicArea: publicArea, wrapped: wrapped)
    // A guesser has no need to encrypt, so it is the plain command that has to take the time.
    let (plain, encrypted) = (
      try Self.timeRound(of: chip, encrypted: false), try Self.timeRound(of: chip, encrypted: true)
    )
    let wanted = min(Self.guessTime / plain, Self.longestWait / encrypted).rounded(.up)
    rounds = max(Self.roundLimits.lowerBound, Int(min(wanted, Double(Self.roundLimits.upperBound))))
    chipTime = plain * rounds
  }

  init(from fields: inout FieldReader) throws {
    func field() throws -> [UInt8] { try fields.bytes(fields.integer(in: 1...Self.fieldLimit)) }
    address = String(decoding: try field(), as: UTF8.self)
    (parent, publicArea, wrapped) = (try field(), try field(), try field())
    rounds = try fields.integer(in: Self.roundLimits)
    chipTime = .microseconds(try fields.integer(in: 0...1 << 40))
  }

  func write(to fields: inout FieldWriter) {
    for field in [Array(address.utf8), parent, publicArea, wrapped] {
      fields.put(field.count)
      fields.put(field)
    }
    fields.put(rounds)
    fields.put(Int(chipTime / .microseconds(1)))
  }

  /// Loads the key, which shows whether this is the chip that made it.
  func load() throws -> any DeviceSecret {
    let chip = try TPM(at: address)
    try chip.startSession(pinned: parent)
    try chip.loadKey(publicArea: publicArea, wrapped: wrapped)
    return Loaded(chip: chip, rounds: rounds)
  }

  /// The fastest of several, so that a busy moment does not weaken the key for good.
  private static func timeRound(of chip: TPM, encrypted: Bool) throws -> Duration {
    var (digest, times) = (Random.bytes(TPM.digestSize), [Duration]())
    let end = ContinuousClock.now + .milliseconds(60)
    while times.count < 4 || .now < end {
      times.append(
        try ContinuousClock().measure {
          try digest.withUnsafeMutableBytes { try chip.chain($0, rounds: 1, encrypted: encrypted) }
        })
    }
    return max(times.min() ?? .zero, .microseconds(1))
  }

  private struct Loaded: DeviceSecret {
    let chip: TPM
    let rounds: Int

    /// The chip sees only a hash of the stretched PIN, so what it returns is of no use alone.
    func bind(_ stretchedPIN: SecureBytes) throws -> SecureBytes {
      let end = try SecureBytes(count: TPM.digestSize) { digest in
        stretchedPIN.derive(.tpmChain).withBytes(digest.copyMemory)
        try chip.chain(digest, rounds: rounds)
      }
      return stretchedPIN.derive(.tpmBinding, context: end)
    }
  }
}
