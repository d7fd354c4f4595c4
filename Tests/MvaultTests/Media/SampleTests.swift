import Platform
import Testing

/// Public files, against the answers that their list gives.
@Suite(.enabled(if: FilePath.samples.exists)) struct MediaSampleTests {
  private func vault(with folders: String...) throws -> Sandbox {
    let box = try Sandbox.unlocked()
    try box.mvault(["add"] + folders.map { FilePath.samples.appending($0).text }).succeeding()
    return box
  }

  @Test func everyFileHasItsKnownFacts() throws {
    let box = try vault(with: "photos", "media", "pdf", "comics", "zip", "mail")
    var checked = 0
    for line in Host.lines(of: FilePath.samples.appending("SOURCES.md")) {
      guard
        let (_, path, answers) = line.firstMatch(
          of: /^\| `((?:photos|media|pdf|comics|zip|mail)\/.+?)` \|.*\| (.+) \|$/)?.output
      else { continue }
      let info = try box.info(String(path))
      func check(
        _ field: String, _ pattern: Regex<(Substring, Substring)>, within error: Double = 0
      ) {
        guard let known = answers.firstMatch(of: pattern).flatMap({ Double($0.1) }) else { return }
        #expect(abs((info[field].double ?? -1) - known) <= error, "\(field) of \(path)")
        checked += 1
      }
      let isTurned = answers.contains(/orientation [5-8]/)
      check(isTurned ? "height" : "width", /(\d+)x\d+/)
      check(isTurned ? "width" : "height", /\d+x(\d+)/)
      check("latitude", /GPS ([-\d.]+),/, within: 1e-5)
      check("longitude", /GPS [-\d.]+, ([-\d.]+)/, within: 1e-5)
      check("duration", /^([\d.]+) s/, within: 0.01)
      check("messages", /^(\d+) messages/)
      check("entries", /(\d+) (?:entries|files)/)
      if !answers.contains("password") {
        check("pages", /(\d+) (?:page\(s\)|JPEG pages|PNG pages|JPEG\/PNG)/)
      }
      if let camera = answers.firstMatch(of: /camera (.+?);/)?.1 {
        #expect(info["camera"].string?.hasSuffix(camera) == true)
      }
      if let taken = answers.firstMatch(of: /taken ([-\d: ]+)/)?.1 {
        #expect(info["taken"].string?.filter(\.isNumber) == taken.filter(\.isNumber))
      }
      if let names = answers.firstMatch(of: /names as .+?: (.+?);/)?.1 {
        #expect(
          try box.lines("archive", "ls", String(path)).sorted()
            == names.matches(of: /`(.+?)`/).map { String($0.1) }.sorted())
      }
      if let (_, files, subject) = answers.firstMatch(
        of: /(\d+) parts with.*first subject "(.+?)"/)?.output
      {
        let list = try box.mvault("mail", "ls", String(path), "--json").json
        #expect(list[0]["subject"].string == String(subject))
        #expect(list.array.compactMap { $0["attachments"].int }.reduce(0, +) == Int(files))
      }
      if path.hasPrefix("comics"), let pages = info["pages"].int {
        #expect(try box.mvault("page", String(path), "\(pages)").succeeding().bytes.count > 1000)
      }
    }
    #expect(checked >= 80)
    #expect(try box.output("text", "pdf/habibi.pdf").contains("حَبيبي"))
    let opened = try box.mvault(
      "reading", "pdf/libreoffice-writer-password.pdf", "--json",
      secrets: [PINs.real, "openpassword"])
    #expect(opened.json["pages"].int == 1)
  }

  /// The probabilities are those of transformers 5.17 on PyTorch, whose resizing differs slightly.
  @Test(.enabled(if: isThorough)) func theRealModelAgreesWithItsReference() throws {
    let box = try vault(with: "photos")
    for name in ["CURL_CA_BUNDLE", "SSL_CERT_FILE", "https_proxy"] {
      box.variables[name] = Host.variable(name).map { String(decoding: $0, as: UTF8.self) }
    }
    try box.mvault("lock")
    let paths = ["chelsea.png", "dog.jpg", "coffee.png", "yellow_rose.lossy.webp"].map {
      "photos/" + $0
    }
    let found = try box.mvault(["classify", "--download", "--json"] + paths, secrets: [PINs.real])
      .succeeding().json
    let known = [("egyptian cat", 0.4978), ("redbone", 0.9971), ("espresso", 1), ("bee", 0.1092)]
    for (index, (label, probability)) in known.enumerated() {
      let best = found[index]["guesses"][0]
      #expect(
        best["label"].string == label && abs((best["probability"].double ?? 9) - probability) < 0.03
      )
    }
    #expect(found.array.map { $0["tags"][0].string } == ["cat", "dog", "coffee", nil])
  }
}
