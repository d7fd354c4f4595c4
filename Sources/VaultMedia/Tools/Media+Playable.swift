import Platform
import VaultManager

extension Media {
  /// Makes a copy of a film or sound that every browser plays: H.264 of at most 1920 pixels, and AAC.
  package func playableCopy(of item: Item, job: Job = Job()) throws -> Item {
    try require(.audio, .video, of: item, called: "a sound or film")
    try Self.check(inputs: 1, bytes: item.size)
    let facts = try facts(of: item, job: job)
    let fit =
      "min(iw\\,1920):min(ih\\,1920):force_original_aspect_ratio=decrease:force_divisible_by=2"
    let picture = "-map 0:V:0 -vf scale=\(fit) -c:v libx264 -preset veryfast -pix_fmt yuv420p"
    let copy = try run(
      .ffmpeg, "-y -i @1 \(facts.width == nil ? "" : picture) -map 0:a:0? -c:a aac -f mp4 @0",
      on: memoryFile(of: snapshot(of: item), job: job),
      extraTime: .seconds(20 * min(facts.duration ?? 0, 3600)), job: job)
    let ending = facts.width == nil ? " (playable).m4a" : " (playable).mp4"
    return try store(
      copy.content(), as: destination(nil, for: item.path, adding: ending),
      modified: item.attributes.modified, job: job)
  }
}
