import Glibc
import Platform
import Synchronization
import Testing
import VaultManager
import VaultStorage

/// The file logic under the mount. It needs no FUSE.
@Suite struct LiveTreeTests {
  /// A disk that counts what is written to it, and that can fill up or lose its power.
  private final class MeteredDisk: Disk {
    final class Meter: Sendable {
      let written = Atomic(0)
      let writesLeft = Atomic(Int.max)
      let sizeLimit = Atomic(Int.max / 2)
    }

    let base: any Disk
    let meter: Meter

    init(_ base: any Disk, _ meter: Meter) { (self.base, self.meter) = (base, meter) }

    var isWritable: Bool { base.isWritable }
    func size() throws -> Int { try base.size() }
    func sync() throws { try checkPower() }
    func availableBytes() throws -> Int? { try meter.sizeLimit.load(ordering: .relaxed) - size() }
    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
      try base.read(into: buffer, at: offset)
    }

    func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws -> Int {
      meter.writesLeft.subtract(1, ordering: .relaxed)
      try checkPower()
      meter.written.add(bytes.count, ordering: .relaxed)
      return try base.write(bytes, at: offset)
    }

    func resize(to size: Int) throws {
      try checkPower()
      guard size <= meter.sizeLimit.load(ordering: .relaxed) else {
        throw SystemError(code: ENOSPC, operation: "grow", subject: "the store")
      }
      try base.resize(to: size)
    }

