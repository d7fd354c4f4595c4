import MediaWorker
import Platform
import VaultManager

extension Media {
  /// Makes a changed copy of each picture, on all cores. `output` is a folder unless there is one.
  package func convert(
    _ items: [Item], _ changes: PictureChanges, to output: VaultPath? = nil, job: Job = Job()
  ) throws -> (items: [Item], skipped: [Skipped]) {
    try changes.check()
    let isReshaped = changes.width != nil || changes.height != nil
    let label = isReshaped ? "resized" : changes.rotation != 0 ? "rotated" : "converted"
    return try copyEach(items, to: output, job: job) { item, team in
      try require(.picture, of: item, called: "a picture")
      let terms = Conversation.Terms(
        content: try snapshot(of: item), extraTime: .seconds(240), team: team)
      let (format, bytes) = try collect(ConvertPicture(changes), terms, job: job)
      let isNewFormat = try label == "converted" && vault.details(of: item).type != format.type
      return (bytes, (isNewFormat ? "" : " (\(label))") + "." + format.suffix)
    }
  }

  /// Makes a copy of each picture or film without its metadata.
  package func strip(_ items: [Item], to output: VaultPath? = nil, job: Job = Job()) throws
    -> (items: [Item], skipped: [Skipped])
  {
    try copyEach(items, to: output, job: job) { item, _ in
      guard let bytes = try stripped(item, job: job) else {
        throw MediaError.wrongKind(needs: "a picture or film")
      }
      return (bytes, " (stripped)" + String(utf8: item.path.name.dropFirst(item.path.stem.count)))
    }
  }

  /// A picture or film without its place, date, camera and other metadata, in the format that it
  /// has. Nil for any other kind of file. It throws rather than give one that it cannot clean.
  package func stripped(_ item: Item, job: Job = Job()) throws -> [UInt8]? {
    let details = try vault.details(of: item)
    switch MediaKind(item, details) {
    case .picture:
      let terms = Conversation.Terms(
        content: try snapshot(of: item), extraTime: .seconds(240), team: Team())
      return try collect(StripPicture(), terms, job: job).bytes
    case .video:
      let containers = [
        "mp4": "mp4", "x-m4v": "mp4", "quicktime": "mov", "3gpp": "3gp", "webm": "webm",
        "x-matroska": "matroska", "x-msvideo": "avi",
      ]
      guard let container = containers[String(details.type.dropFirst("video/".count))] else {
        throw MediaError.wrongKind(needs: "an MP4, QuickTime, WebM, Matroska or AVI film")
      }
      // Phones also keep the place in tracks of their own, so only sound and picture are copied.
      let copy = "-y -i @1 -map 0:V? -map 0:a? -c copy -map_metadata -1 -map_chapters -1"
      let input = try memoryFile(of: snapshot(of: item), job: job)
      return try run(.ffmpeg, "\(copy) -fflags +bitexact -f \(container) @0", on: input, job: job)
        .content()
    default:
      return nil
    }
  }

  /// `make` gives the content, and what follows the source's name in the new one.
  private func copyEach(
    _ items: [Item], to output: VaultPath?, job: Job,
    make: @escaping (Item, Team) throws -> (bytes: [UInt8], tail: String)
  ) throws -> (items: [Item], skipped: [Skipped]) {
    job.expect(items.reduce(0) { $0 + $1.size })
    if let output, items.count > 1 { try vault.makeFolders([output]) }
    let team = Team()
    let results = try inParallel(items) { item -> Result<Item, MediaError> in
      defer { job.advance(item.size) }
      do {
        let (bytes, tail) = try make(item, team)
        return .success(
          try store(bytes, as: destination(output, for: item.path, adding: tail), job: job))
      } catch let error as MediaError where error.isAboutContent {
        return .failure(error)
      }
    }
    let skipped = zip(items, results).compactMap { item, result -> Skipped? in
      guard case .failure(let error) = result else { return nil }
      return Skipped(name: item.path.description, error: error)
    }
    return (results.compactMap { try? $0.get() }, skipped)
  }
}
