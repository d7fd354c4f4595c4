import Platform
import VaultManager

/// An answer to a request. By default a browser may not keep it, run it, or show it to another site.
struct Reply {
  /// Fills a buffer with the next bytes, and returns how many there were.
  typealias Source = (UnsafeMutableRawBufferPointer) throws -> Int

  enum Body {
    case bytes([UInt8])
    case stream(size: Int, Source)
  }

  static let opaqueType = "application/octet-stream"

  var status = 200
  var headers = [
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
  ]
  let body: Body

  init(_ body: Body, type: String) {
    self.body = body
    headers["Content-Type"] = type
  }

  init(json value: some Encodable) throws {
    self.init(.bytes(try JSON.bytes(of: value)), type: "application/json")
  }

  init(failure error: any Error) {
    let problem = Problem(error)
    self.init(.bytes((try? JSON.bytes(of: problem.json)) ?? []), type: "application/json")
    status = problem.status
  }

  /// Has the browser save it under this name, and not show it.
  func saved(as name: [UInt8]) -> Reply {
    var reply = self
    let escaped = String(decoding: name, as: UTF8.self).utf8.map { "%" + [$0].hex }.joined()
    reply.headers["Content-Disposition"] = "attachment; filename*=UTF-8''\(escaped)"
    reply.headers["Content-Type"] = Self.opaqueType
    return reply
  }
}

/// What a Range header asks of a body.
enum ByteRange: Equatable {
  case whole
  case part(Range<Int>)
  case unsatisfiable

  /// As RFC 9110 allows, several ranges or a malformed one get the whole body.
  init(header: String?, size: Int) {
    self = .whole
    guard let header = header?.lowercased(), header.hasPrefix("bytes=") else { return }
    let ends = header.dropFirst(6).split(separator: "-", omittingEmptySubsequences: false)
    guard ends.count == 2, ends.joined().allSatisfy({ $0.isASCII && $0.isNumber }) else { return }
    let numbers = ends.map { $0.isEmpty ? nil : Int($0) ?? .max }
    let (start, end): (Int, Int)
    switch (numbers[0], numbers[1]) {
    case (let first?, let last) where first <= last ?? .max:
      (start, end) = (first, min(last ?? .max, size - 1) + 1)
    case (nil, let length?): (start, end) = (max(0, size - length), size)
    default: return
    }
    self = start < end ? .part(start..<end) : .unsatisfiable
  }
}
