import Platform
import VaultManager

typealias JSON = VaultManager.JSON

extension Item {
  var json: JSON {
    let details: JSON = [
      "kind": "\(kind)", "size": size, "modified": attributes.modified.iso8601,
      "mode": attributes.mode,
    ]
    let link = kind == .link ? JSON.name("target", linkTarget) : [:]
    return JSON.name("path", path.bytes).adding(details).adding(link)
  }
}

extension [Skipped] {
  var json: [JSON] { map { ["path": $0.name, "reason": Explanation(of: $0.error).problem] } }
}
