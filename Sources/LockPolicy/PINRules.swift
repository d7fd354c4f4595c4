import Platform

extension PIN {
  public static let minimumLength = 6
  public static let minimumPortableLength = 16

  private static let sequences = [
    "0123456789", "abcdefghijklmnopqrstuvwxyz", "qwertyuiopasdfghjklzxcvbnm", "1q2w3e4r5t6y",
    "1qaz2wsx3edc", "147258369", "789456123", "741852963", "159357", "159753", "102030405060",
  ]
  private static let commonWords = [
    "password", "passw0rd", "passphrase", "letmein", "iloveyou", "welcome", "secret", "abc123",
    "mvault", "qwerty",
  ]

  /// Throws if this may not become a vault's PIN.
  public func checkFit(portable: Bool, allowWeak: Bool) throws {
    let (length, isNumeric) = withScalars { ($0.count, $0.allSatisfy(Self.isDigit)) }
    if portable, length < Self.minimumPortableLength { throw PINError.tooShortForPortable }
    if isNumeric, length < Self.minimumLength { throw PINError.tooFewDigits }
    if !allowWeak, length < Self.minimumLength || withScalars(Self.isPattern) {
      throw PINError.trivial
    }
  }

  /// Whether one wrong, missing, extra or swapped character, or Caps Lock, turns this into `other`.
  public func isOneSlip(from other: PIN) -> Bool {
    withScalars { mine in
      other.withScalars { theirs in
        if mine.elementsEqual(theirs, by: { Self.folded($0) == Self.folded($1) }) { return true }
        let head = zip(mine, theirs).prefix { $0 == $1 }.count
        let tail = zip(mine[head...].reversed(), theirs[head...].reversed())
          .prefix { $0 == $1 }.count
        let left = mine[head..<mine.count - tail]
        let right = theirs[head..<theirs.count - tail]
        return max(left.count, right.count) <= 1
          || (left.count == 2 && left.elementsEqual(right.reversed()))
      }
    }
  }

  static func isDigit(_ scalar: UInt32) -> Bool { (0x30...0x39).contains(scalar) }

  private static func folded(_ scalar: UInt32) -> UInt32 {
    (0x41...0x5A).contains(scalar) ? scalar + 0x20 : scalar
  }

  private static func isPattern(_ scalars: UnsafeBufferPointer<UInt32>) -> Bool {
    let pin = scalars.lazy.map(folded)
    let indices = scalars.indices
    // Repeats of a long part are left alone: they are as strong as the part.
    let repeats = (1...min(minimumLength - 1, max(1, scalars.count / 2))).contains { period in
      indices.dropFirst(period).allSatisfy { pin[$0] == pin[$0 - period] }
    }
    let isShort = scalars.count < 2 * minimumLength
    let mirrors = isShort && pin.elementsEqual(pin.reversed())
    let runCount = 1 + indices.dropFirst().count { pin[$0] != pin[$0 - 1] }
    let stutters = runCount <= 2 || (isShort && runCount * 2 <= scalars.count)
    let walks = sequences.flatMap { [Array($0.utf8), $0.utf8.reversed()] }.contains { keys in
      keys.indices.contains { start in
        indices.allSatisfy { pin[$0] == keys[(start + $0) % keys.count] }
      }
    }
    let isCommon = commonWords.contains { word in
      pin.starts(with: word.utf8) { $0 == $1 } && scalars.count - word.utf8.count <= 3
    }
    return repeats || mirrors || stutters || walks || isCommon
  }
}
