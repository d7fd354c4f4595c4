import CryptoLayer
import Platform

/// Names the 20 cells of a record.
package struct Seed: Equatable, Sendable {
  package static let size = 16
  package let secret: SecureBytes

  package init(_ secret: SecureBytes) { self.secret = secret }
  package static func random() -> Seed { Seed(SecureBytes(randomCount: size)) }

  /// The first 20 distinct numbers in the seed's stream.
  package func cells(among cellCount: Int = Layout.cellCount) -> [Int] {
    var cells: [Int] = []
    var counter = 0
    while cells.count < Layout.recordPositions {
      let context = SecureBytes(copying: counter.littleEndianBytes)
      secret.derive(.cells, context: context, count: 64).withBytes { digest in
        for offset in stride(from: 0, to: digest.count, by: 4) {
          let number = UInt32(
            littleEndian: digest.loadUnaligned(fromByteOffset: offset, as: UInt32.self))
          if !cells.contains(Int(number) % cellCount) { cells.append(Int(number) % cellCount) }
        }
      }
      counter += 1
    }
    return Array(cells.prefix(Layout.recordPositions))
  }
}

/// Where a record is, and the key that opens it.
package struct Locator: Equatable, Sendable {
  package let seed: Seed
  package var key: Key<Locator>

  package init(seed: Seed, key: Key<Locator>) { (self.seed, self.key) = (seed, key) }
  package static func random() -> Locator { Locator(seed: .random(), key: .random()) }

  package init(from fields: inout FieldReader) throws {
    self.init(seed: Seed(try fields.secret(Seed.size)), key: try fields.key())
  }

  package init(derivedFrom secret: SecureBytes, for label: Label) {
    let derived = secret.derive(label, count: Seed.size + Key<Locator>.size)
    self.init(seed: Seed(derived[0..<Seed.size]), key: Key(derived[Seed.size..<derived.count]))
  }

  package func write(to fields: inout FieldWriter) {
    fields.put(seed.secret)
    fields.put(key)
  }
}

/// The cells in which all vaults keep their records, unaware of each other.
package struct KeyTable: Sendable {
  /// One version of a record, and the number of cells that hold it.
  package struct Version {
    package let content: SecureBytes
    package var copies: Int
  }

  /// A record ready to be written: some of its positions get a copy, and the rest random bytes.
  package struct Draft {
    fileprivate var cells: [(index: Int, box: [UInt8]?)]

    package var firstHalf: Draft { Draft(cells: Array(cells.prefix(cells.count / 2))) }
    package var secondHalf: Draft { Draft(cells: Array(cells.dropFirst(cells.count / 2))) }
  }

  private let file: StoreFile

  package init(file: StoreFile) { self.file = file }

  /// Every distinct version of the record. None, if there is no such record.
  package func read(_ type: BoxType, at locator: Locator) throws -> [Version] {
    var versions: [Version] = []
    _ = try SecureBytes(count: Layout.recordSize) { content in
      _ = try soundCopies(at: locator.seed.cells()) { cell -> Void? in
        let box = try file.read(Layout.cellSize, at: offset(of: cell))
        let context = file.context(type, at: offset(of: cell))
        guard SealedBox.open(box, key: locator.key, context: context, into: content) else {
          return nil
        }
        if let known = versions.firstIndex(where: { $0.content.matches(content.readOnly) }) {
          versions[known].copies += 1
        } else {
          versions.append(Version(content: SecureBytes(copying: content), copies: 1))
        }
        return ()
      }
    }
    return versions
  }

  /// Picks 16 to 20 positions at random, none in `avoided`, so a missing copy proves nothing.
  package func draft(
    _ type: BoxType, _ content: SecureBytes, at locator: Locator, avoiding avoided: Set<Int>
  )
    -> Draft
  {
    let cells = locator.seed.cells()
    let count = Int.random(in: Layout.minimumCopies...Layout.recordPositions)
    let kept = cells.filter { !avoided.contains($0) }.shuffled().prefix(count)
    return Draft(
      cells: cells.map { cell in
        let context = file.context(type, at: offset(of: cell))
        return (
          cell,
          kept.contains(cell) ? SealedBox.seal(content, key: locator.key, context: context) : nil
        )
      })
  }

  /// Writes durably. The copies go first, or a crash could erase the last of the old ones.
  package func write(_ drafts: Draft...) throws {
    let cells = drafts.flatMap(\.cells)
    for case (let cell, let box?) in cells { try file.write(box, at: offset(of: cell)) }
    try file.sync()
    try erase(cells.filter { $0.box == nil }.map(\.index))
  }

  /// Overwrites the cells with random bytes, durably.
  package func erase(_ cells: some Sequence<Int>) throws {
    for cell in cells { try file.write(Random.bytes(Layout.cellSize), at: offset(of: cell)) }
    try file.sync()
  }

  private func offset(of cell: Int) -> Int { Layout.keyTableOffset + cell * Layout.cellSize }
}
