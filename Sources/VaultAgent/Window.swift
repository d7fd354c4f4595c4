import CryptoLayer
import Platform

/// A browser that shows only the app, with a profile that lies in memory and goes when it closes.
final class Window {
  private static let chromiums = [
    "chromium", "chromium-browser", "google-chrome", "brave-browser", "microsoft-edge",
  ]
  private static let firefoxes = ["firefox", "firefox-esr"]
  /// Runs the browser, ends it when standard input ends, and then removes the folder `$0`. A shell
  /// does this because a porter may be killed.
  private static let keeper = """
    exec 3<&0
    "$@" </dev/null 3<&- & browser=$!
    { read -r _ <&3; kill -KILL $browser; } & reader=$!
    wait $browser; kill $reader; sleep 1; rm -rf -- "$0"
    """
  private static let chromiumOptions = [
    "--no-first-run", "--no-default-browser-check", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-extensions", "--disable-breakpad",
    "--password-store=basic", "--class=mvault", "--window-size=1200,800",
    "--disable-features=Translate,MediaRouter,HardwareMediaKeyHandling",
    // All but localhost goes to a port where no user can listen, so the browser calls nobody.
    "--proxy-server=127.0.0.1:1",
  ]
  private static let chromiumPreferences = """
    {"credentials_enable_service": false, "translate": {"enabled": false},
     "browser": {"enable_spellchecking": false}, "download": {"prompt_for_download": true}}
    """
  private static let firefoxPreferences =
    [
      "browser.aboutwelcome.enabled", "browser.cache.disk.enable", "browser.formfill.enable",
      "browser.download.useDownloadDir", "browser.preonboarding.enabled",
      "browser.shell.checkDefaultBrowser", "browser.translations.enable",
      "browser.safebrowsing.downloads.enabled", "datareporting.healthreport.uploadEnabled",
      "datareporting.policy.dataSubmissionEnabled", "media.hardwaremediakeys.enabled",
      "network.captive-portal-service.enabled", "network.connectivity-service.enabled",
      "places.history.enabled", "signon.rememberSignons",
    ].map { "user_pref(\"\($0)\", false);\n" }.joined() + """
      user_pref("browser.startup.homepage_override.mstone", "ignore");
      user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
      user_pref("browser.tabs.inTitlebar", 0);

      """
  /// Firefox has no mode without its bars. Prompts hang from the address bar, so that is only flat.
  private static let firefoxStyle = """
    #TabsToolbar, #PersonalToolbar { visibility: collapse !important; }
    #nav-bar { height: 0 !important; min-height: 0 !important; opacity: 0; pointer-events: none; }
    #urlbar { display: none !important; }
    """

  private let keeper: ChildProcess
  private let lifeline: File

  /// Nil without a display, a browser that is known here, or a folder in memory.
  init?(showing address: String) throws {
    guard Host.variable("DISPLAY") ?? Host.variable("WAYLAND_DISPLAY") != nil,
      let browser = (Self.chromiums + Self.firefoxes).first(where: Host.isInstalled),
      let memory = Self.places(for: browser).first(where: \.isInMemory)
    else { return nil }
    let folder = memory.appending("window-\(Random.bytes(8).hex)")
    try folder.makeFolder()
    func write(_ name: String, _ text: String) throws {
      try folder.appending(name).parent.makeFolders()
      try folder.appending(name).open(.createNew).write(Array(text.utf8))
    }
    // The address holds the secret, so the browser's arguments only name a private file.
    try write(
      "start.html", "<title>\u{200E}</title><meta http-equiv=refresh content='0;url=\(address)'>")
    let path = String(decoding: folder.bytes, as: UTF8.self)
    var command = [browser]
    if Self.firefoxes.contains(browser) {
      try write("profile/user.js", Self.firefoxPreferences)
      try write("profile/chrome/userChrome.css", Self.firefoxStyle)
      command += [
        "--no-remote", "--name", "mvault", "--profile", "\(path)/profile", "\(path)/start.html",
      ]
    } else {
      try write("profile/Default/Preferences", Self.chromiumPreferences)
      command +=
        Self.chromiumOptions + [
          "--user-data-dir=\(path)/profile", "--app=file://\(path)/start.html",
        ]
      // Chromium does not start as root otherwise.
      if Host.userID == 0 { command.append("--no-sandbox") }
    }
    let (pipe, nowhere) = (try File.pipe(), try FilePath("/dev/null").open(.readWrite))
    lifeline = pipe.writer
    keeper = try ChildProcess(
      command: (["sh", "-c", Self.keeper, path] + command).map { Array($0.utf8) },
      streams: [pipe.reader, nowhere, nowhere],
      // Crash dumps hold a page's memory, and would otherwise go beside the user's own profile.
      variables: ["XDG_CACHE_HOME", "TMPDIR", "CHROME_CONFIG_HOME", "BREAKPAD_DUMP_LOCATION"]
        .reduce(into: ["MOZ_CRASHREPORTER_DISABLE": Array("1".utf8)]) { $0[$1] = folder.bytes })
  }

  var isOpen: Bool { !keeper.hasEnded }

  /// A snap can reach no runtime folder but its own.
  private static func places(for browser: String) -> [FilePath] {
    let snap = browser == "chromium-browser" ? "chromium" : browser
    guard FilePath("/snap/bin/\(snap)").exists else { return [RuntimeFolder.path, "/dev/shm"] }
    let own: FilePath = "/run/user/\(Host.userID)/snap.\(snap)"
    try? own.makeFolder()
    return [own]
  }
}
