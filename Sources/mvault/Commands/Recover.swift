import Platform
import VaultManager

extension Option {
  fileprivate static let blob = Option(
    "blob", value: "FILE", "a file from 'mvault recovery export'")
}

extension Command {
  static let recover = Command(
    name: "recover", summary: "set a new PIN with the recovery key",
    options: [.blob, .allowWeakPIN] + Option.forBinding,
    secrets: "the recovery key, the new PIN",
    details: """
      The new PIN becomes the vault's only one. With a blob it works even if the start of the
      store is destroyed. On a new machine, or after the TPM was cleared, it also binds the store
      anew, as init would. --tpm, --no-tpm and --key-file change the binding on any machine.
      After a new binding, every other vault needs its own recovery key.
      """,
    examples: ["recover", "recover --blob /media/usb/vault.blob"]
  ) { context in
    let session = context.session
    let blob = try context.filePath(.blob).map {
      try RecoveryBlob(bytes: $0.open().readBytes(upTo: RecoveryBlob.size + 1))
    }
    if blob == nil { try context.storeInfo().device.gate.checkOpen() }
    let chosen = try context.chosenBinding()
    let key = try context.readRecoveryKey()
    let recovery = try session.beginRecovery(key: key, blob: blob, for: context.request)
    let binding = try context.bindingForRecovery(
      of: recovery.vault.store.info, after: recovery.deviceProblem, chosen: chosen)
    try recovery.finish(
      pin: context.readNewPIN("New PIN"), allowWeak: context.has(.allowWeakPIN),
      rebindingTo: binding)
    context.console.note(
      """
      The new PIN is now this vault's only one. Any duress PIN that opened it is disarmed.
      If a duress PIN was set against this vault, it is still armed: 'mvault duress clear' disarms it.
      """)
    if binding != nil {
      context.console.note(
        "This machine has a new device secret. All other PINs need setting again, each vault with its recovery key."
      )
    }
  }
}

extension Context {
  /// Nil if the device record is to stay. One that exists is replaced only if the user agrees.
  fileprivate func bindingForRecovery(
    of info: StoreInfo, after problem: DeviceError?, chosen: Binding?
  ) throws -> Binding? {
    guard !info.isPortable else {
      if chosen != nil, !has(.noTPM) { throw arguments.misuse("a portable store cannot be bound") }
      return nil
    }
    let current = try? info.binding()
    if problem == nil, isKept(current, by: chosen) { return nil }
    if case .missing? = problem { return try chosen ?? defaultBinding() }
    // The hint comes too: a drive to plug in or a group to join would keep every PIN.
    if let problem { _ = console.report(problem) }
    try confirm(
      "Replace the device secret? Every PIN of every vault in the store will need setting again.")
    return try chosen ?? defaultBinding(replacing: current)
  }

  private func isKept(_ current: Binding?, by chosen: Binding?) -> Bool {
    switch (current, chosen) {
    case (_, nil), (.device, .device), (.keyFile, .device): true
    case (.tpm(let old), .tpm(let new)): old == new
    case (.keyFile(let old), .keyFile(let new)): old.bytes == (try? new.resolved().bytes)
    default: false
    }
  }
}
