import CryptoLayer
import Platform
import Synchronization
import VaultStorage

extension Vault {
  /// The SHA-256 of a file's content. It is worked out when first asked for, and then kept.
  public func sha256(of item: Item, job: Job = Job()) throws -> [UInt8] {
    guard item.kind == .file else { throw ItemError.notAFile(item.path) }
    let (digests, failures) = try digests(of: [item], job: job)
    guard let digest = digests[item.id] else {
      throw failures.first?.error ?? ItemError.changedWhileRead
    }
    return digest
  }

  /// The groups of files with the same content, the oldest of each first. Empty files and notes
  /// are left out, since their names and dates are what they are kept for.
  public func duplicates(job: Job = Job()) throws -> [[Item]] {
    let query = "SELECT size, id FROM items WHERE kind = 0 AND size > 0"
    let sizes = try catalog.read {
      try catalog.database.all(query) { (mark: $0.integer(0), id: $0.integer(1)) }
    }
    // The start of a digest rules out nearly all files, and takes little memory.
    var starts: [(mark: Int, id: Int)] = []
    try forEachDigest(of: Self.idsSharingAMark(sizes), job: job) { item, digest in
      starts.append((digest.withUnsafeBytes { $0.loadUnaligned(as: Int.self) }, item.id))
    }
    var groups: [[UInt8]: [Item]] = [:]
    try forEachDigest(of: Self.idsSharingAMark(starts), job: job) {
      groups[$1, default: []].append($0)
    }
    return groups.values.map { $0.sorted(by: Self.isOlder) }
      .filter { $0.count > 1 }.sorted {
        $0[0].size != $1[0].size ? $0[0].size > $1[0].size : Self.isOlder($0[0], $1[0])
      }
  }

  /// Keeps the first sound file of each group, gives it the tags of the others, and removes
  /// those. Returns what was removed.
  @discardableResult
  public func removeDuplicates(in groups: [[Item]], job: Job = Job()) throws -> [Item] {
    var removed: [Item] = []
    for start in stride(from: 0, to: groups.count, by: 5000) {
      let batch = groups[start...].prefix(5000)
      // Read afresh: a kept digest says nothing of damage since.
      let sound = try digests(of: Array(batch.joined()), afresh: true, job: job).digests
      removed += try catalog.write(mayUseHeadroom: true) {
        try batch.flatMap { group -> [Item] in
          let files = try group.filter {
            try sound[$0.id] != nil && keptDigest(of: $0.id) == sound[$0.id]
          }
          guard let kept = try files.first(where: { try catalog.item(id: $0.id) != nil }) else {
            return []
          }
          let copies = files.filter { $0.id != kept.id && sound[$0.id] == sound[kept.id] }
          for copy in copies {
            try catalog.inheritAnnotations(from: copy.id, to: kept.id)
            try catalog.purge(copy)
          }
          return copies
        }
      }
    }
    return removed
  }

  /// In the order of their shelves, in which their rows and their content lie close together.
  private static func idsSharingAMark(_ files: [(mark: Int, id: Int)]) -> [Int] {
    var files = files
    files.sort { $0.mark < $1.mark }
    return files.indices.filter { index in
      index > 0 && files[index - 1].mark == files[index].mark
        || index + 1 < files.count && files[index + 1].mark == files[index].mark
    }.map { files[$0].id }.sorted()
  }

  /// Passes over notes, and files that are damaged or gone.
  private func forEachDigest(of ids: [Int], job: Job, _ visit: (Item, [UInt8]) -> Void) throws {
    let resolver = ItemResolver(catalog: catalog)
    for start in stride(from: 0, to: ids.count, by: 16_384) {
      let items = try catalog.read {
        try ids[start...].prefix(16_384).compactMap(resolver.item).filter {
          try !catalog.isNote($0.id)
        }
      }
      let digests = try digests(of: items, job: job).digests
      for item in items { digests[item.id].map { visit(item, $0) } }
    }
  }

  private static func isOlder(_ left: Item, _ right: Item) -> Bool {
    let (first, second) = (
      (left.added, left.path.names.count, left.path.name.count),
      (right.added, right.path.names.count, right.path.name.count)
    )
    return first != second
      ? first < second : left.path.bytes.lexicographicallyPrecedes(right.path.bytes)
  }

  private func keptDigest(of id: Int) throws -> [UInt8]? {
    try catalog.database.first("SELECT sha256 FROM digests WHERE item = ?", .integer(id)) {
      $0.blob(0)
    }
  }

  private func digests(of items: [Item], afresh: Bool = false, job: Job) throws -> (
    digests: [Int: [UInt8]], failures: [Skipped]
  ) {
    var digests: [Int: [UInt8]] = [:]
    let unknown = try catalog.read {
      if !afresh { for item in items { digests[item.id] = try keptDigest(of: item.id) } }
      return try items.filter { digests[$0.id] == nil }.map(catalog.snapshot)
    }.sorted { $0.slices.first?.start ?? 0 < $1.slices.first?.start ?? 0 }
    let found = Mutex<[(Snapshot, [UInt8])]>([])
    let reader = BulkReader(vault: self, job: job)
    defer { reader.close() }
    job.expect(unknown.reduce(0) { $0 + $1.item.size })
    for file in unknown {
      try reader.attempt(file.item) {
        try reader.add(file.item) { content in
          let hasher = SHA256()
          try Self.fillingHoles(
            in: 0..<file.item.size, job: job, content: { try content($0) }, receive: hasher.add)
          let digest = hasher.finish()
          found.withLock { $0.append((file, digest)) }
        }
      }
    }
    let failures = try reader.finish()
    func keep() throws {
      for (file, digest) in found.withLock({ $0 }) where try catalog.isCurrent(file) {
        digests[file.item.id] = digest
        guard !isReadOnly else { continue }
        try catalog.database.run(
          "INSERT OR REPLACE INTO digests VALUES (?, ?)", .integer(file.item.id), .blob(digest))
      }
    }
    try isReadOnly || unknown.isEmpty
      ? catalog.read(keep) : catalog.write(mayUseHeadroom: true, keep)
    return (digests, failures)
  }
}
