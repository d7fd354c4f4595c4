import Platform

/// A record is shorter than its layout, or holds a value outside its range.
package struct MalformedRecord: ExplainedError {
  package init() {}

  package var explanation: Explanation {
    Explanation(.damaged, "a record is malformed", hint: "Use another copy of the store.")
  }
}

/// Lays out a record in locked memory. Integers are unsigned, little-endian and 8 bytes long.
package struct FieldWriter {
  private let buffer: UnsafeMutableRawBufferPointer
  private var position = 0

  /// The fields that `write` gives, padded with zeros to `size`.
  package static func record(size: Int, _ write: (inout FieldWriter) -> Void) -> SecureBytes {
    SecureBytes(count: size) { buffer in
      var writer = FieldWriter(buffer: buffer)
      write(&writer)
    }
  }

  /// As `record`, with the last 16 bytes a checksum of the rest.
  package static func checkedRecord(size: Int, _ write: (inout FieldWriter) -> Void) -> SecureBytes
  {
    let body = record(size: size - Hash.checksumSize, write)
    return record(size: size) {
      $0.put(body)
      $0.put(body.withBytes(Hash.checksum))
    }
  }

  package mutating func put(_ bytes: some Collection<UInt8>) {
    buffer.part(Range(start: position, count: bytes.count)).copyBytes(from: bytes)
    position += bytes.count
  }

  package mutating func put(_ value: Int) { withUnsafeBytes(of: value.littleEndian) { put($0) } }
  package mutating func put(_ flag: Bool) { put(flag ? 1 : 0) }
  package mutating func put(_ secret: SecureBytes) { secret.withBytes { put($0) } }
  package mutating func put<Role>(_ key: Key<Role>) { put(key.secret) }
}

/// Reads what `FieldWriter` laid out, and refuses values out of range.
package struct FieldReader {
  private let record: SecureBytes
  private var position = 0

  package init(_ record: SecureBytes) { self.record = record }

  /// Reads a `checkedRecord`, and throws if the checksum is wrong.
  package init(checking record: SecureBytes) throws {
    let end = record.count - Hash.checksumSize
    guard end >= 0, record.withBytes({ Hash.checksum($0.part(0..<end)) == Array($0[end...]) })
    else { throw MalformedRecord() }
    self.init(record[0..<end])
  }

  package mutating func bytes(_ count: Int) throws -> [UInt8] { try take(count, Array.init) }

  package mutating func secret(_ count: Int) throws -> SecureBytes {
    try take(count) { SecureBytes(copying: $0) }
  }

  package mutating func key<Role>() throws -> Key<Role> { Key(try secret(Key<Role>.size)) }

  package mutating func integer(in range: ClosedRange<Int>) throws -> Int {
    let value = try take(8) { Int(littleEndian: $0.loadUnaligned(as: Int.self)) }
    guard range.contains(value) else { throw MalformedRecord() }
    return value
  }

  package mutating func flag() throws -> Bool { try integer(in: 0...1) == 1 }

  private mutating func take<Value>(_ count: Int, _ convert: (UnsafeRawBufferPointer) -> Value)
    throws -> Value
  {
    guard count <= record.count - position else { throw MalformedRecord() }
    defer { position += count }
    return record.withBytes { convert($0.part(Range(start: position, count: count))) }
  }
}

extension Int {
  /// The 8 bytes that stand for this number in the format.
  package var littleEndianBytes: [UInt8] { withUnsafeBytes(of: littleEndian, Array.init) }
}
