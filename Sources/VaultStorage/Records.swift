import CryptoLayer
import LockPolicy

/// Which lane of each of its pair's rows a vault owns.
package enum Side: Int, Sendable {
  case first, second
  /// A single vault, which has no lane beside it.
  case both

  package var opposite: Side { self == .first ? .second : .first }
}

/// Where a vault's root is: in the pair's first row, its anchor.
package struct Home: Hashable, Sendable {
  package let anchor: Int
  package let side: Side

  package init(anchor: Int, side: Side) { (self.anchor, self.side) = (anchor, side) }

  init(from fields: inout FieldReader) throws {
    anchor = try fields.integer(in: 0...Layout.rowLimit - 1)
    guard let side = Side(rawValue: try fields.integer(in: 0...2)) else { throw MalformedRecord() }
    self.side = side
  }

  func write(to fields: inout FieldWriter) {
    fields.put(anchor)
    fields.put(side.rawValue)
  }

  /// The first and the last sector after the lane's stamp.
  package var rootOffsets: [Int] {
    let lane = Layout.offset(ofRow: anchor, lane: side == .second ? 1 : 0)
    return [lane + Layout.sectorSize, lane + Layout.slotSize]
  }
}

/// What a PIN leads to. Every PIN has burn seeds; those of an ordinary PIN are random.
package struct PINRecord: Equatable, Sendable {
  package var keystone: Locator
  package var burns: [Seed]

  package init(keystone: Locator, burns: [Seed] = [.random(), .random()]) {
    (self.keystone, self.burns) = (keystone, burns)
  }

  package init(from fields: inout FieldReader) throws {
    keystone = try Locator(from: &fields)
    burns = try (0..<2).map { _ in Seed(try fields.secret(Seed.size)) }
  }

  package func write(to fields: inout FieldWriter) {
    keystone.write(to: &fields)
    for seed in burns { fields.put(seed.secret) }
  }

  package var encoded: SecureBytes { FieldWriter.record(size: Layout.recordSize, write) }
  package var burnCells: [Int] { burns.flatMap { $0.cells() } }
}

/// What both of a vault's keystones hold.
package struct Keystone: Sendable {
  package let masterKey: Key<Master>
  package let home: Home

  package init(masterKey: Key<Master>, home: Home) {
    (self.masterKey, self.home) = (masterKey, home)
  }

  package init(decoding content: SecureBytes) throws {
    var fields = FieldReader(content)
    self.init(masterKey: try fields.key(), home: try Home(from: &fields))
  }

  package var encoded: SecureBytes {
    FieldWriter.record(size: Layout.recordSize) {
      $0.put(masterKey)
      home.write(to: &$0)
    }
  }
}
