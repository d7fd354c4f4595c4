import CryptoLayer
import FoundationEssentials
import Platform
import VaultManager
import VaultMedia

/// Something that a page can ask for, as `POST /api/NAME`.
struct Route: Sendable {
  enum Access {
    /// Any page of the launch.
    case page
    /// The same, for an answer that may take long and that no process should wait for.
    case waiting
    /// The same, for what takes a secret and opens the store.
    case store
    /// A page whose unlock still lasts.
    case vault
  }

  static let all = Dictionary(
    uniqueKeysWithValues: [door, library, organising, disk, readers, journal, care, keys, tools]
      .joined().map { ($0.name, $0) })

  let name: String
  let access: Access
  /// Whether the agent's background work should make way for it.
  let isWork: Bool
  let run: @Sendable (Call) throws -> any Encodable

  init(
    _ name: String, _ access: Access = .vault, isWork: Bool = true,
    run: @escaping @Sendable (Call) throws -> any Encodable
  ) {
    (self.name, self.access, self.isWork, self.run) = (name, access, isWork, run)
  }

  /// A route that has nothing to say but that it is done.
  static func action(
    _ name: String, _ access: Access = .vault, run: @escaping @Sendable (Call) throws -> Void
  ) -> Route {
    Route(name, access) {
      try run($0)
      return JSON()
    }
  }

  var bodyLimit: Int { access == .vault ? 32 << 20 : 16 << 10 }
}

/// The named values of a request.
struct Fields: Decodable {
  private let container: KeyedDecodingContainer<JSON.Name>

  init(from decoder: any Decoder) throws {
    container = try decoder.container(keyedBy: JSON.Name.self)
  }

  init(line: some Collection<UInt8>) throws {
    do { self = try JSONDecoder().decode(Fields.self, from: Data(line)) } catch {
      throw WebError.malformed
    }
  }

  func optional<Value: Decodable>(_ name: String, as _: Value.Type = Value.self) throws -> Value? {
    do {
      return try container.decodeIfPresent(Value.self, forKey: JSON.Name(stringValue: name))
    } catch {
      throw WebError.malformed
    }
  }

  func value<Value: Decodable>(_ name: String, as _: Value.Type = Value.self) throws -> Value {
    guard let value: Value = try optional(name) else { throw WebError.malformed }
    return value
  }

  func flag(_ name: String) throws -> Bool { try optional(name) ?? false }

  /// A count or position, small enough for any sum. Zero if it is missing.
  func number(_ name: String) throws -> Int {
    let number: Int = try optional(name) ?? 0
    guard (0...Limits.itemSize << 8).contains(number) else { throw WebError.malformed }
    return number
  }

  func choice<Value: RawRepresentable<String>>(_ name: String) throws -> Value? {
    try optional(name, as: String.self).map {
      guard let value = Value(rawValue: $0) else { throw WebError.malformed }
      return value
    }
  }
}

/// All that one run of a route has. The body is one line of JSON, and then either raw bytes or, as
/// with --pin-fd, a line for each secret, so that no secret becomes a `String`.
struct Call {
  let app: WebApp
  let job: Job
  let fields: Fields
  let tail: ArraySlice<UInt8>
  let visitIfAny: Visit?
  private let sessionRequest: Session.Request?

  init(body: [UInt8], app: WebApp, visit: Visit?, request: Session.Request?, job: Job) throws {
    let line = body.prefix { $0 != 0x0A }
    (fields, tail) = (try Fields(line: line), body.dropFirst(line.count + 1))
    (self.app, visitIfAny, sessionRequest, self.job) = (app, visit, request, job)
  }

  var session: Session { app.session }
  var visit: Visit { get throws { try granted(visitIfAny) } }
  var request: Session.Request { get throws { try granted(sessionRequest) } }
  var vault: Vault { get throws { try visit.vault } }
  var media: Media { get throws { Media(try vault) } }
  var storeInfo: StoreInfo {
    get throws { try StoreInfo(at: session.path, environment: session.environment) }
  }

  func secret(_ index: Int) throws -> SecureBytes {
    let lines = tail.split(separator: 0x0A, omittingEmptySubsequences: false)
    guard index < lines.count else { throw WebError.malformed }
    return SecureBytes(copying: lines[index])
  }

  func pin(_ index: Int) throws -> PIN { try PIN(typed: secret(index)) }

  func item(_ name: String = "id") throws -> Item { try vault.item(withID: fields.value(name)) }

  func items(_ name: String = "ids") throws -> [Item] {
    try vault.items(withIDs: fields.optional(name) ?? [])
  }

  func paths(_ name: String = "ids") throws -> [VaultPath] { try items(name).map(\.path) }

  /// The folder with this ID, or the top one if none is given.
  func folder(_ name: String = "folder") throws -> VaultPath {
    try vault.item(withID: fields.optional(name) ?? "0").path
  }

  /// What was typed as the name of one item.
  func name() throws -> [UInt8] {
    let name = Array(try fields.value("name", as: String.self).utf8)
    try VaultPath.check(name: name)
    return name
  }

  private func granted<Value>(_ value: Value?) throws -> Value {
    guard let value else { throw StoreError.locked }
    return value
  }
}

/// Pages name items by their IDs, which say nothing. They are text, since JavaScript rounds numbers.
extension Vault {
  func item(withID id: String) throws -> Item { try items(withIDs: [id])[0] }

  func items(withIDs ids: [String]) throws -> [Item] {
    let resolver = ItemResolver(catalog: catalog)
    return try catalog.read {
      try ids.map { text in
        guard let id = Int(text) else { throw WebError.malformed }
        guard let item = id == Item.root.id ? .root : try resolver.item(id: id) else {
          throw WebError.gone
        }
        return item
      }
    }
  }
}
