extension Command {
  static let versionNumber = "1.0.0"

  static let version = Command(
    name: "version", summary: "show mvault's version", examples: ["--version"], place: .caller
  ) {
    try $0.output(["version": versionNumber] as JSON, lines: ["mvault \(versionNumber)"])
  }
}
