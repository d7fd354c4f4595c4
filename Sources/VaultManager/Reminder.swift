import Platform

/// A weekly desktop notification, through a systemd user timer. It belongs to no vault, and
/// neither its files nor its words name one.
public struct Reminder: Equatable, Sendable {
  public struct Unavailable: ExplainedError {
    let problem: String
    let hint: String

    public var explanation: Explanation { Explanation(.failed, problem, hint: hint) }
  }

  public static let days = [
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
  ]
  private static let timer = "weekly-reminder.timer"
  private static let schedulePrefix = "OnCalendar="

  public let day: String
  private let minuteOfDay: Int

  /// Takes "sunday" or "Sun", and "19:30", "19.30" or "7:30 pm". Nil for anything else.
  public init?(day: String, time: String) {
    let clock = time.lowercased().filter { !$0.isWhitespace }
    let (isMorning, isEvening) = (clock.hasSuffix("am"), clock.hasSuffix("pm"))
    let parts = clock.dropLast(isMorning || isEvening ? 2 : 0).split(
      omittingEmptySubsequences: false
    ) { ":.".contains($0) }.map { Int($0) }
    guard day.count >= 2,
      let day = Self.days.first(where: { $0.lowercased().hasPrefix(day.lowercased()) }),
      parts.count <= 2, let hour = parts[0], let minute = parts.count == 2 ? parts[1] : 0,
      (0..<60).contains(minute),
      (isMorning || isEvening ? 1...12 : 0...23).contains(hour)
    else { return nil }
    (self.day, minuteOfDay) = (
      day, 60 * (isMorning ? hour % 12 : isEvening ? hour % 12 + 12 : hour) + minute
    )
  }

  /// As "19:30".
  public var time: String {
    [minuteOfDay / 60, minuteOfDay % 60].map { ($0 < 10 ? "0" : "") + "\($0)" }.joined(
      separator: ":")
  }

  public static var current: Reminder? {
    let schedule = Host.lines(of: folder.appending(timer)).first { $0.hasPrefix(schedulePrefix) }
    let words =
      schedule?.dropFirst(schedulePrefix.count).split(separator: " ").map(String.init) ?? []
    return words.count == 2 ? Reminder(day: words[0], time: words[1]) : nil
  }

  /// Replaces any earlier one.
  public func install() throws {
    let texts = [
      "[Unit]\nDescription=Weekly reminder\n\n[Timer]\n\(Self.schedulePrefix)\(day) \(time)\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n",
      "[Unit]\nDescription=Weekly reminder\n\n[Service]\nType=oneshot\nExecStart=notify-send --app-name=Reminder Reminder \"Take a few minutes for yourself.\"\n",
    ]
    guard try ChildProcess.complaint(of: ["notify-send", "--version"]) == nil else {
      throw Unavailable(
        problem: "notify-send is missing", hint: "Install the package libnotify-bin.")
    }
    try Self.systemctl(["daemon-reload"])
    try Self.folder.makeFolders()
    for (path, text) in zip(Self.units, texts) {
      try path.writeAtomically(Array(text.utf8), replacing: true)
    }
    for words in [["daemon-reload"], ["enable", Self.timer], ["restart", Self.timer]] {
      try Self.systemctl(words)
    }
  }

  public static func clear() throws {
    guard units.contains(where: \.exists) else { return }
    // Without a session there is no timer to stop, and the files must go all the same.
    for words in [["disable", "--now", timer], ["clean", "--what=state", timer]] {
      try? systemctl(words)
    }
    for path in units + [folder.appending("timers.target.wants/\(timer)")] {
      _ = try unlessMissing(path.remove)
    }
    try? systemctl(["daemon-reload"])
  }

  private static var folder: FilePath {
    Host.configFolder.appending("systemd/user")
  }

  private static var units: [FilePath] {
    [timer, "weekly-reminder.service"].map { folder.appending($0) }
  }

  private static func systemctl(_ words: [String]) throws {
    if let cause = try ChildProcess.complaint(of: ["systemctl", "--user"] + words) {
      throw Unavailable(
        problem: "systemd cannot run a timer for this user (\(cause))",
        hint: "Run this in a desktop session.")
    }
  }
}
