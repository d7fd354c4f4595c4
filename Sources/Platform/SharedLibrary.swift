import Glibc

/// A C library loaded at first use, so that it is optional and does not slow every start.
/// Unchecked because the handle is immutable and never closed.
package struct SharedLibrary: @unchecked Sendable {
  package struct Missing: ExplainedError {
    let name: String
    let package: String

    package var explanation: Explanation {
      Explanation(.failed, "\(name) cannot be loaded", hint: "Install the package \(package).")
    }
  }

  private let handle: UnsafeMutableRawPointer
  private let missing: Missing

  package init(_ name: String, package: String) throws {
    missing = Missing(name: name, package: package)
    guard let handle = dlopen(name, RTLD_LAZY) else { throw missing }
    self.handle = handle
  }

  /// The named symbol. `Symbol` must be a pointer or a `@convention(c)` function type.
  package func symbol<Symbol>(_ name: String) throws -> Symbol {
    guard let address = dlsym(handle, name) else { throw missing }
    return unsafeBitCast(address, to: Symbol.self)
  }
}
