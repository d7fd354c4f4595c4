import Glibc
import Platform
import Testing
import VaultManager

@testable import VaultMedia

@Suite struct MediaSandboxTests {
  /// Readers whose workers note their process ID in a file before they confine themselves.
  private func watchedMedia(in box: Sandbox, patience: Duration) throws -> Media {
    try box.paint(
      "quarters a.jpg; printf '#!/bin/sh\\necho $$ >> %s/ids\\nexec %s \"$@\"\\n' $PWD \(Sandbox.binary.text) > worker; chmod +x worker"
    )
    return Media(try box.media(adding: "a.jpg").vault, program: box["worker"], patience: patience)
  }

  private func latestWorker(in box: Sandbox) throws -> pid_t {
    try #require(Host.lines(of: box["ids"]).last.flatMap { pid_t($0) })
  }

  private func isRunning(_ id: pid_t) -> Bool {
    Host.lines(of: FilePath("/proc/\(id)/status")).contains {
      $0.hasPrefix("State:") && !$0.contains("Z")
    }
  }

  @Test func aWorkerReachesNoFileOfTheUserAndNoNetwork() throws {
    let box = try Sandbox()
    try box.paint("quarters a.png")
    let media = try box.media()
    let listener = try box.start([
      "/usr/bin/python3", "-c",
      """
      import os, socket
      server = socket.create_server(('127.0.0.1', 0))
      open('draft', 'w').write(str(server.getsockname()[1])); os.rename('draft', 'port')
      while True: server.accept()[0].makefile('rb').read()
      """,
    ])
    defer {
      listener.signal(SIGKILL)
      _ = try? listener.wait()
    }
    #expect(eventually { box["port"].exists })
    let input = try File.inMemory(holding: box["a.png"].content())
    #expect(try media.run(.ffmpeg, "-i @1 -f mjpeg -", on: input, job: Job()).status().size > 0)
    let port = try #require(Host.lines(of: box["port"]).first)
    for reach in [
      "-i \(box["a.png"].text) -f mjpeg -", "-i @1 -f mjpeg - -f mjpeg \(box["leak"].text)",
      "-i @1 -f mjpeg - -f mjpeg tcp://127.0.0.1:\(port)",
    ] {
      #expect(throws: MediaError.self) { try media.run(.ffmpeg, reach, on: input, job: Job()) }
      #expect(!box["leak"].exists)
      // Outside the sandbox the same line works.
      try box.shell("ffmpeg \(reach.replacing("@1", with: "a.png")) > /dev/null; rm -f leak")
    }
  }

  @Test func aWorkerHasNothingOfItsParent() throws {
    let box = try Sandbox()
    let media = try watchedMedia(in: box, patience: .seconds(60))
    _ = try media.picture(media.vault.item(at: "a.jpg"))
    let id = try latestWorker(in: box)
    let status = Host.lines(of: FilePath("/proc/\(id)/status")).map { $0.split(separator: "\t") }
    for line: [Substring] in [
      ["Seccomp:", "2"], ["NoNewPrivs:", "1"], ["CapEff:", "0000000000000000"],
    ] {
      #expect(status.contains(line))
    }
    let space = Host.lines(of: FilePath("/proc/\(id)/limits")).first {
      $0.hasPrefix("Max address space")
    }
    #expect(space?.contains("\(MediaLimits.workerMemory)") == true)
    if Host.userID == 0 { #expect(try FilePath("/proc/\(id)/fd").open(.folder).names().count == 4) }
    media.vault.close()
    #expect(eventually { !isRunning(id) })
  }

  @Test func aCrashOrHangFailsOneRequest() throws {
    let box = try Sandbox()
    let media = try watchedMedia(in: box, patience: .seconds(60))
    let item = try media.vault.item(at: "a.jpg")
    let hasty = Media(media.vault, program: media.program, patience: .milliseconds(200))
    let whole = try media.picture(item).bytes
    kill(try latestWorker(in: box), SIGSTOP)
    #expect(throws: MediaError.timedOut) { try hasty.picture(item) }
    #expect(try media.picture(item).bytes == whole)

    let (stopped, job) = (try latestWorker(in: box), Job())
    kill(stopped, SIGSTOP)
    try Thread.detach {
      Thread.sleep(for: .milliseconds(100))
      job.cancel()
    }
    #expect(throws: Job.Cancelled.self) { try media.picture(item, job: job) }
    #expect(try media.picture(item).bytes == whole)

    let doomed = try latestWorker(in: box)
    kill(doomed, SIGSTOP)
    try Thread.detach {
      Thread.sleep(for: .milliseconds(500))
      kill(doomed, SIGKILL)
    }
    #expect(throws: MediaError.crashed) { try media.picture(item) }
    #expect(try media.picture(item).bytes == whole)
  }

  @Test func workersDieWithAKilledAgent() throws {
    let box = try Sandbox.unlocked()
    try box.paint("quarters a.jpg; mvault add a.jpg; mvault thumbnail a.jpg > /dev/null")
    let agent = try #require(
      box.shell("grep -las 'agen[t].\(box.storePath.text)' /proc/[0-9]*/cmdline || true").output
        .words.compactMap { pid_t($0) }.first)
    let workers = try box.shell("grep -lsP '^PPid:\\t\(agent)$' /proc/[0-9]*/status || true").output
      .words.compactMap { pid_t($0) }
    #expect(!workers.isEmpty)
    // Stopped, so that it is the kernel that ends them and not their socket's end.
    for worker in workers { kill(worker, SIGSTOP) }
    kill(agent, SIGKILL)
    #expect(eventually { !workers.contains(where: isRunning) })
  }

