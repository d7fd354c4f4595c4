import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

@testable import VaultManager

/// A store on simulated disks, with a vault, its twin and a partner, that opens without Argon2id.
final class Laboratory {
  /// For each secret that opens something, all that its vault holds.
  typealias Observation = [String: [String: Int]]

  static let pins = [PINs.real, PINs.decoy, PINs.partner, PINs.duress, PINs.new]

  let box: Sandbox
  let clock = FakeClock()
  private(set) var image = DiskImage()
  private(set) var locators: [String: Locator] = [:]
  var recoveryKeys: [String: RecoveryKey] = [:]

  init() throws {
    box = try Sandbox()
    box.environment.clock = clock
    let disk = SimulatedDisk()
    box.environment.disk = { _ in disk }
    let keys = try box.createStore(decoy: true)
    (recoveryKeys["real key"], recoveryKeys["decoy key"]) = (keys.vault, keys.decoy)
    image = disk.image
    try prepare { store in
      let stretch = try store.info.device.prepareStretch()
      for pin in Self.pins { locators[pin] = try stretch(PIN(pin)) }
      try store.createVault(NewVault(pin: PIN(PINs.partner)))
      for (seed, pin) in Self.pins.prefix(3).enumerated() {
        let vault = try open(pin, in: store).vault
        for (name, size) in [
          ("a", 10), ("folder/b", 5000), ("folder/c", 70_000), ("folder/deep/empty", 0),
        ] {
          try vault.write(noise(size, seed: seed + size), to: VaultPath(name))
        }
        try vault.changeTags(of: ["a"], adding: ["tag \(seed)"])
      }
    }
  }

  /// Changes the image that experiments start from.
  func prepare(_ body: (Store) throws -> Void) throws {
    let disk = SimulatedDisk(image)
    try withStore(on: disk, body)
    image = disk.image
  }

  func withStore<Value>(on disk: SimulatedDisk, _ body: (Store) throws -> Value) throws -> Value {
    clock.advance(.seconds(86400))
    box.environment.disk = { _ in disk }
    let store = try box.openStore()
    defer { store.close() }
    return try body(store)
  }

  func open(_ pin: String, in store: Store) throws -> Authorization {
    guard let match = try store.match(locators[pin]!) else {
      throw AttemptError.wrongPIN(lockout: .zero)
    }
    return try store.open(match)
  }

  /// Tries every secret. The duress PIN is only looked up.
  func observe(_ disk: SimulatedDisk) throws -> Observation {
    try withStore(on: disk) { store in
      var (observation, vaults): (Observation, [String: Vault]) = ([:], [:])
      for (name, key) in recoveryKeys {
        vaults[name] = try store.entrance(for: key).flatMap { try unlessWiped(store, $0.keystone) }
      }
      for pin in Self.pins {
        guard let match = try store.match(locators[pin]!),
          let vault = try unlessWiped(store, match.keystone)
        else { continue }
        vaults[pin] = pin == PINs.duress ? vault : try store.open(match).vault
      }
      var contents: [ObjectIdentifier: [String: Int]] = [:]
      for (name, vault) in vaults {
        contents[ObjectIdentifier(vault)] =
          try contents[ObjectIdentifier(vault)] ?? vault.fingerprints()
        observation[name] = contents[ObjectIdentifier(vault)]
      }
      return observation
    }
  }

  private func unlessWiped(_ store: Store, _ keystone: Keystone) throws -> Vault? {
    do { return try store.vault(at: keystone) } catch StorageError.rootDamaged { return nil }
  }
}

extension Vault {
  /// Every path, with a hash of its content and tags.
  func fingerprints() throws -> [String: Int] {
    var all: [String: Int] = ["/": try settings().label.hashValue]
    for item in try list(recursively: true) {
      var hasher = Hasher()
      if item.kind == .file { try read(item.path).withUnsafeBytes { hasher.combine(bytes: $0) } }
      hasher.combine(try tags(of: item))
      all[item.path.description] = hasher.finalize()
    }
    return all
  }

  /// The plaintext of every page of the catalog, the free ones too.
  func reachableBlocks() throws -> [[UInt8]] {
    try catalog.read { try (0..<volume.root.catalog.blockCount).map(volume.catalog.read) }
  }
}
