import CryptoLayer
import LockPolicy

/// What a vault needs in order to rewrite its own part of the key table.
package struct VaultKeys: Sendable {
  /// The one PIN that is to outlast a replacement of the PIN keystone's key.
  package struct Replacement: Sendable {
    package let locator: Locator
    /// Holds the keystone's new key.
    package let record: PINRecord

    package init(locator: Locator, record: PINRecord) {
      (self.locator, self.record) = (locator, record)
    }
  }

  package var pinKeystone = Locator.random()
  package var recoveryKeystone = Locator.random()
  /// Where the current recovery key's record is.
  package var recoveryRecord: Seed
  package var replacement: Replacement?

  package init(recoveryRecord: Seed) { self.recoveryRecord = recoveryRecord }

  init(from fields: inout FieldReader) throws {
    pinKeystone = try Locator(from: &fields)
    recoveryKeystone = try Locator(from: &fields)
    recoveryRecord = Seed(try fields.secret(Seed.size))
    guard try fields.flag() else { return }
    replacement = Replacement(
      locator: try Locator(from: &fields), record: try PINRecord(from: &fields))
  }

  func write(to fields: inout FieldWriter) {
    pinKeystone.write(to: &fields)
    recoveryKeystone.write(to: &fields)
    fields.put(recoveryRecord.secret)
    fields.put(replacement != nil)
    replacement?.locator.write(to: &fields)
    replacement?.record.write(to: &fields)
  }
}

/// A vault's lane, and the key that it shares with the lane beside it.
package struct Seat: Sendable {
  package let home: Home
  package let pairKey: Key<Pair>

  init(home: Home, pairKey: Key<Pair>) { (self.home, self.pairKey) = (home, pairKey) }

  init(from fields: inout FieldReader) throws {
    self.init(home: try Home(from: &fields), pairKey: try fields.key())
  }

  func write(to fields: inout FieldWriter) {
    home.write(to: &fields)
    fields.put(pairKey)
  }
}

/// The one sector from which all of a vault is reached, and whose overwriting is a commit.
package struct Root: Sendable {
  /// Orders the two copies. It starts at a random value, so it counts nothing.
  package var generation = Int.random(in: 0..<1 << 62)
  package let seat: Seat
  package var catalog = BlockTree.Top()
  package var usage = BlockTree.Top()
  package var usedSectors = 0
  package var keys: VaultKeys
  /// The lane that the vault has moved out of, until it is wiped.
  package var abandoned: Seat?

  init(seat: Seat, keys: VaultKeys) { (self.seat, self.keys) = (seat, keys) }

  package init(decoding content: SecureBytes) throws {
    var fields = FieldReader(content)
    generation = try fields.integer(in: 0...(3 << 61))
    seat = try Seat(from: &fields)
    catalog = try BlockTree.Top(from: &fields)
    usage = try BlockTree.Top(from: &fields)
    usedSectors = try fields.integer(in: 0...Lane.sectorLimit)
    keys = try VaultKeys(from: &fields)
    if try fields.flag() { abandoned = try Seat(from: &fields) }
  }

  /// The sound copies at `home`, newest first.
  package static func copies(in file: StoreFile, at home: Home, masterKey: Key<Master>) throws
    -> [Root]
  {
    let key = key(from: masterKey)
    return try soundCopies(at: home.rootOffsets) { offset in
      try file.openSector(.root, at: offset, key: key).map(Root.init(decoding:))
    }.sorted { $0.generation > $1.generation }
  }

  /// Overwrites both copies in turn, so that one is whole at every instant.
  func write(to file: StoreFile, at home: Home, masterKey: Key<Master>) throws {
    let key = Self.key(from: masterKey)
    do {
      for offset in home.rootOffsets {
        try file.write(file.sealSector(.root, at: offset, key: key, write(to:)), at: offset)
        try file.sync()
      }
    } catch {
      // Either root may now be the one on disk, so no sector of either may be reused.
      file.stopWriting(because: error)
      throw error
    }
  }

  private func write(to fields: inout FieldWriter) {
    fields.put(generation)
    seat.write(to: &fields)
    catalog.write(to: &fields)
    usage.write(to: &fields)
    fields.put(usedSectors)
    keys.write(to: &fields)
    fields.put(abandoned != nil)
    abandoned?.write(to: &fields)
  }

  private static func key(from masterKey: Key<Master>) -> Key<Root> {
    Key(masterKey.secret.derive(.root))
  }
}
