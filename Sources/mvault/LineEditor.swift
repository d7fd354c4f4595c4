import CEdit
import Glibc
import Platform

/// The owner of libedit: a prompt with editing, completion, and a history that stays in memory.
final class LineEditor {
  /// Given the words before the cursor, the last unfinished, returns what that one could become.
  typealias Completer = (_ words: [[UInt8]]) -> [[UInt8]]

  nonisolated(unsafe) private static let prompt = strdup("mvault> ")

  private let editor: OpaquePointer?
  private let history = history_init()
  private let completer: Completer

  init(completer: @escaping Completer) {
    setlocale(LC_CTYPE, "")
    editor = edit_open()
    self.completer = completer
    edit_configure(
      editor, history, { _ in LineEditor.prompt },
      { editor, _ in
        UInt8(Unmanaged<LineEditor>.fromOpaque(edit_owner(editor)).takeUnretainedValue().complete())
      },
      Unmanaged.passUnretained(self).toOpaque())
  }

  deinit {
    el_end(editor)
    history_end(history)
  }

  /// The next line, or nil at the end of the input. Throws if `job` is cancelled.
  func readLine(job: Job) throws -> [UInt8]? {
    var line: [UInt8]?
    _ = try job.interruptibly {
      var count: Int32 = 0
      guard let text = el_gets(editor, &count), count > 0 else { return 0 }
      line = Host.bytes(ofCString: text)
      if count > 1 { edit_remember(history, text) }
      return 0
    }
    try job.check()
    return line
  }

  /// Splits a line as a shell would: by spaces, with quotes and backslashes. Nil if a quote is open.
  static func words(of line: [UInt8]) -> [[UInt8]]? {
    let tokenizer = tok_init(nil)
    defer { tok_end(tokenizer) }
    var count: Int32 = 0
    var words: UnsafeMutablePointer<UnsafePointer<CChar>?>?
    guard tok_str(tokenizer, line.asCString, &count, &words) == 0 else { return nil }
    return UnsafeBufferPointer(start: words, count: Int(count)).compactMap {
      $0.map(Host.bytes(ofCString:))
    }
  }

  private func complete() -> Int32 {
    guard let info = el_line(editor)?.pointee else { return CC_ERROR }
    let typed = Array(UnsafeRawBufferPointer(start: info.buffer, count: info.cursor - info.buffer))
    // A letter is added and taken off again, so that an empty last word counts as one.
    guard var words = Self.words(of: typed + "x".utf8), let last = words.popLast()?.dropLast()
    else { return CC_ERROR }
    let choices = completer(words + [Array(last)]).filter { $0.starts(with: last) }
    guard let first = choices.first else { return CC_ERROR }
    let shared = choices.reduce(first) { shared, choice in
      Array(zip(shared, choice).prefix(while: ==).map(\.0))
    }
    // Only whole, printable characters may go into the line, which libedit echoes.
    let addition = shared.dropFirst(last.count).printablePrefix
    let isComplete =
      choices.count == 1 && last.count + addition.utf8.count == first.count
      && first.last != FilePath.separator
    let quoted =
      addition.map { " '\"\\".contains($0) ? "\\\($0)" : "\($0)" }.joined()
      + (isComplete ? " " : "")
    guard quoted.isEmpty else { return el_insertstr(editor, quoted) == 0 ? CC_REFRESH : CC_ERROR }
    let listing = choices.prefix(200).map(\.printable).joined(separator: "  ")
    try? File.standardError.write(Array("\n\(listing)\n".utf8))
    return CC_REDISPLAY
  }
}

extension ArraySlice<UInt8> {
  fileprivate var printablePrefix: String {
    let scalars = String(decoding: self, as: UTF8.self).unicodeScalars
    return String(
      scalars.prefix { $0 == "\\" || ($0 != "\u{FFFD}" && String($0).utf8.printable == String($0)) }
    )
  }
}
