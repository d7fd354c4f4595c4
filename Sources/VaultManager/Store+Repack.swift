import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

/// The recovery keys of a repacked store.
public struct RepackedKeys: Sendable {
  /// For each PIN that was given, the new key of its vault.
  public let vaults: [RecoveryKey]
  public let decoy: RecoveryKey?
}

extension Store {
  private struct Kept {
    let vault: Vault
    var pins: [PIN]
  }

  /// Copies the vaults of `pins` into a new store, with a new ID and new keys. Twins stay twins,
  /// and `decoyPIN` gives the first vault a new one. It burns nothing and arms nothing.
  public func repack(
    to path: FilePath, keeping pins: [PIN], decoyPIN: PIN? = nil, allowWeak: Bool = false,
    job: Job = Job()
  ) throws -> RepackedKeys {
    guard !path.exists else { throw StoreError.exists(path: path.description) }
    guard !pins.isEmpty else { throw PINError.empty }
    try decoyPIN?.checkFit(portable: info.isPortable, allowWeak: allowWeak)
    guard !pins.contains(where: { $0 == decoyPIN }) else { throw StoreError.samePIN }
    let vaults = try untouchedVaults(at: pins.map { try lookUp($0).keystone })
    let pairs = Self.pairs(of: vaults, pins: pins)
    guard decoyPIN == nil || pairs[0].count == 1 else { throw StoreError.twinAlreadyGiven }
    let isSingle = pairs.indices.map {
      pairs[$0][0].vault.lane.isSingle && ($0 > 0 || decoyPIN == nil)
    }
    let bytes = try zip(pairs, isSingle).reduce(0) { total, pair in
      try total + (pair.0.map { try Self.bytesForCopy(of: $0.vault, single: pair.1) }.max() ?? 0)
    }
    return try Self.build(
      at: path, binding: info.binding(), cost: info.cost, bytes: bytes, environment: environment
    ) {
      new in
      let stretch = try new.info.device.prepareStretch()
      var (keys, decoyKey): ([ObjectIdentifier: RecoveryKey], RecoveryKey?) = ([:], nil)
      for (index, pair) in pairs.enumerated() {
        let lane = try new.area.newLane(single: isSingle[index])
        for (kept, lane) in zip(pair, [lane, lane.twin]) {
          keys[ObjectIdentifier(kept.vault)] = try new.draftVault(
            in: lane, copying: kept.vault, job: job
          )
          .publish(pins: kept.pins.map(stretch))
        }
        if index == 0, let decoyPIN {
          decoyKey = try new.draftVault(in: lane.twin).publish(pins: [stretch(decoyPIN)])
        }
      }
      return RepackedKeys(vaults: vaults.compactMap { keys[ObjectIdentifier($0)] }, decoy: decoyKey)
    }
  }

  /// Groups the vaults by pair, in the order in which they were first given.
  private static func pairs(of vaults: [Vault], pins: [PIN]) -> [[Kept]] {
    var pairs: [[Kept]] = []
    for (vault, pin) in zip(vaults, pins) {
      guard
        let pair = pairs.firstIndex(where: {
          $0[0].vault.lane.seat.pairKey == vault.lane.seat.pairKey
        })
      else {
        pairs.append([Kept(vault: vault, pins: [pin])])
        continue
      }
      if let known = pairs[pair].firstIndex(where: { $0.vault === vault }) {
        if !pairs[pair][known].pins.contains(pin) { pairs[pair][known].pins.append(pin) }
      } else {
        pairs[pair].append(Kept(vault: vault, pins: [pin]))
      }
    }
    return pairs
  }
}
