import FoundationEssentials
import Platform
import VaultManager

/// A JSON object, written as a dictionary literal. A nil value is left out.
struct JSON: Encodable, ExpressibleByDictionaryLiteral {
  private struct Name: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  private var fields: [(String, (any Encodable)?)]

  init(dictionaryLiteral fields: (String, (any Encodable)?)...) { self.fields = fields }

  func adding(_ other: JSON) -> JSON {
    var joined = self
    joined.fields += other.fields
    return joined
  }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: Name.self)
    for case (let name, let value?) in fields {
      try container.encode(value, forKey: Name(stringValue: name))
    }
  }

  static func bytes(of value: some Encodable) throws -> [UInt8] {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    return Array(try encoder.encode(value))
  }

  /// JSON strings cannot hold invalid UTF-8, so such a name also comes as `<name>Base64`.
  static func name(_ name: String, _ bytes: [UInt8]) -> JSON {
    let isText = bytes.text.utf8.elementsEqual(bytes)
    return [name: bytes.text, name + "Base64": isText ? nil : Data(bytes).base64EncodedString()]
  }
}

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
