import Platform
import VaultMedia

extension Command {
  static let thumbnail = Command(
    name: "thumbnail", summary: "write a small JPEG of a photo, film, sound, PDF or comic",
    operands: ["PATH"], secrets: documentSecrets, examples: ["thumbnail beach.heic | display"]
  ) { context in
    try context.checkCanWritePicture()
    try context.console.write(
      context.withItem { try $0.thumbnail(of: $1, password: $2, job: context.job) })
  }

  static let waveform = Command(
    name: "waveform", summary: "show how loud a sound or film is over time", operands: ["PATH"],
    secrets: "the PIN",
    details: "With --json it gives \(Media.waveformLength) peak levels from 0 to 255.",
    examples: ["waveform memo.m4a"]
  ) { context in
    let levels = try context.withItem("Reading") { media, item, _ in
      try media.waveform(of: item, job: context.job)
    }
    let (bars, loudest) = (Array("▁▂▃▄▅▆▇█"), Int(levels.max() ?? 0))
    let line = stride(from: 0, to: levels.count, by: 7).map {
      bars[Int(levels[$0...].prefix(7).max() ?? 0) * bars.count / (loudest + 1)]
    }
    try context.output(levels, lines: [String(line)])
  }
}
