import Platform
import VaultStorage

extension Vault {
  /// Adds bytes to the end of a file, durably, without writing the rest again.
  package func append(_ bytes: [UInt8], to item: Item) throws {
    let writer = ContentWriter(volume: volume, expectedBytes: bytes.count, job: Job())
    defer { writer.close() }
    let content = try writer.add(limit: bytes.count, reading: bytes.reader())
    try writer.flush()
    try catalog.write {
      guard let file = try catalog.item(id: item.id) else { throw ItemError.notFound(item.path) }
      guard file.kind == .file else { throw ItemError.notAFile(file.path) }
      guard file.size + content.length <= Limits.itemSize else { throw ItemError.tooLarge }
      try catalog.insert(content.slices, of: file.id, at: file.size)
      try catalog.database.run(
        "UPDATE items SET size = ?, modified = ? WHERE id = ?",
        .integer(file.size + content.length),
        .integer(Timestamp.now.seconds), .integer(file.id))
      try catalog.contentChanged(file.id)
    }
  }

  /// Makes an empty file, as "name (1).ext" if the path is taken, and any folders above it.
  package func newFile(at path: VaultPath) throws -> Item {
    try path.check()
    return try catalog.write {
      let parent = try catalog.makeFolders(path.parent)
      var (item, number) = (Item(new: .file, at: path, attributes: Item.Attributes()), 0)
      while try !catalog.insert(&item, in: parent) {
        number += 1
        item.path = path.parent.appending(
          VaultPath.alternative(number, to: path.name, isFolder: false))
      }
      return item
    }
  }
}
