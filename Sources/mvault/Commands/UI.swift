import Platform
import VaultAgent
import VaultManager
import VaultWeb

extension Option {
  fileprivate static let noBrowser = Option(
    "no-browser", "open no window, and only print the address")
  fileprivate static let disguise = Option(
    "disguise", value: "on|off", "have the lock screen and the launcher pass for a calculator")
}

private enum Switch: String, CaseIterable { case on, off }

extension Command {
  static let ui = Command(
    name: "ui", summary: "open the app: a PIN pad, a gallery, a reader and a journal",
    options: [.noBrowser, .disguise], secrets: "the PIN",
    details: """
      It opens in a window of Chromium or Firefox, whose profile lies in memory. It makes a store if
      there is none, and shows the vault that is unlocked, if one is. The address holds a secret
      that lasts until the window is closed, or until 'mvault panic'.
      """,
    examples: ["ui", "ui --no-browser", "ui --disguise off"], place: .caller
  ) { context in
    guard context.session.isPrivate else { return try context.printTicket() }
    if let text = context.arguments.text(.disguise) {
      let choice: Switch = try context.arguments.choice(text, for: .disguise)
      try Appearance.change { $0.isDisguised = choice == .on }
    }
    var store = context.session.path
    if store.bytes.first != FilePath.separator {
      store = try FilePath(".").resolved().appending(store.bytes)
    }
    guard let ticket = try context.fetchTicket() else { return }
    let wantsWindow = !context.has(.noBrowser)
    let report = try Porter.start(.init(store: store, ticket: ticket, opensWindow: wantsWindow))
    if wantsWindow, !report.hasWindow {
      context.console.note(
        "mvault: there is no Chromium or Firefox to open a window with, or no display\n"
          + "mvault: hint: Open this address in a private window of a browser on this machine.")
    }
    try context.output(
      ["url": report.address] as JSON, lines: report.hasWindow ? [] : [report.address ?? ""])
  }
}

extension Context {
  /// Runs this command line again in the agent, for a way into its open vault. Empty if there is
  /// none, and nil if that failed, which the agent has then reported.
  fileprivate func fetchTicket() throws -> String? {
    var invocation = console.invocation
    invocation.output = try File.inMemory()
    invocation.arguments.removeAll { $0 == Array("--json".utf8) }
    let hasPIN = invocation.secrets != nil
    if hasPIN { _ = try storeInfo() } else if !session.path.exists { return "" }
    let agent = try AgentClient(
      folder: RuntimeFolder(), socketName: RuntimeFolder.socketName(for: session.path))
    let status =
      try hasPIN
      ? agent.runStartingAgent(invocation, store: session.path, job: job)
      : agent.run(invocation, job: job) ?? 0
    fail(status: status)
    return status == 0 ? try invocation.output.content().text : nil
  }

  fileprivate func printTicket() throws {
    let hasPIN = console.invocation.secrets != nil
    guard let vault = hasPIN ? try vault() : session.servedVault(for: request) else { return }
    try console.write((Agent.webApp?.ticket(to: vault, for: request) ?? "").utf8)
  }
}
