import Platform
import VaultManager

/// Which reader an item needs.
package enum MediaKind: String, Sendable {
  case picture, video, audio, pdf, archive, mail, table, json, text, folder, other

  private static let archives: Set = [
    "zip", "epub+zip", "java-archive", "x-rar", "vnd.rar", "x-7z-compressed", "x-tar", "x-gtar",
    "gzip", "x-bzip2", "x-xz", "zstd", "x-cpio", "x-iso9660-image", "vnd.ms-cab-compressed",
  ]

  /// Content decides. The name only tells apart the kinds of text, which look alike.
  package init(_ item: Item, _ details: Details) {
    let name = String(utf8: item.path.name).lowercased()
    let subtype = String(details.type.drop { $0 != "/" }.dropFirst())
    func isNamed(_ endings: String...) -> Bool { endings.contains(where: name.hasSuffix) }
    // One stray NUL, as old exports have, makes libmagic call a text mere bytes.
    let isText =
      details.type.hasPrefix("text/") || ["csv", "javascript", "xml"].contains(subtype)
      || subtype == "octet-stream" && isNamed(".txt", ".csv", ".tsv", ".mbox", ".eml")
    self =
      switch (details.category, subtype) {
      case _ where item.kind == .folder: .folder
      case (.photo, _): .picture
      case (.video, _): .video
      case (.audio, _), (_, "ogg"): .audio
      case (_, "pdf"): .pdf
      case (_, "mbox"), (_, "rfc822"): .mail
      case (_, "json"): .json
      case _ where Self.archives.contains(subtype): .archive
      case _ where !isText: .other
      case _ where isNamed(".mbox", ".eml"): .mail
      case _ where subtype == "csv" || isNamed(".csv", ".tsv"): .table
      default: isNamed(".json") ? .json : .text
      }
  }
}

extension Media {
  package func kind(of item: Item) throws -> MediaKind {
    MediaKind(item, try vault.details(of: item))
  }

  func require(_ kinds: MediaKind..., of item: Item, called name: String) throws {
    guard try kinds.contains(kind(of: item)) else { throw MediaError.wrongKind(needs: name) }
  }
}
