import CryptoLayer
import LockPolicy
import Platform
import VaultManager

/// The first run, the lock screen, and the ways out.
extension Route {
  static let door = [
    Route("state", .page) { call in
      let hasStore = call.session.path.exists
      return [
        "hasStore": hasStore, "appearance": Appearance.current,
        "wait": (try? call.storeInfo.lockout().secondsRoundedUp) ?? 0,
      ] as JSON
    },
    action("appearance", .page) { call in
      try Appearance.change {
        $0.language = try call.fields.choice("language") ?? $0.language
        $0.theme = try call.fields.choice("theme") ?? $0.theme
        guard let isDisguised: Bool = try call.fields.optional("isDisguised") else { return }
        _ = try call.visit
        $0.isDisguised = isDisguised
      }
    },
    Route("progress", .page) { call in
      let job = try call.app.job(named: call.fields.value("job"))
      return ["done": job?.doneBytes ?? 0, "total": job?.totalBytes ?? 0] as JSON
    },
    action("watch", .waiting, run: watch),
    Route("passphrase", .store) { _ in
      ["passphrase": try PIN.generatePassphrase().text.exposed.text] as JSON
    },
    action("assess", .store) { call in
      try call.pin(0).checkFit(
        portable: (try? call.storeInfo.isPortable) ?? false, allowWeak: false)
    },
    Route("setup", .store) { call in
      let (session, vault) = (call.session, try call.newVault())
      let binding =
        try call.fields.flag("withoutTPM") ? .device : session.environment.defaultBinding()
      let keys = try Store.create(
        at: session.path, vault: vault, binding: binding, environment: session.environment,
        job: call.job)
      return keys.json
    },
    Route("unlock", .store) { call in
      let (authorization, wrongPINs) = try call.session.authorize(
        call.pin(0), for: call.request, logging: true)
      return try welcome(call.app.admit(to: authorization.vault, for: call.request))
        .adding(["wrongPINs": wrongPINs])
    },
    Route("redeem", .page) { call in
      let ticket: String = try call.fields.value("ticket")
      guard let visit = call.app.visit(where: { $0.redeem(ticket) }) else {
        throw StoreError.locked
      }
      return try call.session.during(visit, job: call.job) { _ in try welcome(visit) }
    },
    Route("recover", .store, run: recover),
    Route("touch", isWork: false) { _ in JSON() },
    action("lock") { try lock($0.session, by: $0.request) },
    action("panic", .page) { call in
      defer { call.session.lock(.panic) }
      try Host.spawnSelf(arguments: [Array("panic".utf8)], passing: File.inMemory())
    },
  ]

  private static func welcome(_ visit: Visit) throws -> JSON {
    [
      "token": visit.token, "contentKey": visit.contentKey, "readOnly": visit.vault.isReadOnly,
      "settings": try visit.vault.appSettings(),
    ]
  }

  /// As `mvault lock`.
  private static func lock(_ session: Session, by request: Session.Request) {
    session.lock(.requested, by: request)
    try? StoreInfo(at: session.path, environment: session.environment).touch()
  }

  /// A page always has one of these open. It ends at a lock, so that the page goes blank, and a
  /// page that leaves it has been closed or has crashed.
  @Sendable private static func watch(_ call: Call) throws {
    let end = ContinuousClock.now + .seconds(60)
    while .now < end, !call.job.isCancelled, call.visitIfAny?.hasEnded != true {
      Thread.sleep(for: .milliseconds(25))
    }
    guard let visit = call.visitIfAny else { return }
    if visit.hasEnded { throw StoreError.locked }
    guard call.job.isCancelled else { return }
    try call.session.during(visit, job: Job()) {
      if visit.vault.locksWhenHidden { lock(call.session, by: $0) }
    }
  }

  @Sendable private static func recover(_ call: Call) throws -> JSON {
    let (session, key, pin) = (
      call.session, try RecoveryKey(typed: call.secret(0)), try call.pin(1)
    )
    let blob = try call.fields.optional("blob").map(RecoveryBlob.init(bytes:))
    let recovery = try session.beginRecovery(key: key, blob: blob, for: call.request)
    let info = recovery.vault.store.info
    var binding: Binding?
    if !info.isPortable, let problem = recovery.deviceProblem {
      // A record that exists may only need its drive or its TPM back, which would keep every PIN.
      if case .missing = problem {
      } else if try !call.fields.flag("replacesDevice") {
        throw WebError.replacesDevice(problem)
      }
      binding =
        try call.fields.flag("withoutTPM")
        ? .device : session.environment.defaultBinding(replacing: try? info.binding())
    }
    try recovery.finish(pin: pin, rebindingTo: binding)
    return ["isRebound": binding != nil]
  }
}

extension Call {
  /// The secrets are its PIN, and then its decoy's if it is to have one.
  func newVault() throws -> NewVault {
    NewVault(pin: try pin(0), decoyPIN: try fields.flag("hasDecoy") ? pin(1) : nil)
  }
}

extension RecoveryKeys {
  var json: JSON { ["key": vault.reveal(), "decoyKey": decoy?.reveal()] }
}
