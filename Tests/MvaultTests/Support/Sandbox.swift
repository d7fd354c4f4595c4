import Glibc
import Platform
import Synchronization
import VaultManager

/// The PINs that the tests use.
enum PINs {
  static let real = "482913"
  static let decoy = "750264"
  static let partner = "918374"
  static let duress = "306158"
  static let new = "593817"
  static let wrong = "204871"
}

/// A clock that moves only when told to.
final class FakeClock: BootClock {
  private let time = Mutex(BootTime(bootID: [1], sinceBoot: .seconds(100)))

  var now: BootTime { time.withLock { $0 } }
  func advance(_ duration: Duration) { time.withLock { $0.sinceBoot += duration } }
  func reboot() { time.withLock { $0 = BootTime(bootID: [$0.bootID[0] &+ 1], sinceBoot: .zero) } }
}

/// A home folder of its own, in which the real binary and the library see the same store.
final class Sandbox {
  /// The binary beside the tests, unless MVAULT_BINARY names another.
  static let binary =
    Host.variable("MVAULT_BINARY").map { FilePath(bytes: $0) }
    ?? (try! FilePath("/proc/self/exe").resolved()).parent.appending("mvault")

  static let cheapKDF = ["--kdf-memory", "19", "--kdf-passes", "2"]

  let root: FilePath
  /// The environment of every program that runs here.
  var variables: [String: String]
  /// What the library is given.
  var environment = StoreEnvironment()

  var storePath: FilePath { self[".local/share/mvault/store.mvault"] }

  init() throws {
    var template = "/tmp/mvault-test-XXXXXX".utf8CString.map { $0 }
    root = FilePath(String(cString: mkdtemp(&template)))
    variables = [
      "HOME": root.text, "XDG_RUNTIME_DIR": root.text + "/run", "TMPDIR": root.text + "/tmp",
      "PATH": Self.binary.parent.text + ":/usr/sbin:/usr/bin:/sbin:/bin", "LANG": "C.UTF-8",
      "TZ": "UTC", "MVAULT_TPM": "none",
      "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=" + root.text + "/run/bus",
    ]
    for name in ["ASAN_OPTIONS", "TSAN_OPTIONS"] {
      variables[name] = Host.variable(name).map { String(decoding: $0, as: UTF8.self) }
    }
    environment.stateFolder = self[".local/state/mvault"]
    environment.tpm = nil
    for folder in ["run", "tmp"] { try self[folder].makeFolder() }
  }

  deinit {
    if self["run/mvault"].exists { _ = try? mvault("panic") }
    _ = try? run(["sh", "-c", "chmod -R u+rwx \"$0\"; rm -rf --one-file-system \"$0\"", root.text])
  }

  subscript(name: String) -> FilePath { root.appending(name) }

  // MARK: Programs

  func start(_ arguments: [String], input: File? = nil, secrets: [String] = []) throws -> Subprocess
  {
    try Subprocess(arguments, environment: variables, folder: root, input: input, secrets: secrets)
  }

  @discardableResult
  func run(_ arguments: [String], input: [UInt8] = [], secrets: [String] = []) throws -> Outcome {
    try start(arguments, input: File(holding: input), secrets: secrets).wait()
  }

  /// Runs a script with `mvault` on the PATH, and throws unless every command of it succeeds.
  @discardableResult
  func shell(_ script: String, secrets: [String] = []) throws -> Outcome {
    try run(["bash", "-euo", "pipefail", "-c", script], secrets: secrets).succeeding()
  }

  /// Runs the real binary. `secrets` go through --pin-fd; with none it uses the agent.
  @discardableResult
  func mvault(_ arguments: String..., secrets: [String] = [], input: [UInt8] = []) throws -> Outcome
  {
    try mvault(arguments, secrets: secrets, input: input)
  }

  @discardableResult
  func mvault(_ arguments: [String], secrets: [String] = [], input: [UInt8] = []) throws -> Outcome
  {
    try run(
      ["mvault"] + (secrets.isEmpty ? [] : ["--pin-fd", "3"]) + arguments, input: input,
      secrets: secrets)
  }

  /// Runs `init` at the lowest cost, and returns its JSON.
  @discardableResult
  func initialize(_ options: String..., secrets: [String] = [PINs.real]) throws -> JSONValue {
    let binding = options.contains("--tpm") ? [] : ["--no-tpm"]
    return try mvault(["init", "--json"] + binding + Self.cheapKDF + options, secrets: secrets)
      .succeeding().json
  }

  /// A sandbox whose agent has an empty vault open.
  static func unlocked() throws -> Sandbox {
    let box = try Sandbox()
    try box.initialize()
    try box.mvault("unlock", secrets: [PINs.real]).succeeding()
    return box
  }

  // MARK: The library

  @discardableResult
  func createStore(decoy: Bool = false, single: Bool = false) throws -> RecoveryKeys {
    var vault = NewVault(pin: try PIN(PINs.real), decoyPIN: decoy ? try PIN(PINs.decoy) : nil)
    vault.isSingle = single
    return try Store.create(at: storePath, vault: vault, cost: .floor, environment: environment)
  }

  func openStore() throws -> Store { try Store(at: storePath, environment: environment) }

  /// A vault in a new store.
  func newVault() throws -> Vault {
    try createStore()
    return try openStore().unlock(PIN(PINs.real))
  }

  /// Opens the store for as long as `body` runs.
  func withVault<Value>(_ pin: String = PINs.real, _ body: (Vault) throws -> Value) throws -> Value
  {
    let store = try openStore()
    defer { store.close() }
    return try body(store.unlock(PIN(pin)))
  }
}
