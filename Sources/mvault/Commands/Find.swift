import Platform
import VaultManager

extension Option {
  static let tag = Option("tag", value: "TAG", "a tag; repeat it, or use commas, for several")
  static let since = Option("since", value: "DATE", "from this year, month or day on")
  static let until = Option("until", value: "DATE", "up to the end of this year, month or day")
  fileprivate static let kind = Option(
    "kind", value: "KIND", Category.allCases.map(\.rawValue).joined(separator: ", "))
  fileprivate static let within = Option("in", value: "FOLDER", "only inside this folder")
  fileprivate static let favourite = Option("favourite", "only favourites")
  fileprivate static let recent = Option("recent", "only files opened lately, the latest first")
  fileprivate static let minSize = Option(
    "min-size", value: "SIZE", "only files at least this large")
  fileprivate static let maxSize = Option(
    "max-size", value: "SIZE", "only files at most this large")
  fileprivate static let sort = Option(
    "sort", value: "BY", Query.Order.allCases.map(\.rawValue).joined(separator: ", "))
  fileprivate static let reverse = Option("reverse", letter: "r", "the last first")
  fileprivate static let limit = Option("limit", value: "N", "show at most this many")
}

extension Command {
  static let find = Command(
    name: "find", summary: "search names, folders, tags and text", operands: ["[TEXT...]"],
    options: [
      .kind, .tag, .favourite, .recent, .within, .since, .until, .minSize, .maxSize, .sort,
      .reverse, .limit, .long, .null,
    ],
    secrets: "the PIN",
    details: """
      Every word must be somewhere in an item, if only inside a longer word. Case, accents and
      Arabic vowel marks do not count, and no character has a special meaning. A date is a
      note's own, or else the last change; with '--sort taken', a photo's is when it was taken.
      """,
    examples: [
      "find passport", "find --kind photo --since 2026-06 --sort date", "find --tag tax --recent",
    ]
  ) { context in
    let arguments = context.arguments
    var query = try context.query()
    query.categories = Set(try arguments.list(.kind).map { try arguments.choice($0, for: .kind) })
    query.folder = VaultPath(bytes: arguments.bytes(.within) ?? [])
    (query.isFavourite, query.isRecent) = (context.has(.favourite), context.has(.recent))
    if context.has(.minSize) || context.has(.maxSize) {
      let least = try arguments.text(.minSize).map(Quantity.bytes) ?? 0
      let most = try arguments.text(.maxSize).map(Quantity.bytes) ?? .max
      guard least <= most else { throw arguments.misuse("--min-size is above --max-size") }
      query.sizes = least...most
    }
    let order: Query.Order? = try arguments.text(.sort).map { try arguments.choice($0, for: .sort) }
    query.order = order ?? (query.isRecent ? .opened : .name)
    query.isReversed = context.has(.reverse) != (order == nil && query.isRecent)
    query.page = 0..<(try arguments.number(.limit) ?? .max)
    let vault = try context.vault()
    try context.prepare(query, in: vault)
    var count = 0
    try context.outputItems(named: \.path.bytes) {
      count = try vault.find(query, job: context.job, $0)
    }
    if count == 0 { context.console.remark("Nothing was found.") }
  }
}

extension Context {
  /// The operands as text, with the tags and dates that the options give.
  func query() throws -> Query {
    var query = Query(operands.map(\.text).joined(separator: " "))
    query.tags = arguments.list(.tag)
    let first = try arguments.text(.since).map(Quantity.dates)?.lowerBound ?? .min
    let last = try arguments.text(.until).map(Quantity.dates)?.upperBound ?? .max
    guard first <= last else { throw arguments.misuse("--since is after --until") }
    query.dates = first...last
    return query
  }
}

extension Arguments {
  /// The values of an option that may be repeated or hold commas.
  func list(_ option: Option) -> [String] { all(option).flatMap(\.commaSeparated) }

  /// The case that `text` names, in any letter case and also in the plural.
  func choice<Choice: CaseIterable & RawRepresentable<String>>(_ text: String, for option: Option)
    throws -> Choice
  {
    guard
      let choice = Choice.allCases.first(where: {
        [$0.rawValue, $0.rawValue + "s"].contains(text.lowercased())
      })
    else {
      throw misuse(
        "--\(option.name) takes one of: \(Choice.allCases.map(\.rawValue).joined(separator: ", "))")
    }
    return choice
  }
}

extension [UInt8] {
  var commaSeparated: [String] {
    text.split { ",،".contains($0) }.map {
      $0.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }
  }
}