    private func checkPower() throws {
      if meter.writesLeft.load(ordering: .relaxed) < 0 {
        throw SystemError(code: EIO, operation: "write", subject: "the store")
      }
    }
  }

  private let box: Sandbox
  private let meter = MeteredDisk.Meter()

  init() throws {
    box = try Sandbox()
    try box.createStore()
    box.environment.disk = { [meter] in MeteredDisk($0, meter) }
  }

  @Test func changingOneByteRewritesOneChunkAndShredsTheOldOne() throws {
    var content = noise(12 << 20)
    try box.withVault { vault in
      try vault.write(content, to: "a")
      let old = try #require(vault.firstSlice(of: "a").clamped(to: 1_000_000..<1_000_001))
      #expect(try vault.canDecrypt(old))
      let (tree, before) = (try LiveTree(vault), meter.written.load(ordering: .relaxed))
      try tree.edit("a") { try tree.write([7], to: $0, at: 1_000_000) }
      try tree.close()
      // The chunk, the random bytes over the old one, and two commits.
      #expect(meter.written.load(ordering: .relaxed) - before < 2 * 65536 + 200_000)
      #expect(try !vault.canDecrypt(old))
      content[1_000_000] = 7
      #expect(try vault.read("a") == content)
    }
  }

  @Test func whatIsCutOffIsShreddedAndItsSpaceComesBack() throws {
    try box.withVault { vault in
      try vault.write(noise(1 << 20), to: "a")
      let old = try #require(vault.firstSlice(of: "a").clamped(to: 100_001..<100_002))
      let (tree, free) = (try LiveTree(vault), try vault.statistics().freeBytes)
      try tree.edit("a") { try tree.resize($0, to: 100_000) }
      try tree.edit("a") { try tree.resize($0, to: 200_000) }
      try tree.close()
      #expect(try !vault.canDecrypt(old))
      #expect(try vault.statistics().freeBytes - free > 900_000)
      #expect(
        try vault.read("a") == noise(1 << 20).prefix(100_000)
          + [UInt8](repeating: 0, count: 100_000))
    }
  }

  @Test func smallSyncedAppendsDoNotEachTakeASector() throws {
    try box.withVault { vault in
      let tree = try LiveTree(vault)
      for line in 0..<50 {
        try tree.edit("log") {
          try tree.write([UInt8(line)], to: $0, at: line)
          try tree.sync($0)
        }
      }
      try tree.close()
      #expect(try vault.firstSlice(of: "log").extent == 0..<50)
      #expect(try vault.read("log") == (0..<50).map(UInt8.init))
    }
  }

  @Test func aPowerCutLeavesAllOfTheStepsOrNoneAndNoOldChunk() throws {
    let original = noise(300_000)
    var (changed, outcomes, isFinished) = (original, Set<Bool>(), false)
    changed[70_000] = 7
    for writes in stride(from: 0, to: 200, by: isThorough ? 1 : 2) where !isFinished {
      let old = try box.withVault { vault in
        try vault.write([], to: "a")
        try vault.write(original, to: "a")
        try vault.write([1], to: "b")
        let old = try #require(vault.firstSlice(of: "a").clamped(to: 70_000..<70_001))
        let tree = try LiveTree(vault)
        try tree.edit("a") { try tree.write([7], to: $0, at: 70_000) }
        try tree.edit("draft") { try tree.write([2], to: $0, at: 0) }
        try tree.perform {
          try tree.rename(
            Array("draft".utf8), in: tree.item(0), to: Array("b".utf8), in: tree.item(0),
            onClash: .replace)
        }
        meter.writesLeft.store(writes, ordering: .relaxed)
        isFinished = (try? tree.close()) != nil
        return old
      }
      meter.writesLeft.store(.max, ordering: .relaxed)
      try box.withVault { vault in
        let isNew = try vault.read("b") == [2]
        outcomes.insert(isNew)
        #expect(try vault.read("a") == (isNew ? changed : original))
        #expect(try vault.canDecrypt(old) == !isNew)
        #expect(try vault.list().count == 2 && vault.verify().isWhole)
      }
    }
    #expect(isFinished && outcomes == [false, true])
  }

  @Test func aFullDiskFailsOnlyTheWriteThatDoesNotFit() throws {
    meter.sizeLimit.store(try box.storePath.status().size + (20 << 20), ordering: .relaxed)
    try box.withVault { vault in
      let (tree, block) = (try LiveTree(vault), noise(1 << 20))
      var accepted = 0
      do {
        while accepted < 40 << 20 {
          try tree.edit("a") { try tree.write(block, to: $0, at: accepted) }
          accepted += block.count
        }
      } catch let error as SystemError where error.isOutOfSpace {}
      #expect((6 << 20...14 << 20).contains(accepted))
      #expect(try vault.read("a").count == accepted)
      try tree.perform { try tree.remove(Array("a".utf8), from: tree.item(0), isFolder: false) }
      try tree.edit("b") { try tree.write(block, to: $0, at: 0) }
      try tree.close()
      #expect(try vault.read("b") == block)
    }
  }

  @Test func aLongIndexedTextCanBeRemovedFromAFullDisk() throws {
    try box.withVault { vault in
      try vault.makeFolders((0..<100).map { "\($0)" })
      func index(_ number: Int, words: Int) throws {
        let text = String(repeating: "lorem ", count: words)
        try vault.catalog.write {
          try vault.catalog.setText(text, of: vault.item(at: "\(number)").id, source: "content")
        }
      }
      for number in 0..<2 { try index(number, words: 200_000) }
      meter.sizeLimit.store(try box.storePath.status().size, ordering: .relaxed)
      try #require((2..<100).contains { (try? index($0, words: 20_000)) == nil })
      try vault.remove(["0"])
      #expect(try vault.verify().isWhole)
    }
  }

  /// A disk that is nearly full makes the tree commit between any two steps.
  @Test func randomEditsOnANearlyFullDiskMatchAnArray() throws {
    try box.withVault { try $0.reserve(4 << 20) }
    meter.sizeLimit.store(try box.storePath.status().size, ordering: .relaxed)
    try box.withVault { vault in
      let tree = try LiveTree(vault)
      var (random, model) = (SeededRandom(7), [UInt8]())
      for _ in 0..<(isThorough ? 5000 : 300) {
        let (position, bytes) = (
          random.number(0..<400_000), random.bytes(random.number(1..<150_000))
        )
        let isResize = random.number(0..<3) == 0
        try tree.edit("a") {
          try isResize ? tree.resize($0, to: position) : tree.write(bytes, to: $0, at: position)
        }
        model += repeatElement(0, count: max(0, position - model.count))
        model.replaceSubrange(
          position..<min(model.count, isResize ? .max : position + bytes.count),
          with: isResize ? [] : bytes)
        if random.number(0..<8) == 0 {
          try #require(try vault.read("a") == model)
          try tree.upkeep()
        }
      }
      try tree.close()
      #expect(try vault.read("a") == model)
    }
  }

  @Test func lostWritesAreReportedAtTheNextSync() throws {
    try box.withVault { vault in
      let tree = try LiveTree(vault)
      try tree.edit("a") { try tree.write(noise(9000), to: $0, at: 0) }
      meter.writesLeft.store(0, ordering: .relaxed)
      #expect(try vault.list().isEmpty)
      #expect(throws: SystemError.self) { try tree.perform { try tree.sync(tree.item(0)) } }
      meter.writesLeft.store(.max, ordering: .relaxed)
      try tree.close()
    }
  }
}

extension LiveTree {
  /// Gives `body` a file of the top folder, which is made if it is missing.
  fileprivate func edit(_ name: String, _ body: (LiveItem) throws -> Void) throws {
    try perform {
      let (name, top) = (Array(name.utf8), try item(0))
      try body(child(name, of: top) ?? create(.file, named: name, in: top, mode: 0o600))
    }
  }

  fileprivate func write(_ bytes: [UInt8], to file: LiveItem, at position: Int) throws {
    try bytes.withUnsafeBytes { try write($0, to: file, at: position) }
  }
}

extension Vault {
  fileprivate func firstSlice(of path: VaultPath) throws -> Slice {
    try catalog.read { try catalog.slices(of: catalog.item(at: path).id)[0] }
  }

  fileprivate func canDecrypt(_ slice: Slice) throws -> Bool {
    let reader = try ContentReader(lane: lane)
    return (try? reader.read(slice)) != nil
  }
}
