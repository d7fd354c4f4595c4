import Platform

/// A terminal in tmux, with a shell in the sandbox.
final class Screen {
  struct NotShown: Error {
    let wanted: String
    let screen: String
  }

  private let box: Sandbox

  init(_ box: Sandbox) throws {
    self.box = box
    try tmux(
      "new-session", "-d", "-x", "160", "-y", "50", "env PS1='$ ' HISTFILE=/dev/null bash --norc")
    try wait(for: "$")
  }

  deinit { _ = try? tmux("kill-server") }

  /// The screen with its scrollback.
  func text() throws -> String { try tmux("capture-pane", "-p", "-J", "-S", "-").output }

  func wait(for wanted: String, times: Int = 1) throws {
    guard
      try eventually({
        try text().split(separator: wanted, omittingEmptySubsequences: false).count > times
      })
    else { throw NotShown(wanted: wanted, screen: try text()) }
  }

  func type(_ text: String) throws { try tmux("send-keys", "-l", "--", text) }

  /// Presses a key by its name in tmux: "Tab", "C-c".
  func press(_ key: String) throws { try tmux("send-keys", key) }

  /// Types a line, once `prompt` is shown.
  func enter(_ line: String, after prompt: String? = nil, times: Int = 1) throws {
    if let prompt { try wait(for: prompt, times: times) }
    try type(line)
    try press("Enter")
  }

  @discardableResult
  private func tmux(_ arguments: String...) throws -> Outcome {
    try box.run(["tmux", "-f", "/dev/null", "-S", box["run/tmux"].text] + arguments).succeeding()
  }
}
