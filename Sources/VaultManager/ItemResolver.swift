import Platform
import VaultStorage

extension Catalog {
  private static let idQuery = "SELECT \(itemColumns), parent FROM items WHERE id = ?"

  /// An item by its ID, under its own name alone, and the ID of its folder.
  func entry(id: Int) throws -> (item: Item, parent: Int)? {
    try database.first(Self.idQuery, .integer(id)) { (try Item(row: $0, in: .root), $0.integer(9)) }
  }

  /// Nil if it is no longer in the tree.
  package func item(id: Int) throws -> Item? { try ItemResolver(catalog: self).item(id: id) }
}

/// Turns many IDs into items with their paths. It must run inside `Catalog.read`.
package final class ItemResolver {
  private let catalog: Catalog
  private var folders: [Int: VaultPath] = [:]

  package init(catalog: Catalog) { self.catalog = catalog }

  /// Nil if it is no longer in the tree.
  package func item(id: Int) throws -> Item? { try item(id: id, depth: 0) }

  private func item(id: Int, depth: Int) throws -> Item? {
    guard depth <= Limits.depth else { throw StorageError.metadataDamaged }
    guard case (var item, let parent)? = try catalog.entry(id: id) else { return nil }
    if parent != Item.root.id {
      guard let folder = try folders[parent] ?? self.item(id: parent, depth: depth + 1)?.path else {
        return nil
      }
      if folders.count > 20_000 { folders = [:] }
      folders[parent] = folder
      item.path = folder.appending(item.path.name)
    }
    return item
  }
}
