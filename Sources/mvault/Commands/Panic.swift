import VaultMount

extension Command {
  static let panic = Command(
    name: "panic", summary: "stop everything and lock every store, at once",
    details: """
      It asks nothing. What was committed is safe; an import under way can be run again.
      Bind it to a key in your desktop's keyboard settings.
      """,
    examples: ["panic"], place: .caller
  ) { context in
    defer { MountTable.clearDead() }
    guard try Dispatcher.shared.stopOthers(grace: .milliseconds(40)) else {
      throw CommandError(
        .failed, "an mvault process is killed, but still waits for a disk",
        hint: "To be sure, turn the machine off.")
    }
    try context.output(["unlocked": false] as JSON)
  }
}
