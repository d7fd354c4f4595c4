import CSodium
import Platform

/// libsodium must be started before its first use.
let sodiumIsReady: Bool = sodium_init() >= 0

/// A secret in locked memory between guard pages. It is wiped on release, compared in constant
/// time, and prints as "<secret>".
///
/// Unchecked because it has no lock: the bytes change only while it is being made.
public final class SecureBytes: @unchecked Sendable, Equatable, CustomStringConvertible {
  private let storage: UnsafeMutableRawPointer
  public private(set) var count: Int

  /// Lends `fill` a zeroed buffer. It returns how many bytes to keep.
  public init(capacity: Int, fill: (UnsafeMutableRawBufferPointer) throws -> Int) rethrows {
    guard sodiumIsReady, let storage = sodium_malloc(max(capacity, 1)) else {
      fatalError("out of memory")
    }
    sodium_memzero(storage, capacity)
    self.storage = storage
    count = 0
    count = min(capacity, try fill(UnsafeMutableRawBufferPointer(start: storage, count: capacity)))
  }

  package convenience init(count: Int, fill: (UnsafeMutableRawBufferPointer) throws -> Void)
    rethrows
  {
    try self.init(capacity: count) { buffer -> Int in
      try fill(buffer)
      return count
    }
  }

  public convenience init(copying bytes: some Collection<UInt8>) {
    self.init(count: bytes.count) { $0.copyBytes(from: bytes) }
  }

  package convenience init(randomCount count: Int) { self.init(count: count, fill: Random.fill) }

  deinit { sodium_free(storage) }

  /// Lends the bytes to `body`, which must not keep them.
  public func withBytes<Value>(_ body: (UnsafeRawBufferPointer) throws -> Value) rethrows -> Value {
    try withExtendedLifetime(self) {
      try body(UnsafeRawBufferPointer(start: storage, count: count))
    }
  }

  package subscript(range: Range<Int>) -> SecureBytes {
    withBytes { SecureBytes(copying: $0.part(range)) }
  }

  /// An ordinary copy, for the parts of a record that are not secret.
  package var exposed: [UInt8] { withBytes(Array.init) }

  package func matches(_ other: UnsafeRawBufferPointer) -> Bool {
    withBytes(other.matches)
  }

  public static func == (left: SecureBytes, right: SecureBytes) -> Bool {
    right.withBytes(left.matches)
  }

  public var description: String { "<secret>" }
}

/// A 256-bit key. `Role` keeps one kind of key from being passed as another.
package struct Key<Role>: Equatable, Sendable {
  package static var size: Int { 32 }
  package let secret: SecureBytes

  package init(_ secret: SecureBytes) {
    precondition(secret.count == Self.size)
    self.secret = secret
  }

  package static func random() -> Key { Key(SecureBytes(randomCount: size)) }
}

extension UnsafeRawBufferPointer {
  /// The start as C wants it: never null, even for an empty buffer.
  package var bytePointer: UnsafePointer<UInt8> {
    baseAddress?.assumingMemoryBound(to: UInt8.self) ?? ("" as StaticString).utf8Start
  }
}

extension UnsafeMutableRawBufferPointer {
  package var bytePointer: UnsafeMutablePointer<UInt8> {
    UnsafeMutablePointer(mutating: readOnly.bytePointer)
  }
}

extension UnsafeRawBufferPointer {
  /// Compares in constant time.
  package func matches(_ other: UnsafeRawBufferPointer) -> Bool {
    sodiumIsReady && count == other.count
      && sodium_memcmp(bytePointer, other.bytePointer, count) == 0
  }
}
