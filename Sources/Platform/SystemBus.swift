import Glibc

/// The few calls of libsystemd's sd-bus that mvault needs. For one thread.
final class SystemBus {
  typealias Handle = OpaquePointer?
  private typealias Out = UnsafeMutablePointer<Handle>
  private typealias Text = UnsafePointer<CChar>?

  /// A received message, read from front to back.
  final class Message {
    fileprivate let handle: Handle
    private let library: SharedLibrary

    fileprivate init(_ handle: Handle, library: SharedLibrary) {
      (self.handle, self.library) = (handle, library)
    }

    deinit { try? SystemBus.release(handle, with: "sd_bus_message_unref", in: library) }

    var member: String? { header("sd_bus_message_get_member") }
    var path: String? { header("sd_bus_message_get_path") }

    /// The next value, if it has the D-Bus type `type`: "s" or "o".
    func text(_ type: Unicode.Scalar = "s") -> String? {
      basic(type, as: Text.none)?.map { String(cString: $0) }
    }
    func flag() -> Bool? { basic("b", as: Int32(0)).map { $0 != 0 } }

    func file() -> File? {
      basic("h", as: Int32(0)).map {
        File(owning: fcntl($0, F_DUPFD_CLOEXEC, 3), name: "a descriptor from logind")
      }
    }

    /// Steps into the array, entry or variant that comes next, lets `body` read it, and steps out.
    func inside<Value>(_ body: () -> Value) -> Value? {
      guard
        let enter: @convention(c) (Handle, CChar, Text) -> Int32 = try? library.symbol(
          "sd_bus_message_enter_container"),
        let skip: @convention(c) (Handle, Text) -> Int32 = try? library.symbol(
          "sd_bus_message_skip"),
        let exit: @convention(c) (Handle) -> Int32 = try? library.symbol(
          "sd_bus_message_exit_container"),
        enter(handle, 0, nil) > 0
      else { return nil }
      let value = body()
      while skip(handle, nil) > 0 {}
      return exit(handle) >= 0 ? value : nil
    }

    private func header(_ getter: String) -> String? {
      let get: (@convention(c) (Handle) -> Text)? = try? library.symbol(getter)
      return get?(handle).map { String(cString: $0) }
    }

    private func basic<Value: BitwiseCopyable>(_ type: Unicode.Scalar, as blank: Value) -> Value? {
      let read: (@convention(c) (Handle, CChar, UnsafeMutableRawPointer) -> Int32)? =
        try? library.symbol("sd_bus_message_read_basic")
      var value = blank
      return read?(handle, CChar(type.value), &value) ?? 0 > 0 ? value : nil
    }
  }

  private let library: SharedLibrary
  private var bus: Handle = nil

  init() throws {
    library = try SharedLibrary("libsystemd.so.0", package: "libsystemd0")
    let open: @convention(c) (Out) -> Int32 = try library.symbol("sd_bus_open_system")
    try Self.check(open(&bus))
  }

  deinit { try? Self.release(bus, with: "sd_bus_flush_close_unref", in: library) }

  /// Calls a method whose arguments are all strings, and waits up to 10 s for the reply.
  func call(
    _ service: String, _ path: String, _ interface: String, _ method: String, _ arguments: [String]
  ) throws -> Message {
    let make: @convention(c) (Handle, Out, Text, Text, Text, Text) -> Int32 = try library.symbol(
      "sd_bus_message_new_method_call")
    let append: @convention(c) (Handle, CChar, Text) -> Int32 = try library.symbol(
      "sd_bus_message_append_basic")
    let send: @convention(c) (Handle, Handle, UInt64, Handle, Out) -> Int32 = try library.symbol(
      "sd_bus_call")
    var (made, reply): (Handle, Handle) = (nil, nil)
    try Self.check(make(bus, &made, service, path, interface, method))
    let request = Message(made, library: library)
    for argument in arguments {
      try Self.check(append(request.handle, CChar(UInt8(ascii: "s")), argument))
    }
    try withExtendedLifetime(request) {
      _ = try Self.check(send(bus, request.handle, 10_000_000, nil, &reply))
    }
    return Message(reply, library: library)
  }

  func subscribe(toSignalsOf service: String) throws {
    let daemon = "org.freedesktop.DBus"
    _ = try call(
      daemon, "/org/freedesktop/DBus", daemon, "AddMatch", ["type='signal',sender='\(service)'"])
  }

  /// Waits for the next signal.
  func nextMessage() throws -> Message {
    let process: @convention(c) (Handle, Out) -> Int32 = try library.symbol("sd_bus_process")
    let wait: @convention(c) (Handle, UInt64) -> Int32 = try library.symbol("sd_bus_wait")
    while true {
      var message: Handle = nil
      let progress = try Self.check(process(bus, &message))
      if message != nil { return Message(message, library: library) }
      if progress == 0 { _ = wait(bus, .max) }
    }
  }

  private static func release(_ handle: Handle, with function: String, in library: SharedLibrary)
    throws
  {
    let release: @convention(c) (Handle) -> Handle = try library.symbol(function)
    _ = release(handle)
  }

  @discardableResult
  private static func check(_ result: Int32) throws -> Int32 {
    guard result >= 0 else {
      throw SystemError(code: -result, operation: "use", subject: "the system bus")
    }
    return result
  }
}
