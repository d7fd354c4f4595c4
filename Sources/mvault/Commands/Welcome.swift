import Platform
import VaultManager

extension Command {
  static let welcome = Command(
    name: "welcome", summary: "be guided through a first vault",
    details: "This is what 'mvault' does when it is given no command.", examples: ["welcome"],
    place: .caller
  ) { context in
    let (console, path) = (context.console, context.session.path)
    guard console.isInteractive, !path.exists else {
      let state =
        path.exists
        ? "Your store is \(path)." : "There is no store yet. Make one with 'mvault init'."
      return try context.output(
        ["store": path.description, "exists": path.exists] as JSON, lines: [state, "", nextSteps])
    }
    console.note(
      """
      Welcome to mvault. It keeps your files in one encrypted store:
        \(path)
      The store can hold several vaults, and the PIN that you type chooses which opens.

      """)
    try Command.initialize.run(context)
    try console.clearSecrets()
    try console.print("Your vault is ready.\n\n" + nextSteps)
  }
}

private let nextSteps = """
  mvault ui                  open the app: gallery, reader and journal
  mvault unlock              type your PIN once; it locks again by itself
  mvault add FILE...         put files or folders in (--move removes the originals)
  mvault ls                  see what is inside
  mvault get / --out DIR     take copies out
  mvault lock                lock now
  mvault help                all commands
  """
