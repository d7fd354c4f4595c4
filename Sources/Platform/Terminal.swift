import CLinux
import Glibc

extension File {
  /// The controlling terminal, if the process has one.
  package static func terminal() -> File? { try? FilePath("/dev/tty").open(.readWrite) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  package var terminalWidth: Int {
    var size = winsize()
    return linux_window_size(descriptor, &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
  }

  /// Returns a function that turns the terminal's echo on again if it is on now.
  package func savingEcho() -> () -> Void {
    var before = termios()
    guard tcgetattr(descriptor, &before) == 0 else { return {} }
    return { [self, before] in
      var now = termios()
      guard tcgetattr(descriptor, &now) == 0, now.c_lflag != before.c_lflag else { return }
      now.c_lflag = before.c_lflag
      tcsetattr(descriptor, TCSANOW, &now)
    }
  }

  /// Stops the terminal from showing what is typed, and returns the function that undoes that.
  package func stopEcho() throws -> () -> Void {
    var settings = termios()
    try systemCall("control", name) { tcgetattr(descriptor, &settings) }
    let restore = savingEcho()
    settings.c_lflag = settings.c_lflag & ~tcflag_t(ECHO) | tcflag_t(ICANON)
    try systemCall("control", name) { tcsetattr(descriptor, TCSANOW, &settings) }
    return restore
  }

  /// Reads one line, without its LF or CRLF, and not a byte more. It stops when `buffer` is full.
  /// Nil at the end of the input.
  package func readLine(into buffer: UnsafeMutableRawBufferPointer, job: Job?) throws -> Int? {
    var count = 0
    while count < buffer.count {
      guard try read(into: buffer.part(count..<count + 1), job: job) == 1 else {
        if count == 0 { return nil }
        break
      }
      if buffer[count] == UInt8(ascii: "\n") { break }
      count += 1
    }
    return count > 0 && buffer[count - 1] == UInt8(ascii: "\r") ? count - 1 : count
  }
}
