import MediaWorker
import Platform
import VaultManager

/// The part of ffprobe's report that mvault uses.
private struct Probe: Decodable {
  struct Format: Decodable {
    let duration: String?
    let tags: [String: String]?
  }

  struct Stream: Decodable {
    struct SideData: Decodable { let rotation: Double? }

    enum CodingKeys: String, CodingKey {
      case type = "codec_type"
      case codec = "codec_name"
      case sampleRate = "sample_rate"
      case sideData = "side_data_list"
      case width, height, channels, disposition
    }

    let type, codec, sampleRate: String?
    let width, height, channels: Int?
    let disposition: [String: Int]?
    let sideData: [SideData]?
  }

  let format: Format
  let streams: [Stream]

  var hasPicture: Bool { streams.contains { $0.type == "video" } }

  var facts: MediaFacts {
    var facts = MediaFacts()
    facts.duration = format.duration.flatMap(Double.init).flatMap {
      (0..<1e9).contains($0) ? $0 : nil
    }
    let played = streams.filter {
      ["video", "audio"].contains($0.type) && $0.disposition?["attached_pic"] != 1
    }
    facts.codecs = played.compactMap(\.codec)
    if let video = played.first(where: { $0.type == "video" }) {
      let isTurned = video.sideData?.contains { [90, 270].contains(abs($0.rotation ?? 0)) } == true
      (facts.width, facts.height) =
        isTurned ? (video.height, video.width) : (video.width, video.height)
    }
    let audio = played.first { $0.type == "audio" }
    (facts.sampleRate, facts.channels) = (audio?.sampleRate.flatMap { Int($0) }, audio?.channels)
    // A device without a clock writes the start of its epoch.
    if let time = format.tags?["creation_time"], time.count >= 19, time > "1971" {
      facts.taken = time.prefix(19) + "Z"
    }
    facts.camera = format.tags?["com.apple.quicktime.model"]
    // ISO 6709: signed degrees, one after the other.
    let place = format.tags?["location"] ?? format.tags?["com.apple.quicktime.location.ISO6709"]
    let degrees = (place ?? "").flatMap { "+-".contains($0) ? " \($0)" : "\($0)" }
      .split { " /".contains($0) }.compactMap { Double(String($0)) }
    if degrees.count >= 2, abs(degrees[0]) <= 90, abs(degrees[1]) <= 180 {
      (facts.latitude, facts.longitude) = (degrees[0], degrees[1])
    }
    return facts
  }
}

extension Media {
  /// The number of levels in a waveform.
  package static let waveformLength = 500
  private static let waveformRate = 8000

  /// The peak level of each part of a sound or film, from 0 to 255.
  package func waveform(of item: Item, job: Job = Job()) throws -> [UInt8] {
    try require(.audio, .video, of: item, called: "a sound or film")
    return try cached("waveform", of: item, job: job) { file in
      let samples = try decodeSound(memoryFile(of: file, job: job), job: job)
      let count = try samples.status().size / 2
      return try (0..<Self.waveformLength).map { part in
        try job.check()
        let range = count * part / Self.waveformLength..<count * (part + 1) / Self.waveformLength
        var levels = [Int16](repeating: 0, count: range.count)
        _ = try levels.withUnsafeMutableBytes {
          try samples.read(into: $0, at: 2 * range.lowerBound)
        }
        return UInt8(clamping: (levels.lazy.map(\.magnitude).max() ?? 0) >> 7)
      }
    }
  }

  /// A film's index and first frames lie at its two ends, so only those are decrypted.
  func lookAtRecording(_ file: Snapshot, side: Int?, job: Job) throws -> (MediaFacts, [UInt8]) {
    let (usual, most) = (24 << 20, MediaLimits.fileSize / 2)
    do {
      return try lookAtRecording(file, ends: usual, side: side, job: job)
    } catch MediaError.unreadable where file.item.size > 2 * usual {
      return try lookAtRecording(file, ends: most, side: side, job: job)
    }
  }

  /// Runs a program on `input`, which is "@1", and returns its standard output.
  func run(
    _ name: RunProgram.Name, _ arguments: String, on input: File, extraTime: Duration = .zero,
    job: Job
  ) throws -> File {
    let (output, words) = (try File.inMemory(), arguments.split(whereSeparator: \.isWhitespace))
    let conversation = try Conversation(
      RunProgram(name, words.map(String.init)),
      terms: .init(files: [output, input], extraTime: extraTime, team: Team()),
      media: self, job: job)
    guard try conversation.waitForProgram(), try output.status().size > 0 else {
      throw MediaError.unreadable("\(name) cannot decode it")
    }
    return output
  }

  private func decodeSound(_ input: File, job: Job) throws -> File {
    try run(.ffmpeg, "-i @1 -vn -ac 1 -ar \(Self.waveformRate) -f s16le -", on: input, job: job)
  }

  private func lookAtRecording(_ file: Snapshot, ends: Int, side: Int?, job: Job) throws
    -> (MediaFacts, [UInt8])
  {
    let input = try memoryFile(of: file, ends: ends, job: job)
    let report = try run(.ffprobe, "-of json -show_format -show_streams @1", on: input, job: job)
    guard try report.status().size < 1 << 24,
      let probe: Probe = try? Channel.decode(report.content())
    else { throw MediaError.unreadable("ffprobe cannot describe it") }
    var facts = probe.facts
    // What a browser records says nothing of its length.
    if facts.duration == nil, file.item.size <= 2 * ends,
      let sound = try? decodeSound(input, job: job)
    {
      facts.duration = Double(try sound.status().size / 2) / Double(Self.waveformRate)
    }
    try job.check()
    guard let side else { return (facts, []) }
    let still = "-frames:v 1 -q:v 4 -pix_fmt yuvj420p -flags +bitexact -f mjpeg -"
    guard probe.hasPicture else {
      let whole = file.item.size <= 2 * ends ? input : try memoryFile(of: file, job: job)
      let wave = "aresample=4000,showwavespic=s=\(side)x\(side / 2):colors=0x7AA2F7:filter=peak"
      return (
        facts, try run(.ffmpeg, "-i @1 -lavfi \(wave) \(still)", on: whole, job: job).content()
      )
    }
    // A little way in, past any fade from black, and within the part that is there.
    let share = min(0.1, Double(ends) / 2 / Double(max(1, file.item.size)))
    let start = facts.width == nil ? 0 : min(10, (facts.duration ?? 0) * share)
    let fit =
      "scale=iw*sar:ih,scale=min(iw\\,\(side)):min(ih\\,\(side)):force_original_aspect_ratio=decrease"
    func poster(_ seek: String) throws -> [UInt8] {
      try run(.ffmpeg, "\(seek) -i @1 -an -vf \(fit) \(still)", on: input, job: job).content()
    }
    do {
      return (facts, try poster(start > 0.1 ? "-ss \(Int(start * 1000))ms" : ""))
    } catch MediaError.unreadable where start > 0.1 {
      return (facts, try poster(""))
    }
  }
}
