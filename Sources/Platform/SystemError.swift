import Glibc

/// A failed system call, with what was being done and to what.
public struct SystemError: ExplainedError, Equatable {
  public let code: Int32
  public let operation: String
  public let subject: String

  public init(code: Int32, operation: String, subject: String) {
    self.code = code
    self.operation = operation
    self.subject = subject
  }

  /// Whether the file system cannot hold any more of this file.
  public var isOutOfSpace: Bool { [ENOSPC, EDQUOT, EFBIG].contains(code) }
  package var isMissing: Bool { code == ENOENT }
  package var isTaken: Bool { code == EEXIST }
  package var isClosedPipe: Bool { code == EPIPE }

  public var explanation: Explanation {
    let cause = String(cString: strerror(code))
    return Explanation(.failed, "cannot \(operation) \(subject): \(cause)", hint: hint)
  }

  private var hint: String? {
    switch code {
    case ENOSPC, EDQUOT: "The disk is full. Free some space, then try again."
    case EFBIG:
      "This file system or account limits file size (FAT32 stops at 4 GiB). Use another disk."
    case EIO: "The disk reported a fault. Copy the store to a sound disk and run 'mvault verify'."
    case EACCES, EPERM: "Check its owner and permissions."
    case ENOENT, ENOTDIR: "Check the path."
    case EROFS: "Use a disk that can be written to."
    default: nil
    }
  }
}

/// Runs a system call, again if a signal interrupts it, and turns -1 into an error.
@discardableResult
package func systemCall<Value: BinaryInteger>(
  _ operation: String, _ subject: @autoclosure () -> String, _ call: () throws -> Value
) throws -> Value {
  while true {
    let result = try call()
    if result != -1 { return result }
    let code = errno
    if code != EINTR { throw SystemError(code: code, operation: operation, subject: subject()) }
  }
}

/// Runs `body`, and gives nil in place of a "no such file" error.
package func unlessMissing<Value>(_ body: () throws -> Value) throws -> Value? {
  do { return try body() } catch let error as SystemError where error.isMissing { return nil }
}
