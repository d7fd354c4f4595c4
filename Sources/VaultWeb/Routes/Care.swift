import Platform
import VaultManager
import VaultMedia

/// Storage, settings and the log.
extension Route {
  static let care = [
    Route("usage") { call in
      let usage = try call.vault.usage(job: call.job)
      var kinds = Dictionary(uniqueKeysWithValues: usage.byCategory.map { ($0.rawValue, $1.json) })
      kinds["unexamined"] = usage.unexamined.json
      return [
        "kinds": kinds, "diskFree": usage.diskFreeBytes,
        "folders": usage.byFolder.prefix(6).map {
          $0.share.json.adding(["name": $0.path.bytes.text])
        },
        "lastBackup": usage.lastBackup?.seconds, "newerThanBackup": usage.newerThanBackup,
      ] as JSON
    },
    Route("duplicates") { call in
      let (vault, groups) = (try call.vault, try call.vault.duplicates(job: call.job))
      return [
        "copies": groups.reduce(0) { $0 + $1.count - 1 },
        "bytes": groups.reduce(0) { $0 + ($1.count - 1) * $1[0].size },
        "groups": try groups.prefix(50).map { try vault.cards(of: Array($0.prefix(20))) },
      ] as JSON
    },
    // Keeps the first of `ids`, or without any the oldest of every group.
    Route("duplicates/remove") { call in
      let (vault, chosen) = (try call.vault, try call.items())
      let groups = chosen.isEmpty ? try vault.duplicates(job: call.job) : [chosen]
      return try vault.removeDuplicates(in: groups, job: call.job).count
    },
    Route("settings") { call in
      let (vault, fields) = (try call.vault, call.fields)
      if let isOn: Bool = try fields.optional("reportsWrongPINs") {
        try vault.store.info.setReportsWrongPINs(isOn)
      }
      try vault.changeSettings { settings in
        settings.label = try fields.optional("label") ?? settings.label
        settings.keepsRecents = try fields.optional("keepsRecents") ?? settings.keepsRecents
        settings.timeout =
          try fields.optional("timeout", as: Int.self).map { .seconds($0) } ?? settings.timeout
        for name in Vault.appFlags.keys {
          guard let isOn: Bool = try fields.optional(name) else { continue }
          try vault.catalog.set("app.\(name)", to: .integer(isOn ? 1 : 0))
        }
      }
      if let seconds: Int = try fields.optional("timeout") {
        call.session.setTimeout(.seconds(seconds))
      }
      return try vault.appSettings()
    },
    Route("reminder") { call in
      if try call.fields.flag("clears") { try Reminder.clear() }
      if let day: String = try call.fields.optional("day") {
        guard let reminder = Reminder(day: day, time: try call.fields.value("time")) else {
          throw WebError.malformed
        }
        try reminder.install()
      }
      let current = Reminder.current
      return ["day": current?.day, "time": current?.time] as JSON
    },
    Route("log") { call in
      try call.vault.log().reversed().map {
        ["time": $0.time.seconds, "event": $0.event.rawValue, "detail": $0.detail] as JSON
      }
    },
    Route("protection") { call in
      let (session, info) = (call.session, try call.storeInfo)
      let findings = Checkup.findings(store: session.path, environment: session.environment)
      return [
        "store": info.path.bytes.text, "binding": try? info.binding().name,
        "memory": info.cost.memoryMiB,
        "findings": findings.map {
          ["check": $0.check, "text": $0.text, "advice": $0.advice] as JSON
        },
      ] as JSON
    },
    Route("subjects") { call in
      let media = try call.media
      switch try call.fields.optional("isOn", as: Bool.self) {
      case true?: try media.downloadModel(job: call.job)
      case false?: try media.removeModel()
      case nil: break
      }
      return try media.isClassifying()
    },
  ]
}

extension Vault {
  /// The app's own switches, which each vault keeps, and how they stand at first.
  fileprivate static let appFlags = ["locksWhenHidden": true, "showsList": false]

  var locksWhenHidden: Bool { appFlag("locksWhenHidden") }

  /// A vault whose settings are damaged still opens.
  func appSettings() throws -> JSON {
    let settings = (try? settings()) ?? Settings()
    return Self.appFlags.keys.reduce(
      [
        "label": settings.label, "timeout": settings.timeout.secondsRoundedUp,
        "keepsRecents": settings.keepsRecents,
        "reportsWrongPINs": try store.info.reportsWrongPINs(),
      ] as JSON
    ) { $0.adding([$1: appFlag($1)]) }
  }

  private func appFlag(_ name: String) -> Bool {
    let stored = try? catalog.read { try catalog.setting("app.\(name)").integer }
    return stored.map { $0 != 0 } ?? (Self.appFlags[name] == true)
  }
}

extension Usage.Share {
  fileprivate var json: JSON { ["files": files, "bytes": bytes] }
}
