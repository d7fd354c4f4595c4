import Platform
import VaultStorage

extension Vault {
  /// Copies or moves items into another open vault, each under its last name and with its tags.
  @discardableResult
  public func send(
    _ paths: [VaultPath], to other: Vault, options: ImportOptions = ImportOptions(),
    job: Job = Job()
  )
    throws -> ImportReport
  {
    guard other !== self else { throw StoreError.sameVault }
    if options.move { try lane.file.checkWritable() }
    let bytes = try size(of: paths)
    try other.checkRoom(
      for: bytes,
      lessWhatIsAt: paths.map { $0.isRoot ? options.folder : options.folder.appending($0.name) })
    job.expect(bytes)
    let reader = try ContentReader(lane: lane)
    // In an order in which they can be removed: every folder after its contents.
    var sent: [Item] = []
    let tops = Set(paths)
    let placements = Placements { path in
      var top = path
      while !top.isRoot, !tops.contains(top) { top = top.parent }
      return VaultPath(names: options.folder.names + path.names.dropFirst(top.parent.names.count))
    }
    let report = try Importer.run(
      into: other, at: options.folder, replacing: options.replace, expectedBytes: bytes, job: job
    ) {
      importer in
      func copy(_ item: Item, into folder: Importer.Folder) throws {
        let (name, attributes) = (item.path.name, item.attributes)
        let completion: Importer.Completion = {
          placements.record(item.path, at: try? $0.get().path)
        }
        do {
          switch item.kind {
          case .folder:
            let copied = try importer.addFolder(name, in: folder, attributes: attributes)
            try forEachChild(of: item) { try copy($0, into: copied) }
          case .link:
            try importer.addLink(
              name, to: item.linkTarget, in: folder, attributes: attributes, completion: completion)
          case .file:
            try importer.addCopy(
              of: item, from: self, reader: reader, as: name, in: folder, attributes: attributes,
              completion: completion)
          }
          if options.move { sent.append(item) }
        } catch StorageError.contentDamaged {
          placements.record(item.path, at: nil)
          importer.report.skipped.append(
            Skipped(name: item.path.description, error: StorageError.contentDamaged))
        }
      }
      try forEachSelected(by: paths) { try copy($0, into: importer.destination) }
    }
    var annotations: [Annotations] = []
    try forEachAnnotation(within: paths) { annotations.append($0) }
    if !annotations.isEmpty { try other.apply(annotations, place: placements.place) }
    try removeUnlessChanged(sent)
    return report
  }

  /// Leaves any file that changed since it was looked up, and any folder that is not empty.
  private func removeUnlessChanged(_ items: [Item]) throws {
    for start in stride(from: 0, to: items.count, by: 10_000) {
      try catalog.write(mayUseHeadroom: true) {
        for item in items[start...].prefix(10_000) {
          guard let now = try? catalog.find(item.path), now.id == item.id, now.size == item.size,
            now.attributes == item.attributes, try catalog.isEmpty(now)
          else { continue }
          try catalog.purge(now)
        }
      }
    }
  }
}
