import Glibc
import Platform

/// The child process in which outside files are parsed. It is a fresh start of the program, so it
/// has never held a key, and it confines itself before it reads its first request.
package enum Worker {
  /// The hidden command that starts one, with its socket as descriptor 3.
  package static let commandName = "media-worker"

  /// All that a worker inherits. The variables keep libraries off the disk and within the memory.
  package static let environment = [
    "TZ=UTC", "MALLOC_ARENA_MAX=2", "OMP_THREAD_LIMIT=1", "OMP_NUM_THREADS=1",
    "VIPS_DISC_THRESHOLD=100g",
    "OPENCV_OPENCL_RUNTIME=disabled",
  ]

  private static let requests: [any WorkerRequest.Type] = [
    DescribePicture.self, ShowPicture.self, DescribePDF.self, RenderPDFPage.self,
    PrepareForText.self,
    RunProgram.self, ListArchive.self, ReadArchiveEntry.self, UnpackArchive.self,
    IndexMailbox.self, ReadMailboxText.self, ReadMessage.self, ReadAttachment.self,
    ReadPlainText.self, ReadTable.self, IndentJSON.self, ConvertPicture.self, StripPicture.self,
    CountPDFPages.self, MergePDFs.self, SplitPDF.self, CompressPDF.self, BindPictures.self,
    FindPage.self, FlattenPage.self, RecognizeText.self, ClassifyPicture.self,
  ]

  package static func serve() -> Never {
    let channel = Channel(socket: Socket(file: Host.detachFromParent()))
    do {
      try answer(on: channel) {
        try Confinement.enter(memory: MediaLimits.workerMemory)
        // libarchive gives names in the locale's encoding.
        setlocale(LC_CTYPE, "C.UTF-8")
        return Done()
      }
      while true { try serveRequest(on: channel) }
    } catch {
      Host.exit(1)
    }
  }

  private static func serveRequest(on channel: Channel) throws {
    var files: [File] = []
    var frame = try channel.receive()
    while frame.kind == .file {
      let descriptors = try channel.socket.receive()?.descriptors ?? []
      files += descriptors.map { File(owning: $0, name: "a memory file") }
      frame = try channel.receive()
    }
    let envelope: Envelope = try Channel.decode(frame.bytes)
    guard let type = requests.first(where: { "\($0)" == envelope.name }) else {
      throw Channel.Broken()
    }
    func run<Request: WorkerRequest>(_: Request.Type) throws {
      let request: Request = try Channel.decode(channel.receive().bytes)
      let link = Link(channel: channel, envelope: envelope, files: files)
      try? answer(on: channel) {
        let reply = try request.perform(link)
        try link.flush()
        return reply
      }
    }
    try run(type)
  }

  /// Sends the reply, or else the failure, which is then thrown.
  private static func answer(on channel: Channel, _ work: () throws -> some Encodable) throws {
    do {
      try channel.send(.reply, work())
    } catch {
      let words = Explanation(of: error)
      try channel.send(.failure, error as? MediaError ?? .system(words.problem, hint: words.hint))
      throw error
    }
  }
}

/// Turns the worker into a program, which stays as confined. Standard output is
/// the first file, and an argument "@1" stands for the second. There is no reply but its end.
package struct RunProgram: WorkerRequest {
  package enum Name: String, Codable, Sendable { case ffmpeg, ffprobe, pdftotext }

  let name: Name
  let arguments: [String]

  package init(_ name: Name, _ arguments: [String]) {
    (self.name, self.arguments) = (name, arguments)
  }

  package func perform(_ link: Link) throws -> Done {
    let places = ["/usr/local/bin", "/usr/bin"].map { FilePath("\($0)/\(name)") }
    guard let program = places.first(where: \.exists) else {
      throw MediaError.missing(package: name == .pdftotext ? "poppler-utils" : "ffmpeg")
    }
    let words = arguments.map { word in
      link.files.enumerated().first { word == "@\($0.offset)" }?.element.ownPath ?? word
    }
    try Host.become(
      program, arguments: words, output: link.files[0], keeping: link.files + [link.socket])
  }
}
