import CryptoLayer
import Glibc
import Platform

extension PIN {
  /// Words drawn at random from a list of 7,776: almost 13 bits each.
  public static func generatePassphrase(wordCount: Int = 5) throws -> PIN {
    let words = wordList.split(whereSeparator: \.isWhitespace)
    let text = SecureBytes(capacity: wordCount * 16) { buffer in
      var end = 0
      for _ in 0..<wordCount {
        let word = words[Int.random(in: words.indices)].utf8
        buffer.part(Range(start: end, count: word.count)).copyBytes(from: word)
        buffer[end + word.count] = UInt8(ascii: " ")
        end += word.count + 1
      }
      return end - 1
    }
    return try PIN(typed: text)
  }

  /// How many candidates a guesser who knows the PIN's shape must try. For text that a person
  /// chose this is a rough, low figure.
  package var candidateCount: Double {
    let bits = withScalars { scalars -> Double in
      if scalars.allSatisfy(Self.isDigit) { return Double(scalars.count) * 3.3219 }
      let words = scalars.split(separator: 0x20).count
      return min(10 + 1.5 * Double(scalars.count), words > 2 ? 12.9 * Double(words) : .infinity)
    }
    return exp2(min(bits, 200))
  }

  /// One sentence on how long trying every PIN like this one would take.
  public func strength(cost: KDFCost, binding: Binding) -> String {
    // One RTX 4090 makes 1,703 guesses a second at 64 MiB and 3 passes.
    let guessesPerSecond = 1703.0 * 64 * 3 / Double(cost.memoryMiB * cost.passes)
    let atPrompt = candidateCount * Double(AttemptLedger.refillInterval.secondsRoundedUp)
    let onCard = 1 / guessesPerSecond
    let (loot, secondsPerGuess) =
      switch binding {
      case .device: ("an image of this disk and one graphics card", onCard)
      case .keyFile: ("the store, the key file and one graphics card", onCard)
      case .tpm(let address):
        (
          "this very machine, whose TPM must take part",
          max(onCard, TPMKey.guessSeconds(at: address))
        )
      case .portable: ("a copy of the store and one graphics card", onCard)
      }
    return "Trying every PIN like this takes \(Self.span(atPrompt)) at the prompt, and "
      + "\(Self.span(candidateCount * secondsPerGuess)) with \(loot)."
  }

  private static func span(_ seconds: Double) -> String {
    let units: [(String, Double)] = [
      ("year", 31_557_600), ("day", 86400), ("hour", 3600), ("minute", 60),
    ]
    guard seconds < 1000 * units[0].1 else { return "over 1,000 years" }
    guard let (name, length) = units.first(where: { seconds >= $1 }) else { return "seconds" }
    return "about " + Int((seconds / length).rounded()).counting(name)
  }
}
