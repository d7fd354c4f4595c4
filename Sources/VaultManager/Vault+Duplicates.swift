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
    var files = try catalog.read {
      try catalog.database.all(query) { (size: $0.integer(0), id: $0.integer(1)) }
    }
    files.sort { $0 > $1 }
    let shared = files.indices.filter { index in
      [index - 1, index + 1].contains {
        files.indices.contains($0) && files[$0].size == files[index].size
      }
    }
    let resolver = ItemResolver(catalog: catalog)
    var byDigest: [SIMD4<UInt64>: (first: Int, others: [Int])] = [:]
    var groups: [[Int]] = []
    var size = 0
    func endOfSize() {
      groups += byDigest.values.filter { !$0.others.isEmpty }.map { [$0.first] + $0.others }
      byDigest = [:]
    }
    for start in stride(from: 0, to: shared.count, by: 20_000) {
      let items = try catalog.read {
        try shared[start...].prefix(20_000).compactMap { try resolver.item(id: files[$0].id) }
          .filter { try !catalog.isNote($0.id) }
      }
      let digests = try digests(of: items, job: job).digests
      for item in items {
        if item.size != size { endOfSize() }
        size = item.size
        guard
          let digest = digests[item.id]?.withUnsafeBytes({
            $0.loadUnaligned(as: SIMD4<UInt64>.self)
          })
        else { continue }
        if byDigest[digest]?.others.append(item.id) == nil { byDigest[digest] = (item.id, []) }
      }
    }
    endOfSize()
    return try catalog.read {
      try groups.map { try $0.compactMap(resolver.item).sorted(by: Self.isOlder) }
    }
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
            var budget = Int.max
            try catalog.inheritAnnotations(from: copy.id, to: kept.id)
            _ = try catalog.purge(copy, budget: &budget)
          }
          return copies
        }
      }
    }
    return removed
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
    let current = try catalog.read {
      try found.withLock { $0 }.filter { try catalog.isCurrent($0.0) }
    }
    for (file, digest) in current { digests[file.item.id] = digest }
    guard !current.isEmpty, !isReadOnly else { return (digests, failures) }
    try catalog.write(mayUseHeadroom: true) {
      for (file, digest) in current where try catalog.isCurrent(file) {
        try catalog.database.run(
          "INSERT OR REPLACE INTO digests VALUES (?, ?)", .integer(file.item.id), .blob(digest))
      }
    }
    return (digests, failures)
  }
}
