import Platform
import VaultManager

/// Changes to keys. Each takes the same secrets, in the same order, as the command of its name, and
/// logs just what that logs.
extension Route {
  static let keys = [
    action("pin/check") { _ = try $0.authorize(logging: false) },
    action("pin/change") { try $0.authorize().changePIN(to: $0.pin(1)) },
    action("pin/add") { try $0.authorize(logging: false).addPIN($0.pin(1)) },
    action("pin/remove") { try $0.authorize().removePIN($0.pin(1)) },
    action("pin/revoke-others") { try $0.authorize().revokeOtherPINs() },
    Route("create") { try $0.session.store().createVault($0.newVault(), job: $0.job).json },
    Route("recovery/new") { ["key": try $0.authorize().replaceRecoveryKey().reveal()] as JSON },
    action("recovery/check") {
      try $0.authorize(logging: false).check(RecoveryKey(typed: $0.secret(1)))
    },
    action("recovery/export") { call in
      let path = try call.place().appending(call.name())
      guard !path.exists else { throw ItemError.existsOutside }
      let blob = try call.authorize().recoveryBlob(for: RecoveryKey(typed: call.secret(1)))
      try path.writeAtomically(blob.bytes, replacing: false)
    },
    Route("decoy/create") { call in
      let (authorization, pin) = (try call.authorize(logging: false), try call.pin(1))
      try call.session.takeOver(by: call.request)
      return ["decoyKey": try authorization.createDecoy(pin: pin, job: call.job).reveal()] as JSON
    },
    // Without `isConfirmed`, it only says which vault would open and which would burn.
    Route("duress/set") { call in
      let real = try call.authorize(logging: false)
      let decoy = try call.session.store().authorize(call.pin(1))
      guard decoy.vault !== real.vault else { throw StoreError.sameVault }
      if try call.fields.flag("isConfirmed") {
        try real.armDuressPIN(
          call.pin(2), opening: decoy,
          effect: call.fields.flag("isPermanent") ? .permanent : .burnsPINs,
          unlike: [call.pin(0), call.pin(1)])
      }
      return ["opens": try VaultSketch(decoy.vault), "burns": try VaultSketch(real.vault)] as JSON
    },
    Route("duress/check") { call in
      let effect = try call.authorize(logging: false).duressEffect(of: call.pin(1))
      return ["isArmed": effect != nil, "isPermanent": effect == .permanent] as JSON
    },
    action("duress/clear") { try $0.authorize(logging: false).disarmDuressPIN($0.pin(1)) },
    action("travel") { call in
      let key = try RecoveryKey(typed: call.secret(1))
      let authorization = try call.authorize(logging: false)
      try call.session.takeOver(by: call.request)
      try authorization.travel(checking: key)
    },
    action("wipe") { call in
      let authorization = try call.authorize(logging: false)
      try call.session.takeOver(by: call.request)
      try authorization.wipe(job: call.job)
    },
  ]
}

extension Call {
  /// Tries the first secret as a PIN. As anywhere, that of another vault locks this one; the page
  /// showed this vault, so nothing is then done to the other.
  fileprivate func authorize(logging: Bool = true) throws -> Authorization {
    let authorization = try session.authorize(pin(0), for: request, logging: logging).authorization
    guard try authorization.vault === vault else { throw StoreError.locked }
    return authorization
  }
}
