import CLinux
import Glibc

extension [UInt8] {
  /// As `contains`, at the C library's speed.
  package func holds(_ needle: some Collection<UInt8>) -> Bool {
    memmem(self, count, Array(needle), needle.count) != nil
  }

  /// Whether this name fits a shell pattern with `*`, `?` and `[...]`.
  package func fits(pattern: [UInt8]) -> Bool {
    CLocale.utf8.use { fnmatch(pattern.asCString, asCString, FNM_PERIOD) == 0 }
  }
}

/// How C libraries read bytes as characters. Unchecked because a locale never changes.
package struct CLocale: @unchecked Sendable {
  package static let utf8 = CLocale("C.UTF-8")
  package static let bytes = CLocale("C")

  private let locale: locale_t?

  private init(_ name: String) { locale = newlocale(1 << LC_CTYPE, name, nil) }

  /// Sets it for this thread alone, while `body` runs.
  package func use<Value>(_ body: () throws -> Value) rethrows -> Value {
    let outer = uselocale(locale)
    defer { uselocale(outer) }
    return try body()
  }
}
