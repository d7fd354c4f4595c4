import Platform
import VaultManager
import VaultMedia

extension Option {
  fileprivate static let encoding = Option(
    "encoding", value: "NAME", "the code page of names that are not UTF-8, such as CP866")
}

extension Command {
  static let archiveList = Command(
    name: "archive ls", summary: "list a ZIP, RAR, 7z or tar file", operands: ["PATH"],
    options: [.encoding, .long], secrets: "the PIN", examples: ["archive ls -l taxes.zip"]
  ) { context in
    let entries = try context.withItem { media, item, _ in
      try media.entries(of: item, encoding: context.arguments.text(.encoding), job: context.job)
    }
    try context.outputList(
      json: { (entry: ArchiveEntry) in
        [
          "path": entry.path, "kind": entry.kind, "size": entry.size, "target": entry.target,
          "modified": Timestamp(seconds: entry.modified).iso8601,
        ]
      },
      plain: { entry in
        let size = String(entry.size).padded(to: 11, alignRight: true)
        let details =
          context.has(.long) ? "\(size) \(Timestamp(seconds: entry.modified).local) " : ""
        try context.console.write(
          details.utf8 + context.console.shown(Array(entry.path.utf8)) + [0x0A])
      }, entries.forEach)
  }

  static let archiveUnpack = Command(
    name: "archive unpack", summary: "unpack an archive into the vault", operands: ["PATH"],
    options: [.to, .encoding, .replace], secrets: documentSecrets,
    details: """
      It goes into a folder of its own name unless --to names another. Entries that lead outside
      that folder are refused, and what macOS adds for its own use is left out.
      """,
    examples: ["archive unpack taxes.zip", "archive unpack old.zip --to Old --encoding CP866"]
  ) { context in
    let arguments = context.arguments
    let (folder, report) = try context.withItem("Unpacking") { media, item, password in
      try media.unpack(
        item, into: arguments.bytes(.to).map { VaultPath(bytes: $0) },
        encoding: arguments.text(.encoding), password: password, replacing: context.has(.replace),
        job: context.job)
    }
    try context.show(report, verb: "Unpacked into \(folder):")
  }
}
