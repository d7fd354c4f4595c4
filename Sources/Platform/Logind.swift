/// Hears from systemd-logind when the user leaves the machine. For one thread.
package final class Logind {
  package enum Event: Sendable { case suspend, shutdown, screenLock, logout }

  private static let service = "org.freedesktop.login1"

  private let bus: SystemBus
  /// The object path of this user's session. Without one, every session counts.
  private var session: String?
  private var sleepDelay: File?

  /// Throws if logind does not answer.
  package init() throws {
    bus = try SystemBus()
    try bus.subscribe(toSignalsOf: Self.service)
    _ = try callManager("ListSessions")
    let id = Host.variable("XDG_SESSION_ID").map { String(decoding: $0, as: UTF8.self) } ?? "auto"
    session = try? callManager("GetSession", id).text("o")
  }

  /// Calls `handle` for each event, and holds sleep back until it returns. Ends only by throwing.
  package func watch(ready: () -> Void, _ handle: (Event) -> Void) throws {
    delaySleep()
    ready()
    while true {
      let message = try bus.nextMessage()
      switch message.member {
      case "PrepareForSleep", "PrepareForShutdown":
        guard message.flag() == true else {
          delaySleep()
          continue
        }
        handle(message.member == "PrepareForSleep" ? .suspend : .shutdown)
        sleepDelay = nil
      case "SessionRemoved":
        if message.text() != nil, isOurs(message.text("o")) { handle(.logout) }
      case "Lock":
        if isOurs(message.path) { handle(.screenLock) }
      case "PropertiesChanged":
        if isOurs(message.path), let event = Self.event(inChanges: message) { handle(event) }
      default:
        continue
      }
    }
  }

  /// Desktops that lock the screen themselves only set a hint. A session that still has
  /// processes, such as the agent, is not removed at logout but stays "closing".
  private static func event(inChanges message: SystemBus.Message) -> Event? {
    guard message.text() == "\(service).Session" else { return nil }
    var event: Event?
    func readChange() {
      switch message.text() {
      case "LockedHint" where message.inside(message.flag) == true: event = .screenLock
      case "State" where message.inside({ message.text() }) == "closing": event = .logout
      default: break
      }
    }
    message.inside { while message.inside(readChange) != nil {} }
    return event
  }

  private func isOurs(_ path: String?) -> Bool { session == nil || path == session }

  private func delaySleep() {
    sleepDelay = try? callManager("Inhibit", "sleep", "mvault", "Locking", "delay").file()
  }

  private func callManager(_ method: String, _ arguments: String...) throws -> SystemBus.Message {
    try bus.call(
      Self.service, "/org/freedesktop/login1", "\(Self.service).Manager", method, arguments)
  }
}
