import Platform
import VaultManager

extension Option {
  fileprivate static let blob = Option(
    "blob", value: "FILE", "a file from 'mvault recovery export'")
}

extension Command {
  static let recover = Command(
    name: "recover", summary: "set a new PIN with the recovery key",
    options: [.blob, .keyFile, .allowWeakPIN],
    secrets: "the recovery key, the new PIN",
    details: """
      The new PIN becomes the vault's only one. On a new machine this also makes a device
      secret. With a blob it works even if the start of the store is destroyed.
      """,
    examples: ["recover", "recover --blob /media/usb/vault.blob"]
  ) { context in
    let session = context.session
    let blob = try context.filePath(.blob).map {
      try RecoveryBlob(bytes: $0.open().readBytes(upTo: RecoveryBlob.size + 1))
    }
    if blob == nil { _ = try context.storeInfo() }
    let key = try context.readRecoveryKey()
    let store = try session.store(
      open: blob.map { blob in
        {
          try Store(rescuing: session.path, blob: blob, key: key, environment: session.environment)
        }
      })
    let recovery = try store.beginRecovery(key: key, blob: blob, job: context.job)
    try session.select(recovery.vault, for: context.request)
    let binding = try context.bindingForRecovery(after: recovery.deviceProblem)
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
  fileprivate func bindingForRecovery(after problem: DeviceError?) throws -> Binding? {
    let keyFile = try filePath(.keyFile)
    guard let problem else {
      if keyFile != nil {
        throw arguments.misuse("--key-file is only for a machine that lacks the device secret")
      }
      return nil
    }
    if case .missing = problem {
    } else {
      console.note("mvault: \(problem.explanation.problem)")
      try confirm(
        "Replace the device secret? Every PIN of every vault in the store will need setting again.")
    }
    return keyFile.map(Binding.keyFile) ?? .device
  }
}
