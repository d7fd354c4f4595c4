import Platform

/// Lists every entry, in the archive's order.
package struct ListArchive: WorkerRequest {
  let encoding: String?

  /// `encoding` is that of names which are not UTF-8. Without it, it is guessed.
  package init(encoding: String?) { self.encoding = encoding }

  package func perform(_ link: Link) throws -> [ArchiveEntry] {
    let reader = try ArchiveReader(link, password: nil)
    var found: [(entry: ArchiveEntry, name: [UInt8], target: [UInt8]?)] = []
    var total = 0
    while let next = try reader.next() {
      found.append(next)
      // Passing over an entry of a compressed tar file costs as much as unpacking it.
      total += min(max(0, next.entry.size), 1 << 44)
      if next.entry.position == nil { try UnpackArchive.check(total, from: link.size) }
    }
    let names = try ArchiveNames(found.map(\.name), encoding: encoding)
    return found.map { entry, name, target in
      var entry = entry
      entry.path = names.text(of: name)
      if entry.position != nil { entry.path.replace("\\", with: "/") }
      entry.target = target.map(names.text)
      return entry
    }
  }
}

/// The output is the content of one entry.
package struct ReadArchiveEntry: WorkerRequest {
  /// A solid archive can only be read forwards, so the next page starts where this one ended.
  /// A worker has one thread of its own.
  nonisolated(unsafe) private static var latest: (token: Int, reader: ArchiveReader)?

  let index: Int
  let position: Int?
  let password: String?

  package init(index: Int, position: Int?, password: String?) {
    (self.index, self.position, self.password) = (index, position, password)
  }

  package func perform(_ link: Link) throws -> Done {
    if let start = try position.flatMap({ try zipHeader(endingAt: $0, in: link) }) {
      let reader = try ArchiveReader(link, password: password, zipEntryAt: start)
      _ = try reader.next()
      try reader.copyContent(limit: MediaLimits.partSize)
      return Done()
    }
    let kept = Self.latest.take().flatMap {
      $0.token == link.token && $0.reader.count <= index ? $0.reader : nil
    }
    let reader = try kept ?? ArchiveReader(link, password: password)
    reader.link = link
    while reader.count <= index {
      guard try reader.next() != nil else { throw MediaError.noSuch("file", count: reader.count) }
    }
    try reader.copyContent(limit: MediaLimits.partSize)
    if password == nil { Self.latest = (link.token, reader) }
    return Done()
  }

  /// Where the local header starts, which has 30 bytes, a name and extra fields.
  private func zipHeader(endingAt end: Int, in link: Link) throws -> Int? {
    let start = max(0, end - 4096)
    let bytes = try link.bytes(start..<max(start, end))
    return bytes.indices.last { offset in
      guard bytes[offset] == UInt8(ascii: "P"), bytes.has("PK\u{3}\u{4}", at: offset),
        let name = bytes.number(at: offset + 26, width: 2, bigEndian: false),
        let extra = bytes.number(at: offset + 28, width: 2, bigEndian: false)
      else { return false }
      return offset + 30 + name + extra == bytes.count
    }.map { start + $0 }
  }
}

/// Announces the index of each wanted entry, and writes its content after it.
package struct UnpackArchive: WorkerRequest {
  let wanted: Set<Int>
  let password: String?

  package init(wanted: Set<Int>, password: String?) {
    (self.wanted, self.password) = (wanted, password)
  }

  /// Throws if an archive of `size` bytes may not unpack to `total`.
  package static func check(_ total: Int, from size: Int) throws {
    guard total <= max(MediaLimits.smallExpansion, size * MediaLimits.expansion) else {
      throw MediaError.pastLimit("unpacking to \(MediaLimits.expansion) times an archive's size")
    }
  }

  package func perform(_ link: Link) throws -> Done {
    let reader = try ArchiveReader(link, password: password)
    while try reader.next() != nil {
      guard wanted.contains(reader.count - 1) else { continue }
      try link.announce(reader.count - 1)
      try reader.copyContent()
    }
    return Done()
  }
}
