import Platform
import Testing
import VaultStorage

@testable import VaultManager

@Suite struct DamageTests {
  let pins = [PINs.real, PINs.decoy, PINs.partner]

  /// For each sector of the file that holds content, whose it is: "PIN path".
  func owners(in lab: Laboratory) throws -> [Int: Set<String>] {
    try lab.withStore(on: SimulatedDisk(lab.image)) { store in
      var owners: [Int: Set<String>] = [:]
      for pin in pins {
        let vault = try lab.open(pin, in: store).vault
        for item in try vault.list(recursively: true) {
          for sector in try vault.catalog.read({ try vault.catalog.slices(of: item.id) }).flatMap(
            \.sectors)
          {
            owners[vault.lane.offset(ofSector: sector) / Layout.sectorSize, default: []].insert(
              "\(pin) \(item.path)")
          }
        }
      }
      return owners
    }
  }

  func verifyAll(_ disk: SimulatedDisk, in lab: Laboratory) throws -> (
    hurt: Set<String>, weakened: Int
  ) {
    try lab.withStore(on: disk) { store in
      var (hurt, weakened): (Set<String>, Int) = ([], 0)
      for pin in pins {
        let vault = try lab.open(pin, in: store).vault
        #expect(try vault.list(recursively: true).count == 6)
        let report = try vault.verify()
        hurt.formUnion(report.damaged.map { "\(pin) \($0.name)" })
        weakened += report.weakened
      }
      return (hurt, weakened)
    }
  }

  @Test func oneBadSectorHurtsOnlyTheItemsInIt() throws {
    let lab = try Laboratory()
    let (owners, probe) = (try owners(in: lab), SimulatedDisk(lab.image))
    _ = try verifyAll(probe, in: lab)
    var random = SeededRandom(1)
    let used = Set(
      probe.state.withLock { $0.reads }.filter { $0.count <= Layout.sectorSize }.map {
        $0.lowerBound / Layout.sectorSize
      })
    let roots =
      [0, 1].flatMap { Home(anchor: 0, side: Side(rawValue: $0)!).rootOffsets }
      + Layout.headerOffsets + [Layout.rowsOffset]
    let some = used.filter { $0 * Layout.sectorSize >= Layout.rowsOffset }.sorted().shuffled(
      using: &random
    ).prefix(14)
    let sectors =
      isThorough
      ? Array(0..<lab.image.size / Layout.sectorSize)
      : roots.map { $0 / Layout.sectorSize } + some + owners.keys.sorted().prefix(3)
    for sector in sectors {
      let place = Range(start: sector * Layout.sectorSize, count: Layout.sectorSize)
      let flipped = lab.image.bytes(place).map { ~$0 }
      let damages = [[UInt8](repeating: 0, count: place.count), flipped]
      for damage in isThorough && (used.contains(sector) || owners[sector] != nil)
        ? damages : [damages[sector % 2]]
      {
        var image = lab.image
        image.write(damage, at: place.lowerBound)
        let disk = SimulatedDisk(image)
        let first = try verifyAll(disk, in: lab)
        #expect(first.hurt == owners[sector] ?? [], "sector \(sector)")
        if first.weakened > 0 {
          #expect(try verifyAll(disk, in: lab).weakened == 0, "sector \(sector) was not mended")
        }
      }
    }
    report(sectors.count, "damaged sectors")
  }

  @Test func swappedAndStaleBlocksAreDetected() throws {
    let lab = try Laboratory()
    let old = lab.image
    try lab.prepare { store in
      let vault = try lab.open(PINs.real, in: store).vault
      try vault.remove(["folder/c"])
      try vault.write(noise(3 * Layout.chunkSize), to: "folder/c")
    }
    let offsets = try owners(in: lab).filter { $1.contains("\(PINs.real) folder/c") }.keys.sorted()
      .map { $0 * Layout.sectorSize }
    let (first, second) = (
      Range(start: offsets[0], count: Layout.sealedChunkSize),
      Range(start: offsets[16], count: Layout.sealedChunkSize)
    )
    var (swapped, stale, staleRoot) = (lab.image, lab.image, lab.image)
    swapped.write(lab.image.bytes(first), at: second.lowerBound)
    swapped.write(lab.image.bytes(second), at: first.lowerBound)
    stale.write(old.bytes(first), at: first.lowerBound)
    for image in [swapped, stale] {
      #expect(try verifyAll(SimulatedDisk(image), in: lab).hurt == ["\(PINs.real) folder/c"])
    }

    for side in [Side.first, .second] {
      let offset = Home(anchor: 0, side: side).rootOffsets[0]
      staleRoot.write(old.bytes(Range(start: offset, count: Layout.sectorSize)), at: offset)
    }
    #expect(try lab.observe(SimulatedDisk(staleRoot)) == lab.observe(SimulatedDisk(lab.image)))
  }

  @Test func aDamagedItemIsNamedLeftOutAndRemovable() throws {
    let box = try Sandbox()
    try box.initialize()
    let offset = try box.withVault { vault in
      try vault.write(noise(200_000), to: "hurt")
      try vault.write(noise(1000), to: "whole")
      let slice = try vault.catalog.read {
        try vault.catalog.slices(of: vault.item(at: "hurt").id)[0]
      }
      return vault.lane.offset(ofSector: slice.sectors.upperBound - 2)
    }
    try box.storePath.patch([0, 0, 0, 0, 0, 0, 0, 0], at: offset)
    try box.mvault("unlock", secrets: [PINs.real]).succeeding()
    for command in [["cat", "hurt"], ["verify"], ["get", "/", "--out", "out"]] {
      let outcome = try box.mvault(command)
      #expect(
        outcome.status == 5 && (outcome.output + outcome.error).contains("hurt"), "\(outcome)")
    }
    #expect(try noise(200_000).starts(with: box.mvault("cat", "hurt").bytes))
    #expect(try box["out"].open(.folder).names() == [Array("whole".utf8)])
    try box.shell("mvault rm hurt; mvault verify")
  }

  @Test func aStoreCutShortGivesUpWhatIsLeft() throws {
    let box = try Sandbox()
    try box.initialize()
    try box.withVault { vault in
      for number in 0..<6 { try vault.write(noise(2 << 20, seed: number), to: "file-\(number)") }
    }
    let store = try box.storePath.open(.readWrite)
    try store.resize(to: store.status().size - Layout.rowSize - 12345)
    let outcome = try box.mvault("get", "/", "--out", "out", secrets: [PINs.real])
    #expect(outcome.status == 5 && outcome.error.contains("file-5"), "\(outcome)")
    #expect(try box["out/file-0"].content() == noise(2 << 20, seed: 0))

    // Another pair now grows into the rows that were lost.
    try box.mvault("create", secrets: [PINs.partner]).succeeding()
    try box.withVault(PINs.partner) { try $0.write(noise(9 << 20), to: "theirs") }
    try box.withVault { try $0.write(noise(9 << 20, seed: 2), to: "mine") }
    #expect(try box.withVault(PINs.partner) { try $0.verify().isWhole })
    #expect(try box.withVault { try $0.read("mine") } == noise(9 << 20, seed: 2))
  }
}
