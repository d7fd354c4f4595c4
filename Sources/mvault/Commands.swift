extension Command {
  /// Every command, as the help groups them.
  static let groups: [(title: String, commands: [Command])] = [
    ("Start", [.ui, .welcome, .initialize, .create, .help]),
    (
      "Files",
      [.add, .list, .cat, .get, .makeFolder, .move, .remove, .send, .verify, .reserve, .stats]
    ),
    ("Library", [.find, .info, .tagAdd, .tagRemove, .tagList, .favourite, .dupes]),
    ("Looking inside", mediaReaders),
    ("Tools", mediaTools),
    ("Other programs", [.mount, .unmount]),
    ("Journal", [.noteNew, .noteEdit, .noteShow, .timeline, .remind]),
    ("Backup", [.backup, .restore]),
    ("Locking", [.unlock, .lock, .panic, .status, .shell, .log, .config, .doctor]),
    (
      "PINs and recovery",
      [.pinChange, .pinAdd, .pinRemove, .pinRevokeOthers, .recover, .recoveryNew, .recoveryExport]
    ),
    ("New machine", [.deviceExport, .deviceImport]),
    ("Safety", [.decoyCreate, .duressSet, .duressCheck, .duressClear, .travel, .wipe, .repack]),
    ("About", [.version, .manual, .completions]),
  ]

  static let all = groups.flatMap(\.commands)
}
