import CryptoLayer
import Platform

/// SplitMix64, so that a failing test fails again.
struct SeededRandom: RandomNumberGenerator {
  private var state: UInt64

  init(_ seed: Int) { state = UInt64(truncatingIfNeeded: seed) }

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
    return second ^ second >> 31
  }

  mutating func number(_ range: Range<Int>) -> Int { Int.random(in: range, using: &self) }

  /// A cipher's stream, because a loop over megabytes is slow in a debug build.
  mutating func bytes(_ count: Int) -> [UInt8] {
    var (bytes, tag) = ([UInt8](repeating: 0, count: count), [UInt8](repeating: 0, count: 16))
    let nonce = Int(truncatingIfNeeded: next())
    bytes.withUnsafeMutableBytes { bytes in
      tag.withUnsafeMutableBytes {
        BulkCipher().seal(bytes.readOnly, into: bytes, tag: $0, key: DataKey(), nonce: nonce)
      }
    }
    return bytes
  }
}

func noise(_ count: Int, seed: Int = 1) -> [UInt8] {
  var random = SeededRandom(seed)
  return random.bytes(count)
}

/// `scripts/test-all` sets this, for runs that are too long for CI.
let isThorough = Host.variable("MVAULT_THOROUGH") != nil

/// A sanitizer maps terabytes, so no limit on memory can be set or checked under one.
let isSanitized = Host.variable("ASAN_OPTIONS") != nil || Host.variable("TSAN_OPTIONS") != nil

/// Prints how much a thorough run has covered, at once and not when a buffer fills.
func report(_ count: Int, _ what: String) {
  if isThorough { try? File.standardError.write(Array("count: \(what): \(count)\n".utf8)) }
}
