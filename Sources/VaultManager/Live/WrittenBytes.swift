import Platform
import Synchronization

/// A copy of what one write brought. Unchecked because it never changes once it is made.
final class WrittenBytes: @unchecked Sendable {
  /// Lends the same few pages to large writes again and again. The agent's heap would overwrite
  /// them twice each time, and new pages cost a fault each.
  final class Pool: Sendable {
    fileprivate static let sizes = (64 << 10)...(1 << 20)
    private static let sparesOfASize = 24

    private let spares = Mutex<[Int: [PageBuffer]]>([:])

    fileprivate func take(atLeast count: Int) -> PageBuffer? {
      let size = count.roundedUp(toMultipleOf: Self.sizes.lowerBound)
      return try? spares.withLock { $0[size]?.popLast() } ?? PageBuffer(count: size)
    }

    fileprivate func giveBack(_ pages: PageBuffer) {
      spares.withLock {
        if $0[pages.bytes.count]?.count ?? 0 < Self.sparesOfASize {
          $0[pages.bytes.count, default: []].append(pages)
        }
      }
    }

    func empty() { spares.withLock { $0 = [:] } }
  }

  let bytes: UnsafeRawBufferPointer
  private let pages: PageBuffer?
  private let pool: Pool

  init(copying source: UnsafeRawBufferPointer, pool: Pool) {
    self.pool = pool
    pages = Pool.sizes.contains(source.count) ? pool.take(atLeast: source.count) : nil
    let copy = pages?[0..<source.count] ?? .allocate(byteCount: source.count, alignment: 1)
    copy.copyMemory(from: source)
    bytes = copy.readOnly
  }

  deinit { if let pages { pool.giveBack(pages) } else { bytes.deallocate() } }

  /// The memory that it takes, with about what its bookkeeping does.
  var weight: Int { (pages?.bytes.count ?? bytes.count) + 160 }
}
