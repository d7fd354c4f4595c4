import Foundation

/// Parsed JSON that can be indexed without unwrapping. What is not there is nil at the end.
struct JSONValue {
  private let value: Any?

  init(parsing bytes: [UInt8]) {
    value = try? JSONSerialization.jsonObject(with: Data(bytes), options: .fragmentsAllowed)
  }

  private init(value: Any?) { self.value = value }

  subscript(name: String) -> JSONValue { JSONValue(value: (value as? [String: Any])?[name]) }
  subscript(index: Int) -> JSONValue {
    array.indices.contains(index) ? array[index] : JSONValue(value: nil)
  }

  var exists: Bool { value != nil }
  var array: [JSONValue] { (value as? [Any] ?? []).map(JSONValue.init(value:)) }
  var string: String? { value as? String }
  var int: Int? { value as? Int }
  var double: Double? { value as? Double }
  var bool: Bool? { value as? Bool }

  /// One text field of each object in an array.
  func strings(_ name: String) -> [String] { array.compactMap { $0[name].string } }
}
