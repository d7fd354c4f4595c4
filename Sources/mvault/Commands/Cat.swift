import Platform
import VaultManager

extension Option {
  fileprivate static let offset = Option("offset", value: "N", "start at this byte")
  fileprivate static let length = Option("length", value: "N", "write at most this many bytes")
}

extension Command {
  static let cat = Command(
    name: "cat", summary: "write a file to standard output", operands: ["PATH..."],
    options: [.offset, .length],
    secrets: "the PIN", examples: ["cat notes/today.txt", "cat film.mp4 --offset 1M --length 4096"]
  ) { context in
    if context.wantsJSON { throw context.arguments.misuse("a file's content is not JSON") }
    let start = try context.arguments.text(.offset).map(Quantity.bytes) ?? 0
    let length = try context.arguments.text(.length).map(Quantity.bytes) ?? .max
    let (vault, output) = (try context.vault(), context.console.invocation.output)
    let range = Range(start: start, count: min(length, .max - start))
    // A bar would mix with the content on a terminal, or with the screen of a pager.
    let showsProgress = try output.status().kind == .file
    for path in try vault.expand(context.vaultPaths) {
      func write(job: Job) throws {
        try vault.read(path, range: range, job: job) { try output.write($0, job: job) }
      }
      do {
        vault.markOpened(try vault.item(at: path))
        if showsProgress {
          try context.withProgress("Reading", write)
        } else {
          try write(job: context.job)
        }
      } catch StorageError.contentDamaged {
        return context.reportSkipped(
          [Skipped(name: path.description, error: StorageError.contentDamaged)], as: "cannot read")
      }
    }
  }
}
