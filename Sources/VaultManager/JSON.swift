import FoundationEssentials

/// A JSON object, written as a dictionary literal. A nil value is left out.
package struct JSON: Encodable, ExpressibleByDictionaryLiteral {
  package struct Name: CodingKey {
    package let stringValue: String
    package var intValue: Int? { nil }

    package init(stringValue: String) { self.stringValue = stringValue }
    package init?(intValue: Int) { nil }
  }

  private var fields: [(String, (any Encodable)?)]

  package init(dictionaryLiteral fields: (String, (any Encodable)?)...) { self.fields = fields }

  package func adding(_ other: JSON) -> JSON {
    var joined = self
    joined.fields += other.fields
    return joined
  }

  package func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: Name.self)
    for case (let name, let value?) in fields {
      try container.encode(value, forKey: Name(stringValue: name))
    }
  }

  package static func bytes(of value: some Encodable) throws -> [UInt8] {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    return Array(try encoder.encode(value))
  }

  /// JSON strings cannot hold invalid UTF-8, so such a name also comes as `<name>Base64`.
  package static func name(_ name: String, _ bytes: [UInt8]) -> JSON {
    let text = String(decoding: bytes, as: UTF8.self)
    let isText = text.utf8.elementsEqual(bytes)
    return [name: text, name + "Base64": isText ? nil : Data(bytes).base64EncodedString()]
  }
}
