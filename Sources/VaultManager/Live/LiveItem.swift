import Platform
import VaultStorage

/// An item that other programs are using, with its changes that the catalog does not have yet.
/// It may be touched only inside `LiveTree.perform`.
package final class LiveItem {
  /// A name in a folder.
  package struct Place: Hashable, Sendable {
    package let folder: Int
    package let name: [UInt8]
  }

  /// As the catalog had it. Its path is only its name.
  var item: Item
  var parent: Int
  package internal(set) var size: Int
  package internal(set) var attributes: Item.Attributes
  /// The catalog's version when this was last checked against it.
  var version: Int
  var isGone = false
  /// The names from the top to a folder, and the `LiveTree.shape` for which that holds.
  var depth = (names: 0, shape: -1)

  /// The times that it was handed out, less those that were forgotten.
  var references = 0
  var lastUse: ContinuousClock.Instant?
  package internal(set) var openCount = 0
  /// Whether its content is sure to be what the last one to open it saw or made.
  var isAsLastOpened = false
  var wasOpened = false
  /// Why writes that were accepted got lost. It is reported once.
  var failure: (any Error)?

  var dirty = DirtyRanges()
  /// Content that is with the writer, and the ranges whose place it will take.
  var staged: [(range: Range<Int>, content: StagedContent)] = []
  /// No content in the catalog or with the writer lies past this.
  var sealedEnd: Int
  /// About how much of a large file is not holes. Nil until someone asks.
  var storedBytes: Int?
  var isChanged = false
  var isContentChanged = false
  /// The latest reads that followed each other, and the slice from which on was read ahead.
  var streak = (range: 0..<0, slice: -1)

  init(_ item: Item, parent: Int, version: Int) {
    (self.item, self.parent, self.version) = (item, parent, version)
    (size, sealedEnd, attributes) = (item.size, item.size, item.attributes)
  }

  package var id: Int { item.id }
  package var kind: Item.Kind { item.kind }
  package var name: [UInt8] { item.path.name }
  package var linkTarget: [UInt8] { item.linkTarget }
  package var isUnlinked: Bool { isGone || parent == Catalog.limbo }
  var place: Place { Place(folder: parent, name: name) }

  func adopt(_ item: Item, parent: Int) {
    (self.item, self.parent, storedBytes) = (item, parent, nil)
    (size, sealedEnd, attributes) = (item.size, item.size, item.attributes)
  }
}

extension LiveTree {
  /// The item is no longer in the vault, or no longer what it was.
  package struct Stale: Error {}

  /// An item of which a cache outside may hold what is no longer true.
  package struct Outdated: Sendable {
    package let id: Int
    /// Where it was, if it is not there any more.
    package let formerPlace: LiveItem.Place?
  }
}
