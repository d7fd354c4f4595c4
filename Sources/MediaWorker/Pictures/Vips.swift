import CMedia
import Platform

/// Calls libvips operations by name, as its bindings for other languages do.
enum Vips {
  /// A `Picture`, bytes, or any value whose text libvips parses: numbers, names, "1 2 3".
  typealias Arguments = [String: Any]

  private static let started = Result {
    try Library.vips.load()
    guard vips_init("mvault") == 0 else { throw MediaError.missing(package: Library.vips.package) }
    // A cached operation would keep one item's pixels while the worker serves the next.
    vips_cache_set_max(0)
    vips_concurrency_set(1)
  }

  static func start() throws { try started.get() }

  /// For a worker that runs alone. Those of a batch have a core each.
  static func useAllCores() throws {
    try start()
    vips_concurrency_set(Int32(min(Thread.coreCount, 8)))
  }

  static func picture(_ name: String, _ arguments: Arguments) throws -> Picture {
    try call(name, arguments, result: "out", of: vips_image_get_type()) {
      try Picture(taking: g_value_dup_object($0))
    }
  }

  static func bytes(_ name: String, _ arguments: Arguments) throws -> [UInt8] {
    try call(name, arguments, result: "buffer", of: vips_blob_get_type()) {
      var count = 0
      let start = vips_blob_get(g_value_get_boxed($0), &count)
      return Array(UnsafeRawBufferPointer(start: start, count: count))
    }
  }

  static func failure() -> MediaError {
    defer { vips_error_clear() }
    let lines = (String(borrowing: vips_error_buffer()) ?? "").split(separator: "\n")
    let cause = lines.first?.split(separator: ": ", maxSplits: 1).last
    return .unreadable(cause.map(String.init) ?? "the picture is damaged")
  }

  private static func call<Value>(
    _ name: String, _ arguments: Arguments, result: String, of type: Int,
    take: (UnsafePointer<GValue>) throws -> Value
  ) throws -> Value {
    vips_error_clear()
    var operation = vips_operation_new(name)
    guard operation != nil else { throw failure() }
    defer {
      vips_object_unref_outputs(operation)
      g_object_unref(operation)
    }
    for (name, argument) in arguments { try set(name, of: operation, to: argument) }
    guard vips_cache_operation_buildp(&operation) == 0 else { throw failure() }
    var value = GValue()
    _ = g_value_init(&value, type)
    defer { g_value_unset(&value) }
    g_object_get_property(operation, result, &value)
    return try take(&value)
  }

  private static func set(_ name: String, of operation: Handle?, to argument: Any) throws {
    var value = GValue()
    if let picture = argument as? Picture {
      _ = g_value_init(&value, vips_image_get_type())
      g_value_set_object(&value, picture.handle)
    } else if let bytes = argument as? [UInt8] {
      _ = g_value_init(&value, vips_blob_get_type())
      g_value_take_boxed(&value, vips_blob_copy(bytes, bytes.count))
    } else {
      guard vips_object_set_argument_from_string(operation, name, "\(argument)") == 0 else {
        throw failure()
      }
      return
    }
    g_object_set_property(operation, name, &value)
    g_value_unset(&value)
  }
}
