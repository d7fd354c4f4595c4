import CSQLite
import CryptoLayer

/// An argument of a statement, or a column of a row.
package enum SQLValue: Equatable, Sendable {
  case null
  case integer(Int)
  case real(Double)
  case text(String)
  case blob([UInt8])
  case key(DataKey)

  func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
    let copyNow = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    func bind(_ bytes: UnsafeRawBufferPointer) -> Int32 {
      sqlite3_bind_blob64(statement, index, bytes.bytePointer, UInt64(bytes.count), copyNow)
    }
    return switch self {
    case .null: sqlite3_bind_null(statement, index)
    case .integer(let value): sqlite3_bind_int64(statement, index, Int64(value))
    case .real(let value): sqlite3_bind_double(statement, index, value)
    case .text(let text):
      sqlite3_bind_text64(
        statement, index, text, UInt64(text.utf8.count), copyNow, UInt8(SQLITE_UTF8))
    case .blob(let bytes): bytes.withUnsafeBytes(bind)
    case .key(let key): key.withBytes(bind)
    }
  }
}

/// The current row of a statement, valid until its next step.
package struct Row {
  let statement: OpaquePointer

  package func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
  package func blob(_ column: Int32) -> [UInt8] { Array(bytes(column)) }
  package func text(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }
  package func key(_ column: Int32) -> DataKey? { DataKey(bytes: bytes(column)) }

  package func value(_ column: Int32) -> SQLValue {
    switch sqlite3_column_type(statement, column) {
    case SQLITE_INTEGER: .integer(integer(column))
    case SQLITE_FLOAT: .real(sqlite3_column_double(statement, column))
    case SQLITE_TEXT: .text(text(column))
    case SQLITE_BLOB: .blob(blob(column))
    default: .null
    }
  }

  package var values: [SQLValue] { (0..<sqlite3_column_count(statement)).map(value) }

  private func bytes(_ column: Int32) -> UnsafeRawBufferPointer {
    let start = sqlite3_column_blob(statement, column)
    return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
  }
}
