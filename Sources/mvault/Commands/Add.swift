import Platform
import VaultManager

extension Option {
  static let to = Option("to", value: "FOLDER", "the vault's folder to put them in")
  static let move = Option("move", "remove each source once its copy is durable")
  fileprivate static let name = Option("as", value: "PATH", "the path in the vault, for one source")
}

extension Command {
  static let add = Command(
    name: "add", summary: "put files and folders into the vault", operands: ["PATH..."],
    options: [.to, .name, .move, .replace], secrets: "the PIN",
    details: """
      Each goes in under its last name; '-' is standard input. A file that is there already
      is left alone, and another one of the same name becomes 'name (1).ext'. If this is
      stopped, run it again and it adds the rest.
      """,
    examples: [
      "add passport.pdf Photos", "add --move scan.png --to documents", "add - --as notes/today.txt",
    ]
  ) { context in
    let isStream = context.operands.contains(Array("-".utf8))
    var options = context.importOptions
    let named = context.arguments.bytes(.name).map {
      VaultPath(bytes: options.folder.bytes + "/".utf8 + $0)
    }
    if isStream, named == nil {
      throw context.arguments.misuse("standard input needs a name: pass --as PATH")
    }
    if named != nil, context.operands.count > 1 {
      throw context.arguments.misuse("--as takes one source")
    }
    if named?.isRoot == true { throw ItemError.isRoot }
    try named?.check()
    let sources = try context.operands.map(context.filePath)
    let vault = try context.vault()
    context.showLabel(of: vault)
    func add(_ job: Job) throws -> ImportReport {
      guard let named else { return try vault.add(sources, options: options, job: job) }
      if isStream {
        context.console.resumeEcho()
        return try vault.add(
          stream: context.console.invocation.input, as: named, replace: options.replace, job: job)
      }
      options.folder = named.parent
      return try vault.add([(sources[0], named.name)], options: options, job: job)
    }
    let report = try context.withProgress("Adding") { job in
      guard options.move, !isStream else { return try add(job) }
      return try vault.erasingTraces(of: sources, job: job) { try add(job) }
    }
    try context.show(report, verb: "Added")
  }
}

extension Context {
  var importOptions: ImportOptions {
    ImportOptions(
      folder: VaultPath(bytes: arguments.bytes(.to) ?? []), replace: has(.replace), move: has(.move)
    )
  }

  func show(_ report: ImportReport, verb: String) throws {
    for (wanted, given) in report.renamed {
      console.note("mvault: \(wanted) was taken, so this one is \(given)")
    }
    reportSkipped(report.skipped)
    let unchanged = report.unchanged > 0 ? ", \(report.unchanged) already there" : ""
    console.remark(
      "\(verb) \(report.added.counting("file")) (\(report.addedBytes.asByteCount))\(unchanged).")
    let renamed = report.renamed.map {
      JSON.name("wanted", $0.wanted.bytes).adding(.name("path", $0.given.bytes))
    }
    try output(
      [
        "added": report.added, "bytes": report.addedBytes, "unchanged": report.unchanged,
        "renamed": renamed, "skipped": report.skipped.json,
      ] as JSON)
  }
}