  @Test(.enabled(if: Host.userID == 0)) func aMissingLibraryIsNamedAndTheRestWorks() throws {
    let box = try Sandbox()
    try box.initialize()
    try box.paint("quarters a.jpg")
    try box.mvault("add", "a.jpg", secrets: [PINs.real]).succeeding()
    func withoutVips(_ command: String) throws -> Outcome {
      let script =
        "mount --bind /dev/null $(readlink -f /usr/lib/*/libvips.so.42); mvault --pin-fd 3 \(command)"
      return try box.run(["unshare", "-m", "sh", "-ec", script], secrets: [PINs.real])
    }
    let refused = try withoutVips("thumbnail a.jpg")
    #expect(refused.status == 1 && refused.error.contains("apt install libvips42"))
    #expect(try withoutVips("info a.jpg --json").succeeding().json["type"].string == "image/jpeg")
    #expect(try withoutVips("index").status == 1)
    #expect(
      try box.mvault("index", "--quick", "--json", secrets: [PINs.real]).json["thumbnails"].int == 1
    )
  }

  @Test func whatWasDerivedIsSealedAndDiesWithItsItem() throws {
    let box = try Sandbox()
    try box.writePDF(
      "a.pdf", pages: (1...30).map { "zanzibar and other faraway harbours, part \($0)" })
    let media = try box.media(adding: "a.pdf")
    let (vault, item) = (media.vault, try media.vault.item(at: "a.pdf"))
    let before = try vault.statistics()
    let thumbnail = try media.thumbnail(of: item)
    #expect(try media.text(of: item).contains("zanzibar"))
    #expect(try vault.statistics().usedBytes == before.usedBytes && vault.statistics().items == 1)
    let store = try box.storePath.content()
    #expect(!store.holds("zanzibar".utf8) && !store.holds(thumbnail[600..<632]))
    let withoutWorkers = Media(vault, program: "/nonexistent")
    #expect(try withoutWorkers.thumbnail(of: item) == thumbnail)

    func rows() throws -> [Int] {
      try vault.catalog.read {
        try ["derived", "slices WHERE item < 0", "texts"].flatMap {
          try vault.catalog.database.all("SELECT count(*) FROM \($0)") { $0.integer(0) }
        }
      }
    }
    #expect(try rows() == [3, 2, 1])
    try box.writePDF("b.pdf", pages: ["a wholly different page about gardening"])
    try vault.write(box["b.pdf"].content(), to: "a.pdf")
    #expect(try rows() == [0, 0, 0])
    #expect(
      try media.text(of: item).contains("gardening") && media.thumbnail(of: item) != thumbnail)
    try vault.remove(["a.pdf"])
    #expect(try rows() == [0, 0, 0] && vault.statistics().usedBytes == 0)
  }

  @Test func theAgentIndexesWhileIdleAndANewPairKeepsIt() throws {
    let box = try Sandbox.unlocked()
    try box.paint("quarters a.jpg; mvault add a.jpg")
    #expect(
      eventually {
        (try? box.shell(
          "a=$(grep -las 'agen[t].\(box.storePath.text)' /proc/[0-9]*/cmdline | cut -d/ -f3 || true); [ -n \"$(grep -lsP \"^PPid:\\t$a$\" /proc/[0-9]*/status)\" ] || ! sleep 0.3"
        )) != nil
      })
    let thumbnail = try box.mvault("thumbnail", "a.jpg").succeeding().bytes
    try box.mvault("lock")
    try box.mvault("decoy", "create", secrets: [PINs.real, PINs.decoy]).succeeding()
    try box.withVault { vault in
      let item = try vault.item(at: "a.jpg")
      #expect(try Media(vault, program: "/nonexistent").thumbnail(of: item) == thumbnail)
      #expect(try vault.statistics().usedBytes == item.size)
    }
  }
}
