import Platform
import Testing
import VaultManager

@Suite struct JournalTests {
  @Test func notesHaveDatesTagsAndAttachments() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      """
      echo sound | mvault add - --as memo.wav
      printf '# First day\\nSun.\\n' | mvault note new --date 2026-03-14 --tag travel --attach memo.wav
      echo Rain. | mvault note new --title a/b --date '2026-04-01 18:30'
      mvault mv memo.wav moved.wav; echo Snow. | mvault note edit 'Journal/*a b*'
      <<< "not the text" mvault note edit 'Journal/*a b*' --title Later
      """)
    let first = try box.mvault("note", "show", "Journal/2026-03-14 First day.md", "--json").json
    #expect(first["attachments"][0].string == "moved.wav" && first["tags"][0].string == "travel")
    #expect(
      try box.mvault("timeline").lines.filter { !$0.hasPrefix(" ") } == [
        "April 2026", "March 2026",
      ])
    #expect(try box.mvault("timeline", "snow", "--json").json.strings("title") == ["Later"])
  }

  @Test func aRealEditorLeavesNothingOnDiskAndALockKeepsWhatWasSaved() throws {
    let box = try Sandbox.unlocked()
    box.variables["EDITOR"] = "vim"
    try box.shell(
      "mkdir swap; echo 'set nomore backup undofile directory=\(box.root.text)/swap,. backupdir=\(box.root.text)/swap,. undodir=\(box.root.text)/swap,.' > .vimrc"
    )
    let screen = try Screen(box)
    try screen.enter("mvault note new --title T; echo over$?")
    try screen.wait(for: "note.md")
    try screen.type("ipangolin")
    try screen.press("Escape")
    try screen.enter("yy:w")
    #expect(try eventually { try box.mvault("find", "pangolin").lines.count == 1 })
    try box.mvault("lock").succeeding()
    try screen.wait(for: "over6")
    #expect(try !screen.text().contains("pangolin"))
    #expect(try box.run(["grep", "-rl", "pangolin", ".", "/dev/shm"]).output == "")
  }

  @Test func aReminderIsATimerThatNamesNoVault() throws {
    let box = try Sandbox()
    try box.standInForSystemd()
    #expect(
      try box.shell("mvault remind SUN 7:30 pm; mvault remind").lines
        == Array(repeating: "Every Sunday at 19:30.", count: 2))
    let units = try box.shell("cat .config/systemd/user/*; ls .config/systemd/user; cat calls")
      .output
    #expect(
      units.contains("OnCalendar=Sunday 19:30") && units.contains("--user enable")
        && !units.lowercased().contains("vault"))
    #expect(try box.mvault("remind", "sunday", "25:00").status == 2)
    #expect(
      try box.shell("mvault remind --clear; ls .config/systemd/user").lines == [
        "No reminder is set."
      ])
  }
}

extension Sandbox {
  /// Puts programs on the PATH that only note how they were called.
  func standInForSystemd() throws {
    for program in ["systemctl", "notify-send"] {
      try self["bin/\(program)"].put("#!/bin/sh\necho \"$@\" >> ~/calls\n".utf8).open().setMode(
        0o700)
    }
    variables["PATH"] = self["bin"].text + ":" + variables["PATH"]!
  }
}
