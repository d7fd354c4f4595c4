import Platform
import VaultManager

extension Option {
  fileprivate static let clear = Option("clear", "remove the reminder")
}

extension Command {
  static let remind = Command(
    name: "remind", summary: "set, show or clear a weekly reminder to write",
    operands: ["[DAY]", "[TIME...]"], options: [.clear],
    details: "It is a desktop notification that names neither mvault nor a vault. It needs no PIN.",
    examples: ["remind sunday 19:30", "remind", "remind --clear"], place: .caller
  ) { context in
    let words = context.operands.map(\.text)
    if context.has(.clear) {
      guard words.isEmpty else { throw context.arguments.misuse("--clear takes no day") }
      try Reminder.clear()
    } else if let day = words.first {
      guard let reminder = Reminder(day: day, time: words.dropFirst().joined()) else {
        throw context.arguments.misuse("give a day of the week and a time, like 'sunday 19:30'")
      }
      try reminder.install()
    }
    let reminder = Reminder.current
    try context.output(
      ["set": reminder != nil, "day": reminder?.day, "time": reminder?.time] as JSON,
      lines: [reminder.map { "Every \($0.day) at \($0.time)." } ?? "No reminder is set."])
  }
}
