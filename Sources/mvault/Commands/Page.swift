import Platform
import VaultMedia

extension Option {
  fileprivate static let position = Option("page", value: "N", "go on from this page next time")
  fileprivate static let bookmark = Option("bookmark", value: "N", "mark this page")
  fileprivate static let unbookmark = Option("unbookmark", value: "N", "take this page's mark off")
  fileprivate static let finished = Option("finished", "mark it as read to the end")
  fileprivate static let unfinished = Option("unfinished", "take that mark off")
}

extension Command {
  static let page = Command(
    name: "page", summary: "write a picture of a page of a PDF, comic or folder",
    operands: ["PATH", "[N]"], options: [.pixels], secrets: documentSecrets,
    details: "Pages count from 1. The page is remembered, and without N it is that one again.",
    examples: ["page passport.pdf 2 | display", "page comic.cbz --pixels 1200 | display"]
  ) { context in
    try context.checkCanWritePicture()
    let (wanted, side) = (try context.number(at: 1), try context.arguments.number(.pixels))
    try context.withItem { media, item, password in
      let book = try media.book(item, password: password, job: context.job)
      let number = try wanted ?? min(media.reading(of: item).page ?? 1, book.pageCount)
      try context.console.write(media.page(number, of: book, side: side, job: context.job).bytes)
      // A read-only or full store still shows its pages.
      _ = try? media.changeReading(of: item) {
        $0.page = number
        if number == book.pageCount { $0.isFinished = true }
      }
    }
  }

  static let reading = Command(
    name: "reading", summary: "show or change the page, bookmarks and finished mark",
    operands: ["PATH"], options: [.position, .bookmark, .unbookmark, .finished, .unfinished],
    secrets: documentSecrets, examples: ["reading comic.cbz", "reading book.pdf --bookmark 12"]
  ) { context in
    let arguments = context.arguments
    try arguments.checkExclusive(.finished, .unfinished)
    let (page, added, removed) = (
      try arguments.number(.position), try arguments.number(.bookmark),
      try arguments.number(.unbookmark)
    )
    let (count, reading) = try context.withItem { media, item, password in
      let count = try media.book(item, password: password, job: context.job).pageCount
      guard [page, added].allSatisfy({ (1...count).contains($0 ?? 1) }) else {
        throw MediaError.noSuch("page", count: count)
      }
      guard context.arguments.command.options.contains(where: context.has) else {
        return (count, try media.reading(of: item))
      }
      let reading = try media.changeReading(of: item) { reading in
        reading.page = page ?? reading.page
        reading.bookmarks = reading.bookmarks.union([added].compactMap { $0 }).filter {
          $0 != removed
        }
        reading.isFinished =
          context.has(.finished) || reading.isFinished && !context.has(.unfinished)
      }
      return (count, reading)
    }
    var facts = Facts(json: [:])
    let marks = reading.bookmarks.sorted()
    facts.add("pages", count, label: "Pages")
    facts.add("page", reading.page, label: "At page")
    facts.add(
      "bookmarks", marks, label: "Bookmarks", text: marks.map(String.init).joined(separator: ", "))
    facts.add(
      "finished", reading.isFinished, label: "Finished", text: reading.isFinished ? "yes" : "no")
    try context.output(facts.json, lines: facts.lines)
  }
}
