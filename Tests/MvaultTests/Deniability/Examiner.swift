import CryptoLayer
import Platform
import VaultStorage

@testable import VaultManager

/// Someone with one PIN, the device state and the library's internals, who looks at many stores
/// from two worlds for anything that tells them apart.
struct Examiner {
  /// Each text must be the same in all stores, and each number must be spread alike in both worlds.
  struct Evidence {
    var texts: [String: String] = [:]
    var numbers: [String: Double] = [:]
  }

  var worlds: [[Evidence]] = [[], []]

  /// The names of what differs.
  var findings: Set<String> {
    let all = worlds.joined()
    let texts = Set(all.flatMap(\.texts.keys)).filter { name in
      Set(all.map { $0.texts[name] }).count > 1
    }
    return texts.union(Set(all.flatMap(\.numbers.keys)).filter { abs(score(of: $0)) > 4.2 })
  }

  /// What each finding was in the first store of each world.
  var examples: [[String]] {
    findings.map { name in worlds.map { $0[0].texts[name] ?? "\($0[0].numbers[name] ?? 0)" } }
  }

  /// Mann and Whitney's U, in standard deviations from chance. With 16 stores in each world it
  /// reaches 4.8, and chance passes 4.2 about once in 300,000 tries.
  private func score(of name: String) -> Double {
    let (first, second) = (
      worlds[0].map { $0.numbers[name] ?? 0 }, worlds[1].map { $0.numbers[name] ?? 0 }
    )
    let wins = first.flatMap { one in second.map { one > $0 ? 1.0 : one == $0 ? 0.5 : 0 } }.reduce(
      0, +)
    let pairs = Double(first.count * second.count)
    return (wins - pairs / 2) / (pairs * Double(first.count + second.count + 1) / 12).squareRoot()
  }

  /// All that the PIN decrypts, and statistics of the rest. It writes nothing.
  static func evidence(in box: Sandbox, pin: String) throws -> Evidence {
    let store = try Store(at: box.storePath, readOnly: true, environment: box.environment)
    defer { store.close() }
    let match = try store.lookUp(PIN(pin))
    let vault = try store.vault(at: match.keystone)
    let (root, database) = (vault.volume.root, vault.catalog.database)
    var evidence = Evidence()
    evidence.texts["rows"] = "\(vault.lane.pair.rows) of \(try store.area.rowCount())"
    evidence.texts["root"] =
      "\(root.seat.home.anchor) \(root.keys.replacement == nil) \(root.abandoned == nil)"
    evidence.texts["state"] =
      "\(try store.info.device.folder.open(.folder).names()) \(try store.info.device.gate.peek().unreportedFailures ?? -1)"
    evidence.numbers = [
      "side": root.seat.home.side.rawValue, "generation": root.generation,
      "used sectors": root.usedSectors,
      "pages": root.catalog.blockCount, "top block": root.catalog.pointer.sectors[0],
      "map block": root.usage.pointer.sectors[0],
    ].mapValues(Double.init)

    let varying: Set = [
      "id", "item", "parent", "note", "key", "buckets", "time", "added", "modified", "modified_ns",
      "dated", "start",
    ]
    try vault.catalog.read {
      let places = try database.all("SELECT start FROM slices ORDER BY start") { $0.integer(0) }
      evidence.texts["places"] = "\(places)"
      evidence.numbers["last place"] = Double(places.last ?? 0)
      for table in try database.all(
        "SELECT name FROM sqlite_schema WHERE type = 'table'", as: { $0.text(0) })
      {
        let columns = try database.all("SELECT name FROM pragma_table_info(?)", .text(table)) {
          $0.text(0)
        }
        let shown = columns.filter { !varying.contains($0) && (table, $0) != ("grams", "shelf") }
          // A derivative's content is its bytes, or the random ID of its slices.
          .map { $0 == "content" ? "iif(typeof(content) = 'blob', content, '')" : $0 }
          .joined(separator: ",")
        // Which texts share a row of the index depends on their random IDs.
        let query =
          "SELECT \(table == "grams" ? "DISTINCT" : "") \(shown.isEmpty ? "1" : shown) FROM \(table)"
        let rows = try database.all(query) { row in
          row.values.map { value in
            // Facts are JSON, whose fields come in any order.
            if table == "derived", case .blob(let bytes) = value {
              bytes.sorted().hex
            } else {
              "\(value)"
            }
          }.joined(separator: " ") + "\n"
        }
        let isTimed = ["properties", "settings"].contains(table)
        evidence.texts["table \(table)"] =
          (isTimed ? rows.map { $0.replacing(/\d{10,}/, with: "time") } : rows).sorted().joined()
      }
    }

    let records: [(String, BoxType, Locator)] = [
      ("PIN record", .pinRecord, match.locator),
      ("PIN keystone", .pinKeystone, root.keys.pinKeystone),
      ("recovery keystone", .recoveryKeystone, root.keys.recoveryKeystone),
    ]
    for (name, type, locator) in records {
      evidence.numbers["copies of the \(name)"] = Double(
        try store.table.read(type, at: locator)[0].copies)
    }
    evidence.texts["burns known seeds"] =
      "\(match.record.burns.map(records.map(\.2.seed).contains))"

    var random = SeededRandom(1)
    let twin = vault.lane.twin
    let regions = [
      "burn cells": match.record.burnCells.map {
        Range(start: Layout.keyTableOffset + $0 * Layout.cellSize, count: Layout.cellSize)
      },
      "key table": [Range(start: Layout.keyTableOffset, count: 16 << 10)],
      "twin's roots": twin.home.rootOffsets.map { Range(start: $0, count: Layout.sectorSize) },
      "other lane": (0..<64).map { _ in
        Range(start: twin.offset(ofSector: random.number(twin.listedSectors[0])), count: 256)
      },
    ]
    for (name, ranges) in regions {
      var counts = [Double](repeating: 0, count: 256)
      for range in ranges {
        for byte in try store.file.read(range.count, at: range.lowerBound) {
          counts[Int(byte)] += 1
        }
      }
      evidence.numbers["spread of the \(name)"] = counts.reduce(0) { $0 + $1 * $1 }
      evidence.numbers["zeros in the \(name)"] = counts[0]
    }
    let image = try PageBuffer(count: store.file.disk.size())
    try store.file.read(into: image.bytes, at: 0)
    let starts = stride(from: Layout.keyTableOffset, to: image.bytes.count, by: Layout.sectorSize)
      .map { image.bytes.load(fromByteOffset: $0, as: Int.self) }
    evidence.texts["repeated or blank sectors"] =
      "\(starts.count - Set(starts + [0]).count + 1)"
    return evidence
  }
}
