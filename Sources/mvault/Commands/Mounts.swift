import Platform
import VaultManager
import VaultMount

extension Command {
  static let mount = Command(
    name: "mount", summary: "use the vault as a folder, in any program", operands: ["DIR"],
    secrets: "the PIN",
    details: """
      DIR must be empty, and is made if it is missing. The vault stays unlocked as after
      'mvault unlock'. Locking takes the folder away at once, even if files are open, and
      leaves DIR unwritable so that nothing is saved there by mistake. It needs fuse3.
      """,
    examples: ["mount ~/Vault"], place: .agent
  ) { context in
    let (session, path) = (context.session, try context.filePath(context.operands[0]))
    try Mount.checkAvailable()
    let vault = try context.vault()
    let wasOpen = session.timeLeft != nil
    try session.keepOpen(vault, for: context.request)
    do {
      let mount = try Mount.start(vault, at: path, session: session, job: context.job)
      context.showLabel(of: vault)
      context.console.remark(
        "Mounted on \(mount.path). 'mvault lock' takes it away, as does being idle.")
      try context.output(["mounted": mount.path.description] as JSON)
    } catch {
      // A command that fails must not leave the vault unlocked.
      if !wasOpen, !context.job.isCancelled { session.lock(.requested, by: context.request) }
      throw error
    }
  }

  static let unmount = Command(
    name: "unmount", summary: "take the folder away, and leave the vault unlocked",
    operands: ["DIR"],
    details:
      "It commits all that was written. It refuses while DIR is in use; 'mvault lock' never does.",
    examples: ["unmount ~/Vault"], place: .caller
  ) { context in
    try MountTable.unmount(context.filePath(context.operands[0]))
  }
}
