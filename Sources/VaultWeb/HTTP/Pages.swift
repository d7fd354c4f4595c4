import Platform
import WebPages

/// The app's own files, which are a part of the program.
enum Pages {
  private static let types = [
    "html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml",
  ]
  private static let policy = """
    default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'
    """

  static func content(of name: String) -> [UInt8]? {
    web_page(name).map(Host.bytes(ofCString:))
  }

  static func reply(for path: String) -> Reply? {
    let name = path == "/" ? "index.html" : String(path.dropFirst())
    guard let content = content(of: name), let ending = name.split(separator: ".").last,
      let type = types[String(ending)]
    else { return nil }
    var reply = Reply(.bytes(content), type: "\(type); charset=utf-8")
    reply.headers["Content-Security-Policy"] = policy
    return reply
  }
}
