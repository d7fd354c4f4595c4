import Platform
import VaultStorage

/// A part of a vault's files, newest first, straight from an index: it costs the same whatever
/// the vault holds. A file is in it once it has been examined.
package struct GalleryPage: Sendable {
  /// A place in the order, which stays valid when files come and go.
  package struct Cursor: Sendable {
    package static let start = Cursor(date: .max, id: .max)

    package let date: Int
    package let id: Int

    package init(date: Int, id: Int) { (self.date, self.id) = (date, id) }
  }

  /// Nil stands for a file that is being removed.
  package let items: [Item?]
  package let end: Cursor?
}

extension Vault {
  /// Up to `limit` files that come after `cursor`, less the first `skip`. Their date is when they
  /// were taken, or else last changed.
  package func gallery(
    of category: Category?, after cursor: GalleryPage.Cursor = .start, skip: Int = 0, limit: Int
  ) throws -> GalleryPage {
    try catalog.read {
      let places = try catalog.database.all(
        """
        SELECT dated, item FROM details WHERE \(Self.condition(category)) AND (dated, item) < (?, ?)
        ORDER BY dated DESC, item DESC LIMIT ? OFFSET ?
        """, .integer(cursor.date), .integer(cursor.id), .integer(limit), .integer(skip)
      ) { GalleryPage.Cursor(date: $0.integer(0), id: $0.integer(1)) }
      let resolver = ItemResolver(catalog: catalog)
      return GalleryPage(items: try places.map { try resolver.item(id: $0.id) }, end: places.last)
    }
  }

  /// The IDs of the whole gallery, in its order.
  package func galleryIDs(of category: Category?) throws -> [Int] {
    try catalog.read {
      try catalog.database.all(
        "SELECT item FROM details WHERE \(Self.condition(category)) ORDER BY dated DESC, item DESC"
      ) { $0.integer(0) }
    }
  }

  package func galleryCount(of category: Category?) throws -> Int {
    try catalog.read {
      try catalog.database.first("SELECT count(*) FROM details WHERE \(Self.condition(category))") {
        $0.integer(0)
      } ?? 0
    }
  }

  /// Whether `examineFiles` may still bring files into the gallery.
  package func hasUnexaminedFiles() throws -> Bool {
    try catalog.read {
      try catalog.database.first("SELECT 1 FROM shelves WHERE examined = 0") { _ in true } ?? false
    }
  }

  private static func condition(_ category: Category?) -> String {
    category.map { "category = '\($0.rawValue)'" } ?? "true"
  }
}
