import Platform
import Testing
import VaultStorage

@testable import VaultManager

/// Random operations on three vaults, against dictionaries.
@Suite struct ModelTests {
  struct Node: Equatable {
    /// Nil for a folder.
    var content: [UInt8]?
    var tags: Set<String> = []
  }

  struct Model {
    var nodes: [VaultPath: Node] = [:]

    func isFolder(_ path: VaultPath) -> Bool {
      path.isRoot || nodes[path].map { $0.content == nil } == true
    }
    func canHold(_ folder: VaultPath) -> Bool {
      isFolder(folder) || nodes[folder] == nil && canHold(folder.parent)
    }

    mutating func makeFolders(_ path: VaultPath) {
      guard !isFolder(path) else { return }
      makeFolders(path.parent)
      nodes[path] = Node()
    }
  }

  static let words = ["ab", "abc", "bcd", "Äbc", "x"]

  /// Applies one operation to both, and checks that they agree on whether it is allowed.
  func step(_ vault: Vault, _ model: inout Model, _ random: inout SeededRandom) throws {
    func anyPath() -> VaultPath {
      VaultPath(
        (0...random.number(0..<3)).map { _ in Self.words.randomElement(using: &random)! }.joined(
          separator: "/"))
    }
    func agree(_ isAllowed: Bool, _ operation: () throws -> Void) throws -> Bool {
      if isAllowed {
        try operation()
      } else {
        #expect(throws: ItemError.self, performing: operation)
      }
      return isAllowed
    }
    let path =
      random.number(0..<3) == 0
      ? anyPath()
      : model.nodes.keys.sorted { $0.description < $1.description }.randomElement(using: &random)
        ?? anyPath()
    switch random.number(0..<10) {
    case 0..<4:
      let path = random.number(0..<4) == 0 ? path : anyPath()
      let edge = [0, 1, 4080, 4096, Layout.chunkSize, 3 * Layout.chunkSize, 1 << 21].randomElement(
        using: &random)!
      let content = random.bytes(max(0, edge + random.number(-2..<3)))
      guard
        try agree(
          model.canHold(path.parent) && !model.isFolder(path),
          { try vault.write(content, to: path) })
      else { return }
      model.makeFolders(path.parent)
      model.nodes[path, default: Node()].content = content
    case 4:
      if try agree(model.canHold(path), { try vault.makeFolders([path]) }) {
        model.makeFolders(path)
      }
    case 5:
      guard try agree(model.nodes[path] != nil, { try vault.remove([path], recursively: true) })
      else { return }
      model.nodes = model.nodes.filter { !$0.key.isWithin(path) }
    case 6, 7:
      let named = anyPath()
      let target = model.isFolder(named) ? named.appending(path.name) : named
      let isFree =
        model.nodes[target] == nil && model.isFolder(target.parent) && !target.isWithin(path)
      let isAllowed = model.nodes[path] != nil && (target == path || isFree)
      guard try agree(isAllowed, { try vault.move([path], to: named) }) else { return }
      model.nodes = Dictionary(
        uniqueKeysWithValues: model.nodes.map {
          (
            $0.isWithin(path)
              ? VaultPath(names: target.names + $0.names.dropFirst(path.names.count)) : $0, $1
          )
        })
    case 8:
      let (tag, isAdding) = (
        ["bcd", "zz"].randomElement(using: &random)!, random.number(0..<3) > 0
      )
      guard
        try agree(
          model.nodes[path] != nil,
          { try vault.changeTags(of: [path], adding: isAdding ? [tag] : [], removing: [tag]) })
      else { return }
      if isAdding {
        model.nodes[path]?.tags.insert(tag)
      } else {
        model.nodes[path]?.tags.remove(tag)
      }
    default:
      guard let content = model.nodes[path]?.content else { return }
      let range = Range(
        start: random.number(0..<content.count + 2), count: random.number(0..<100_000))
      #expect(
        try vault.read(path, range: range) == Array(content[range.clamped(to: content.indices)]))
    }
  }

  func compare(_ vault: Vault, with model: Model) throws {
    let nodes = try vault.list(recursively: true).map {
      (
        $0.path,
        Node(
          content: $0.kind == .file ? try vault.read($0.path) : nil,
          tags: Set(try vault.tags(of: $0)))
      )
    }
    let isSame = Dictionary(uniqueKeysWithValues: nodes) == model.nodes
    #expect(isSame)
    let statistics = try vault.statistics()
    #expect(statistics.items == model.nodes.count)
    #expect(statistics.usedBytes == model.nodes.values.reduce(0) { $0 + ($1.content?.count ?? 0) })
    for word in ["abc", "bc", "z", "bcd"] {
      let expected = model.nodes.filter {
        ($0.description.replacing("Ä", with: "a") + " " + $1.tags.joined(separator: " ")).contains(
          word)
      }
      #expect(Set(try vault.find(Query(word)).map(\.path)) == Set(expected.keys), "\(word)")
    }
  }

  @Test(arguments: 0..<(isThorough ? 40 : 2)) func vaultsFollowTheModel(seed: Int) throws {
    let lab = try Laboratory()
    let pins = [PINs.real, PINs.decoy, PINs.partner]
    var (random, models) = (SeededRandom(seed), [Model(), Model(), Model()])
    for round in 0..<(isThorough ? 10 : 3) {
      try lab.prepare { store in
        let vaults = try pins.map { try lab.open($0, in: store).vault }
        if round == 0 { for vault in vaults { try vault.remove([.root], recursively: true) } }
        for _ in 0..<60 {
          let index = random.number(0..<3)
          try step(vaults[index], &models[index], &random)
        }
        for (vault, model) in zip(vaults, models) { try compare(vault, with: model) }
      }
    }
    // Nothing leaks: an emptied vault uses its roots, its map and its catalog, and no more.
    try lab.prepare { store in
      let vault = try lab.open(PINs.real, in: store).vault
      try vault.remove([.root], recursively: true)
      #expect(vault.volume.root.usedSectors <= 2 * (vault.volume.root.catalog.blockCount + 4))
      #expect(
        try vault.catalog.read {
          try vault.catalog.database.first("SELECT count(*) FROM grams") { $0.integer(0) }
        } == 0)
    }
  }
}
