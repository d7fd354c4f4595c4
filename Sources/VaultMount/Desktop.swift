import CFuse
import Glibc
import Platform
import VaultManager

/// Keeps out the thumbnailers and indexers that would copy what they see into the home folder.
struct Desktop {
  static let markerMode = 0o644
  /// Indexers skip a folder that has one of these. They are found by name in the top folder, but
  /// are neither listed nor stored.
  private static let markers = [".trackerignore", ".nomedia"].map { Array($0.utf8) }
  /// No item has a negative ID.
  private static let firstMarkerID = -100
  private static let collectorPrefixes = [
    "tracker-miner", "tracker-extract", "localsearch", "baloo_file", "recollindex", "tumblerd",
    "updatedb",
  ]
  /// KDE runs each of its workers as one of these, with the worker's plug-in as an argument.
  private static let workerHosts = ["kioworker", "kioslave5"]

  private var dismissed: Set<[UInt8]> = []
  private var lastCaller: (id: pid_t, checked: ContinuousClock.Instant, isCollector: Bool)?

  static func nameOfMarker(numbered number: fuse_ino_t) -> [UInt8]? {
    let index = Inode.id(of: number) &- firstMarkerID
    return markers.indices.contains(index) ? markers[index] : nil
  }

  static func marker(numbered number: fuse_ino_t) -> fuse_entry_param? {
    guard nameOfMarker(numbered: number) != nil else { return nil }
    var entry = fuse_entry_param()
    let attributes = Item.Attributes(mode: markerMode, modified: Timestamp(seconds: 0))
    (entry.ino, entry.attr) = (
      number, Inode.status(id: Inode.id(of: number), kind: .file, attributes: attributes)
    )
    return entry
  }

  func marker(_ name: [UInt8], in folder: Int) -> fuse_entry_param? {
    guard folder == Item.root.id, !dismissed.contains(name),
      let index = Self.markers.firstIndex(of: name)
    else { return nil }
    return Self.marker(numbered: Inode.number(of: Self.firstMarkerID + index))
  }

  /// Programs remove a file before they make their own of that name. False if it is no marker.
  mutating func dismissMarker(_ name: [UInt8], in folder: Int) -> Bool {
    marker(name, in: folder) != nil && dismissed.insert(name).inserted
  }

  /// Goes by the program's name. This stops accidents, and nobody who means to get in.
  mutating func isCollector(_ thread: pid_t) -> Bool {
    if let lastCaller, lastCaller.id == thread, .now - lastCaller.checked < .milliseconds(1) {
      return lastCaller.isCollector
    }
    let program =
      (try? FilePath(bytes: FilePath("/proc/\(thread)/exe").linkTarget()))?.lastName ?? []
    let name = String(decoding: program, as: UTF8.self)
    var isCollector =
      Self.collectorPrefixes.contains(where: name.hasPrefix) || Self.mentionsThumbnails(name)
    if Self.workerHosts.contains(name) {
      let words = Host.lines(of: "/proc/\(thread)/cmdline").joined().split(separator: "\0")
      isCollector = words.dropFirst().prefix(2).contains(where: Self.mentionsThumbnails)
    }
    lastCaller = (thread, .now, isCollector)
    return isCollector
  }

  private static func mentionsThumbnails(_ text: some StringProtocol) -> Bool {
    strstr(text.lowercased(), "thumbnail") != nil
  }
}
