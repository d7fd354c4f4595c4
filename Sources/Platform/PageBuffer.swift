import Glibc

/// Page-aligned memory for bulk data. It goes back to the kernel on release, so plaintext does
/// not linger in the heap.
///
/// Unchecked because it has no lock: one thread uses a buffer at a time.
package final class PageBuffer: @unchecked Sendable {
  private static let hugePage = 2 << 20

  package let bytes: UnsafeMutableRawBufferPointer
  private let mapping: UnsafeMutableRawBufferPointer

  package init(count: Int) throws {
    let isHuge = count >= Self.hugePage
    let length = max(count, 1) + (isHuge ? Self.hugePage : 0)
    let start = mmap(nil, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    guard let start, start != MAP_FAILED else {
      throw SystemError(code: errno, operation: "allocate", subject: count.asByteCount)
    }
    mapping = UnsafeMutableRawBufferPointer(start: start, count: length)
    madvise(start, length, MADV_DONTDUMP)
    if isHuge { madvise(start, length, MADV_HUGEPAGE) }
    let skip = isHuge ? -Int(bitPattern: start) & (Self.hugePage - 1) : 0
    bytes = UnsafeMutableRawBufferPointer(start: start + skip, count: count)
  }

  deinit { munmap(mapping.baseAddress, mapping.count) }

  package subscript(range: Range<Int>) -> UnsafeMutableRawBufferPointer { bytes.part(range) }
}

extension UnsafeMutableRawBufferPointer {
  package func part(_ range: Range<Int>) -> UnsafeMutableRawBufferPointer {
    precondition(range.lowerBound >= 0 && range.upperBound <= count)
    return UnsafeMutableRawBufferPointer(rebasing: self[range])
  }

  package var readOnly: UnsafeRawBufferPointer { UnsafeRawBufferPointer(self) }
}

extension UnsafeRawBufferPointer {
  package func part(_ range: Range<Int>) -> UnsafeRawBufferPointer {
    UnsafeMutableRawBufferPointer(mutating: self).part(range).readOnly
  }

  /// Compares at `memcmp` speed. Not for secrets.
  package func hasSameBytes(as other: UnsafeRawBufferPointer) -> Bool {
    guard count == other.count, let left = baseAddress, let right = other.baseAddress else {
      return count == other.count
    }
    return memcmp(left, right, count) == 0
  }

  /// The value of every byte, if they are all alike.
  package var uniformByte: UInt8? {
    !isEmpty && part(0..<count - 1).hasSameBytes(as: part(1..<count)) ? self[0] : nil
  }
}

extension Range<Int> {
  package init(start: Int, count: Int) { self = start..<start + count }
}
