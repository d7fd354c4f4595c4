import CryptoLayer
import Glibc
import LockPolicy
import Platform
import Testing
import VaultAgent
import VaultStorage

@testable import AgeFormat
@testable import VaultManager
@testable import mvault

/// A parser that mvault has of its own, and an input that it accepts.
struct Parser: Sendable, CustomTestStringConvertible {
  let name: String
  let example: [UInt8]
  let parse: @Sendable ([UInt8]) throws -> Void

  var testDescription: String { name }

  /// With a right checksum, which a fuzzer could not find.
  private static func checked(_ bytes: [UInt8]) -> SecureBytes {
    SecureBytes(copying: bytes + bytes.withUnsafeBytes(Hash.checksum))
  }
  private static func text(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }
  private static func zeros(_ count: Int) -> [UInt8] { Array(repeating: 0, count: count) }

  private static let key = RecoveryKey.random()
  private static let header = Header(cost: .floor, isPortable: false).encoded
  private static let ledger = AttemptLedger(now: FakeClock().now, budgetIsEmpty: true).encoded
  private static let ageKey = AgeIdentity(scalar: SecureBytes(copying: noise(32)))

  private static var ageFile: [UInt8] {
    var file: [UInt8] = []
    let writer = try! AgeWriter(
      lock: .recipients([ageKey.recipient])
    ) { file += $0 }
    try! writer.finish()
    writer.close()
    return file
  }

  static let all: [Parser] = [
    Parser(name: "header", example: header.exposed.dropLast(16)) {
      _ = try Header(decoding: checked($0))
    },
    Parser(name: "ledger", example: ledger.exposed.dropLast(16)) {
      var ledger = try AttemptLedger(decoding: checked($0))
      ledger.advance(to: FakeClock().now)
      ledger.chargeFailure()
      _ = ledger.encoded
    },
    Parser(name: "device", example: Array("mvaultDR".utf8) + 1.littleEndianBytes + zeros(200)) {
      _ = try DeviceRecord(decoding: checked($0), storeID: [])
    },
    Parser(name: "records", example: zeros(88)) {
      var fields = FieldReader(SecureBytes(copying: $0))
      _ = try PINRecord(from: &fields).burnCells
      _ = try Keystone(decoding: SecureBytes(copying: $0)).home.rootOffsets
    },
    Parser(name: "root", example: zeros(700)) {
      _ = try Root(decoding: SecureBytes(copying: $0)).catalog.pointer.sectors
    },
    Parser(name: "rows", example: [1, 0, 1].flatMap(\.littleEndianBytes)) {
      _ = try Pair.decodePage(SecureBytes(copying: $0)).merged()
    },
    Parser(name: "slice", example: [0, 9, 4096, 0, 9].flatMap(\.littleEndianBytes)) { bytes in
      let numbers = (bytes + zeros(40)).withUnsafeBytes { bytes in
        (0..<5).map { bytes.loadUnaligned(fromByteOffset: 8 * $0, as: Int.self) }
      }
      _ = try Slice(
        position: numbers[0], length: numbers[1], start: numbers[2], skip: numbers[3],
        runLength: numbers[4], key: DataKey()
      ).sectors
    },
    Parser(name: "recovery-key", example: key.text.exposed) {
      _ = try RecoveryKey(typed: SecureBytes(copying: $0))
    },
    Parser(
      name: "blob", example: RecoveryBlob(header: header, masterKey: .random(), key: key).bytes
    ) { _ = try RecoveryBlob(bytes: $0).open(with: key) },
    Parser(name: "pin", example: Array("٤٨٢٩١٣ café".utf8)) {
      let pin = try PIN(typed: SecureBytes(copying: $0))
      _ = (pin.isOneSlip(from: try PIN(PINs.real)), pin.strength(cost: .floor, binding: .device))
      try pin.checkFit(portable: false, allowWeak: false)
    },
    Parser(name: "agent", example: Wire.encodeBody(arguments: [[1], []], present: [true])) {
      _ = try Wire.decodeBody($0)
    },
    Parser(name: "arguments", example: Array("--store=s\0ls\0-lR\0--pin-fd\03\0--\0-x".utf8)) {
      _ = try Arguments(
        parsing: $0.split(separator: 0, omittingEmptySubsequences: false).map(Array.init)
      ).number(.pinFD)
    },
    Parser(name: "text", example: Array("1.5 GiB".utf8)) { bytes in
      _ = (
        bytes.printable, SearchText(bytes).naturalSortKey, SearchText(bytes).words,
        Timestamp.span(named: text(bytes))
      )
      _ = (
        try? Quantity.duration(text(bytes)), Reminder(day: "sun", time: text(bytes)),
        try? AgeRecipient(text(bytes))
      )
      if (try? VaultPath.check(name: bytes)) != nil {
        try VaultPath.check(name: VaultPath.alternative(7, to: bytes, isFolder: false))
      }
      _ = try Quantity.bytes(text(bytes))
    },
    Parser(name: "age", example: ageFile) {
      let reader = try AgeReader($0.reader())
      try reader.open(with: .identities([ageKey]))
      while try !reader.next().isEmpty {}
    },
  ]
}

/// Parsers may throw, but no input may make one trap.
@Suite struct FuzzTests {
  nonisolated(unsafe) static var current: Parser?

  @Test(arguments: Parser.all) func seededMutations(parser: Parser) throws {
    try parser.parse(parser.example)
    var (random, refused) = (SeededRandom(1), 0)
    for _ in 0..<300 {
      var input = parser.example
      for _ in 0...random.number(0..<3) {
        let start = random.number(0..<min(input.count, 150) + 1)
        let patch = [
          [], [0xFF], [0x80], Int.max.littleEndianBytes, random.bytes(1), random.bytes(8),
        ].randomElement(using: &random)!
        input.replaceSubrange(
          Range(
            start: start, count: [patch.count, patch.count, 0, 999].randomElement(using: &random)!
          ).clamped(to: input.indices), with: patch)
      }
      if (try? parser.parse(input)) == nil { refused += 1 }
    }
    #expect(refused > 0)
  }

  /// `scripts/test-all` links libFuzzer in, and names a parser and a folder for its inputs.
  @Test(.enabled(if: Host.variable("MVAULT_FUZZ") != nil)) func coverageGuided() throws {
    typealias Words = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>
    typealias Target = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
    typealias Driver =
      @convention(c) (UnsafeMutablePointer<Int32>, UnsafeMutablePointer<Words>, Target) -> Int32
    let corpus = FilePath(bytes: Host.variable("MVAULT_FUZZ")!)
    Self.current = Parser.all.first { Array($0.name.utf8) == corpus.lastName }
    try corpus.appending("example").put(Self.current!.example)
    var words = [
      "fuzz", "-max_total_time=\(Host.variable("SECONDS_EACH")?.text ?? "60")", "-timeout=20",
      "-artifact_prefix=\(corpus.text)-", "-max_len=2048", "-verbosity=0", "-print_final_stats=1",
      corpus.text,
    ].map { (word: String) in strdup(word) }
    let driver = unsafeBitCast(try #require(dlsym(nil, "LLVMFuzzerRunDriver")), to: Driver.self)
    let status = words.withUnsafeMutableBufferPointer { words in
      var (count, start) = (Int32(words.count), words.baseAddress!)
      return driver(&count, &start) { bytes, count in
        try? FuzzTests.current!.parse(Array(UnsafeBufferPointer(start: bytes, count: count)))
        return 0
      }
    }
    #expect(status == 0)
  }
}
