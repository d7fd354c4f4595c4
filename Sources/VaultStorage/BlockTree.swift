import CryptoLayer
import Platform

/// An array of 4 KiB blocks under one pointer, read lazily and changed by copy-on-write.
package final class BlockTree {
  static let fanOut = Layout.sectorSize / BlockPointer.size
  static let blockLimit = 1 << 25

  /// What the root keeps of a tree.
  package struct Top: Sendable {
    package var blockCount = 0
    /// The number of levels of map blocks above the blocks themselves.
    package var height = 0
    package var pointer = BlockPointer(uniform: 0)

    init() {}

    init(from fields: inout FieldReader) throws {
      blockCount = try fields.integer(in: 0...BlockTree.blockLimit)
      height = try fields.integer(in: 0...5)
      pointer = BlockPointer(bytes: try fields.bytes(BlockPointer.size))
    }

    func write(to fields: inout FieldWriter) {
      fields.put(blockCount)
      fields.put(height)
      fields.put(pointer.bytes)
    }
  }

  struct Node: Hashable, Comparable {
    let level: Int
    let index: Int

    var parent: Node { Node(level: level + 1, index: index / BlockTree.fanOut) }
    var firstBlock: Int { index * BlockTree.span(ofLevel: level) }
    var entry: Range<Int> {
      Range(start: index % BlockTree.fanOut * BlockPointer.size, count: BlockPointer.size)
    }

    static func < (left: Node, right: Node) -> Bool {
      (left.level, left.index) < (right.level, right.index)
    }
  }

  private(set) var top: Top
  private let lane: Lane
  private let cipher: BulkCipher
  private var mapBlocks: [Node: [UInt8]] = [:]
  private var changed: [Node: [UInt8]] = [:]
  private var places: [Node: [Int]] = [:]
  private var replacedSectors: [Int] = []

  init(top: Top, lane: Lane, cipher: BulkCipher) {
    (self.top, self.lane, self.cipher) = (top, lane, cipher)
  }

  var hasChanges: Bool { !changed.isEmpty }

  /// A block that was never written is zeros.
  package func read(_ index: Int) throws -> [UInt8] {
    guard index < top.blockCount else { return [UInt8](repeating: 0, count: Layout.sectorSize) }
    return try block(at: Node(level: 0, index: index))
  }

  func write(_ index: Int, _ block: [UInt8]) throws {
    guard index < Self.blockLimit else { throw StorageError.tooLarge }
    while index >= Self.span(ofLevel: top.height) {
      top.height += 1
      changed[Node(level: top.height, index: 0)] =
        top.pointer.bytes + [UInt8](repeating: 0, count: Layout.sectorSize - BlockPointer.size)
      top.pointer = BlockPointer(uniform: 0)
    }
    top.blockCount = max(top.blockCount, index + 1)
    try change(Node(level: 0, index: index), to: block)
  }

  func modify<Value>(_ index: Int, _ body: (inout [UInt8]) -> Value) throws -> Value {
    let node = Node(level: 0, index: index)
    if changed[node] == nil { try write(index, read(index)) }
    return body(&changed[node, default: []])
  }

  /// Also lowers the tree, so that nothing shows how large it once was.
  func truncate(to count: Int) throws {
    guard count < top.blockCount else { return }
    let zeros = [UInt8](repeating: 0, count: Layout.sectorSize)
    for index in count..<top.blockCount { try write(index, zeros) }
    top.blockCount = count
    while top.height > 0, count <= Self.span(ofLevel: top.height - 1) {
      try rewrite(Node(level: top.height, index: 0))
      top.pointer = try pointer(to: Node(level: top.height - 1, index: 0))
      top.height -= 1
      changed = changed.filter {
        $0.key.level <= top.height && $0.key.firstBlock < Self.span(ofLevel: top.height)
      }
      mapBlocks = [:]
    }
  }

  /// Drops the blocks of zeros at the end.
  func trim() throws {
    var count = top.blockCount
    while count > 0, try read(count - 1).withUnsafeBytes(\.uniformByte) == 0 { count -= 1 }
    try truncate(to: count)
  }

  private static func span(ofLevel level: Int) -> Int {
    (0..<level).reduce(1) { span, _ in span * fanOut }
  }

  /// The sectors of old versions since the last call.
  func takeReplacedSectors() -> [Int] {
    defer { replacedSectors = [] }
    return replacedSectors
  }

  /// Gives sectors to the changed blocks that lack them, the top first. False if none did.
  func place(using allocate: (_ count: Int) throws -> [[Int]]) rethrows -> Bool {
    let homeless = changed.filter { node, block in
      places[node] == nil && node.firstBlock < top.blockCount
        && (node.level > 0 || block.withUnsafeBytes(\.uniformByte) == nil)
    }.keys.sorted { ($1.level, $0.index) < ($0.level, $1.index) }
    guard !homeless.isEmpty else { return false }
    for (node, sectors) in zip(homeless, try allocate(homeless.count)) { places[node] = sectors }
    return true
  }

  /// Writes the placed blocks, children before the parents that hold their keys.
  func seal(with writer: BlockWriter) throws {
    for node in changed.keys.sorted() {
      guard let block = changed.removeValue(forKey: node) else { continue }
      let pointer =
        try places[node].map { try BlockPointer(sealing: block, into: $0, with: writer) }
        ?? BlockPointer(uniform: block[0])
      if node.level > 0 { mapBlocks[node] = block }
      if node.level == top.height {
        top.pointer = pointer
      } else {
        changed[node.parent]?.replaceSubrange(node.entry, with: pointer.bytes)
      }
    }
    places = [:]
  }

  func revert(to top: Top) {
    self.top = top
    (mapBlocks, changed, places, replacedSectors) = ([:], [:], [:], [])
  }

  /// Visits every committed block that takes space, parents first, until `visit` returns false.
  func forEachBlock(_ visit: (Node, BlockPointer) throws -> Bool) throws {
    func descend(from node: Node) throws {
      let pointer = try pointer(to: node)
      guard !pointer.sectors.isEmpty, try visit(node, pointer), node.level > 0 else { return }
      for entry in 0..<Self.fanOut {
        try descend(from: Node(level: node.level - 1, index: node.index * Self.fanOut + entry))
      }
    }
    try descend(from: Node(level: top.height, index: 0))
  }

  /// Has the next commit write both copies of a block afresh, elsewhere.
  func rewrite(_ node: Node) throws { try change(node, to: block(at: node)) }

  private func change(_ node: Node, to block: [UInt8]) throws {
    if changed[node] == nil {
      if node.level < top.height, changed[node.parent] == nil { try rewrite(node.parent) }
      replacedSectors += try pointer(to: node).sectors
    }
    changed[node] = block
  }

  private func pointer(to node: Node) throws -> BlockPointer {
    guard node.level < top.height else { return top.pointer }
    return BlockPointer(bytes: Array(try block(at: node.parent)[node.entry]))
  }

  private func block(at node: Node) throws -> [UInt8] {
    if let block = changed[node] ?? mapBlocks[node] { return block }
    let block = try pointer(to: node).read(from: lane, cipher: cipher)
    if node.level > 0 { mapBlocks[node] = block }
    return block
  }
}
