import Platform
import Testing
import VaultStorage

@testable import VaultManager

@Suite struct PowerLossTests {
  /// Visits power cuts after prefixes of `events`: after all in a thorough run, else after a few.
  func forEachCut(
    of events: [SimulatedDisk.Event], on start: DiskImage, _ visit: (DiskImage, Int) throws -> Void
  ) rethrows -> Int {
    var (random, synced, syncedCount, states) = (SeededRandom(events.count), start, 0, 0)
    let beforeSyncs = events.indices.filter { if case .sync = events[$0] { true } else { false } }
    let chosen = Set(
      isThorough ? Array(events.indices) : Array(beforeSyncs.shuffled(using: &random).prefix(4)))
    for count in events.indices {
      let rounds =
        !chosen.contains(count) ? 0 : !isThorough ? 1 : beforeSyncs.contains(count) ? 30 : 2
      for _ in 0..<rounds {
        try visit(synced.cutOff(during: events[syncedCount..<count], random: &random), count)
        states += 1
      }
      guard case .sync = events[count] else { continue }
      for event in events[syncedCount..<count] { synced.apply(event) }
      syncedCount = count + 1
    }
    return states
  }

  @Test(arguments: Change.all) func everyVaultIsAsBeforeOrAfter(change: Change) throws {
    let lab = try Laboratory()
    try lab.prepare { try change.prepare(lab, $0) }
    let disk = SimulatedDisk(lab.image)
    try change.perform(in: lab, on: disk)
    let (before, after) = (
      try lab.observe(SimulatedDisk(lab.image)), try lab.observe(SimulatedDisk(disk.image))
    )
    #expect(
      try lab.observe(SimulatedDisk(disk.state.withLock { $0.synced })) == after,
      "what was acknowledged is not durable")

    let states = try forEachCut(of: disk.events, on: lab.image) { image, count in
      let crashed = SimulatedDisk(image)
      // Twice, since the first opening finishes what was cut short.
      for round in 0..<(isThorough ? 2 : 1) {
        let flaw = change.flaw(in: try lab.observe(crashed), before: before, after: after)
        #expect(flaw == nil, "after event \(count), opening \(round)")
      }
      #expect(!crashed.image.hasZeros, "after event \(count)")
      #expect((crashed.image.size - Layout.rowsOffset) % Layout.rowSize == 0)
    }
    #expect(states > 0)
    report(states, "crash states, \(change.name)")
  }

  @Test func aNewStoreIsWholeOrNoStore() throws {
    let (box, disk) = (try Sandbox(), SimulatedDisk())
    box.environment.disk = { _ in disk }
    try box.createStore(decoy: true)
    let states = try forEachCut(of: disk.events, on: DiskImage()) { image, _ in
      let crashed = SimulatedDisk(image)
      box.environment.disk = { _ in crashed }
      do {
        let lists = try [PINs.real, PINs.decoy].map { try box.withVault($0) { try $0.list() } }
        #expect(lists.joined().isEmpty)
      } catch StorageError.notAStore {}
    }
    #expect(states > 0)
    report(states, "crash states, init")
  }

  @Test func aRepackedStoreIsWholeOrNoStoreAndTheOldOneUntouched() throws {
    let lab = try Laboratory()
    let (old, new, box) = (SimulatedDisk(lab.image), SimulatedDisk(), lab.box)
    let (pins, wanted) = (Laboratory.pins.prefix(3), try lab.observe(SimulatedDisk(lab.image)))
    let disks = Guarded([old, new])
    box.environment.disk = { _ in disks.withLock { $0.removeFirst() } }
    _ = try box.openStore().repack(to: box["new"], keeping: pins.map { try PIN($0) })
    #expect(old.events.isEmpty)

    func isWhole(_ image: DiskImage) throws -> Bool {
      let disk = SimulatedDisk(image)
      box.environment.disk = { _ in disk }
      let store = try Store(at: box["new"], environment: box.environment)
      defer { store.close() }
      return try pins.allSatisfy { try store.unlock(PIN($0)).fingerprints() == wanted[$0] }
    }
    #expect(try isWhole(new.state.withLock { $0.synced }))
    let states = try forEachCut(of: new.events, on: DiskImage()) { image, count in
      do {
        let matches = try isWhole(image)
        #expect(matches, "after event \(count)")
      } catch StorageError.notAStore {}
    }
    #expect(states > 0)
    report(states, "crash states, repack")
  }

  @Test func aStoreThatIsBeingDestroyedKeepsItsHeaderUntilItsKeysAreGone() throws {
    let lab = try Laboratory()
    let disk = SimulatedDisk(lab.image)
    try lab.withStore(on: disk) { try $0.destroy() }
    let header = lab.image.bytes(0..<Layout.keyTableOffset)
    let states = try forEachCut(of: disk.events, on: lab.image) { image, count in
      try lab.box.storePath.put([])
      var left = image
      if image.bytes(0..<header.count) == header {
        let crashed = SimulatedDisk(image)
        try lab.withStore(on: crashed) { try $0.destroy() }
        try lab.box.storePath.put([])
        left = crashed.state.withLock { $0.synced }
      }
      left.write(header, at: 0)
      #expect(try lab.observe(SimulatedDisk(left)).isEmpty, "after event \(count)")
    }
    #expect(states > 0)
    report(states, "crash states, wipe --all")
  }

  @Test func aNewRowIsWrittenWholeSoThatNoHoleShowsTheLane() throws {
    let lab = try Laboratory()
    let disk = SimulatedDisk(lab.image)
    try Change.growing.perform(in: lab, on: disk)
    var firstWrites: [Int: Int] = [:]
    for case .write(let offset, let bytes) in disk.events where offset >= lab.image.size {
      let row = (offset - Layout.rowsOffset) / Layout.rowSize
      firstWrites[row] = firstWrites[row] ?? bytes.count
    }
    #expect(!firstWrites.isEmpty && firstWrites.values.allSatisfy { $0 == Layout.rowSize })
  }

  @Test func theCheckCatchesACommitWithoutItsSync() throws {
    let lab = try Laboratory()
    let disk = SimulatedDisk(lab.image)
    try Change.all[1].perform(in: lab, on: disk)
    var (random, failures) = (SeededRandom(1), 0)
    for _ in 0..<20 where failures == 0 {
      let image = lab.image.cutOff(during: disk.events, random: &random)
      if (try? lab.observe(SimulatedDisk(image))) == nil { failures += 1 }
    }
    #expect(failures > 0)
  }
}
