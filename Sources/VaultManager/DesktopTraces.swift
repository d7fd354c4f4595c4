import CryptoLayer
import Platform

extension Vault {
  /// Runs an import, and then removes what the desktop remembers of the sources that it has moved.
  package func erasingTraces(of sources: [FilePath], job: Job, _ move: () throws -> ImportReport)
    throws -> ImportReport
  {
    let traces = try DesktopTraces(of: sources, job: job)
    let outcome = Result(catching: move)
    // Also after a failure: the batches before it have moved.
    let failures = traces.erase()
    var report = try outcome.get()
    report.skipped += failures
    return report
  }
}

/// The thumbnails and recent-files entries that file managers and dialogs keep of some files.
struct DesktopTraces {
  /// What GLib and Qt leave as it is in a file's URI, beside letters and digits.
  private static let unescaped = [
    "!$&'()*+,-./:=@_~", "!$&'()*+,-./:;=@_~", "!$&'()*+,-./:;=@_~[]",
  ]

  /// The sources by their absolute paths, as given and without links.
  private let roots: Set<[UInt8]>
  private var thumbnails: [(thumbnail: FilePath, source: FilePath)] = []

  init(of sources: [FilePath], job: Job) throws {
    let resolved = sources.compactMap { try? $0.parent.resolved().appending($0.lastName ?? []) }
    roots = Set((sources + resolved).map(\.bytes).filter { $0.first == FilePath.separator })
    // A thumbnail's name is a hash of its file's, so the files must be seen before they go.
    let known = Dictionary(grouping: Self.thumbnailFolders.flatMap(Self.children), by: \.lastName)
    guard !known.isEmpty else { return }
    let named = roots.map { (FilePath(bytes: $0), Array("_".utf8)) }
    try SourceTree(roots: named, depthLimit: Limits.depth, admit: { _ in }, job: job).walk {
      entry in
      for uri in Set(Self.unescaped.map { Self.uri(of: entry.path.bytes, keeping: $0) }) {
        let found = known[Array((MD5.digest(of: uri).hex + ".png").utf8)] ?? []
        thumbnails += found.map { ($0, entry.path) }
      }
    }
  }

  private func hasMoved(_ path: [UInt8]) -> Bool {
    let ends = path.indices.filter { path[$0] == FilePath.separator } + [path.count]
    return ends.contains { roots.contains(Array(path[..<$0])) } && !FilePath(bytes: path).exists
  }

  /// Removes the traces of the files that no longer exist, and returns those that would not go.
  func erase() -> [Skipped] {
    let data = Host.dataFolder
    var failures: [Skipped] = []
    func attempt(_ path: FilePath, _ change: () throws -> Void) {
      do { try unlessMissing(change) } catch {
        failures.append(Skipped(name: path.description, error: error))
      }
    }
    for (thumbnail, source) in thumbnails where !source.exists {
      attempt(thumbnail, thumbnail.remove)
    }
    for entry in Self.children(of: data.appending("RecentDocuments"))
    where Self.target(ofLink: entry).map(hasMoved) == true {
      attempt(entry, entry.remove)
    }
    let list = data.appending("recently-used.xbel")
    attempt(list) {
      let old = try list.open().content()
      let new = Self.removingBookmarks(from: old, where: hasMoved)
      if new != old { try list.writeAtomically(new, replacing: true) }
    }
    return failures
  }

  /// One for each size, and one for each program's failures.
  private static var thumbnailFolders: [FilePath] {
    let cache = Host.baseFolder("XDG_CACHE_HOME") ?? Host.home.appending(".cache")
    return [cache.appending("thumbnails"), Host.home.appending(".thumbnails")].flatMap {
      children(of: $0) + children(of: $0.appending("fail"))
    }
  }

  private static func children(of folder: FilePath) -> [FilePath] {
    ((try? folder.open(.folder).names()) ?? []).map { folder.appending($0) }
  }

  private static func uri(of path: [UInt8], keeping marks: String) -> [UInt8] {
    "file://".utf8
      + path.flatMap { byte -> [UInt8] in
        let isPlain = (0x61...0x7A).contains(byte | 0x20) || (0x30...0x39).contains(byte)
        return isPlain || marks.utf8.contains(byte)
          ? [byte] : Array(("%" + [byte].hex.uppercased()).utf8)
      }
  }

  private static func path(ofURI uri: String) -> [UInt8] {
    var (rest, path) = (
      Array(uri.trimmingPrefix("file:").trimmingPrefix("//").utf8)[...], [UInt8]()
    )
    while let byte = rest.popFirst() {
      let escaped =
        byte == UInt8(ascii: "%")
        ? UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16) : nil
      path.append(escaped ?? byte)
      if escaped != nil { rest = rest.dropFirst(2) }
    }
    return path
  }

  /// KDE keeps a desktop entry for each recent file.
  private static func target(ofLink entry: FilePath) -> [UInt8]? {
    Host.lines(of: entry).first { $0.hasPrefix("URL") }.map {
      path(
        ofURI: String($0.drop { $0 != "=" }.dropFirst()).replacing("$HOME", with: "\(Host.home)"))
    }
  }

  /// Leaves every other byte as it was.
  private static func removingBookmarks(from xbel: [UInt8], where isMeant: ([UInt8]) -> Bool)
    -> [UInt8]
  {
    var (kept, rest) = ([UInt8](), xbel[...])
    while let start = rest.firstRange(of: "<bookmark ".utf8),
      let href = rest[start.lowerBound...].firstRange(of: "href=\"".utf8),
      let tagEnd = rest[href.upperBound...].firstIndex(of: UInt8(ascii: ">"))
    {
      let isEmpty = rest[tagEnd - 1] == UInt8(ascii: "/")
      guard
        let end = isEmpty
          ? tagEnd + 1 : rest[tagEnd...].firstRange(of: "</bookmark>".utf8)?.upperBound
      else { break }
      let uri = String(decoding: rest[href.upperBound...].prefix { $0 != 0x22 }, as: UTF8.self)
      let target = path(ofURI: uri.replacing("&apos;", with: "'").replacing("&amp;", with: "&"))
      kept += rest[..<(isMeant(target) ? start.lowerBound : end)]
      rest = rest[end...]
    }
    return kept + rest
  }
}
