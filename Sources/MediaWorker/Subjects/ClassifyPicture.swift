import Platform

/// The probability of each ImageNet class for a picture. The first file holds the model.
package struct ClassifyPicture: WorkerRequest {
  /// A worker has one thread of its own.
  nonisolated(unsafe) private static var latest: (identity: FileStatus.Identity, model: ResNet)?

  package init() {}

  package func perform(_ link: Link) throws -> [Float] {
    let identity = try link.files[0].status().identity
    let model =
      try Self.latest.flatMap { $0.identity == identity ? $0.model : nil } ?? ResNet(link.files[0])
    Self.latest = (identity, model)
    // Without a picture it only tries the model.
    let side = ResNet.side
    guard link.size > 0 else {
      return try model.probabilities(of: Array(repeating: 0, count: 3 * side * side))
    }
    guard link.size <= MediaLimits.fileSize else {
      throw MediaError.pastLimit("\(MediaLimits.fileSize.asByteCount) for a picture")
    }
    // As the model was evaluated: the middle of a copy whose shorter side is 256.
    let large = try Picture.open(link.bytes(0..<link.size), fitting: 1024).opaque().computed()
    let square = min(large.width, large.height) * side / 256
    let middle = try large.applying("colourspace", ["space": "srgb"])
      .applying(
        "gravity", ["direction": "centre", "width": max(1, square), "height": max(1, square)]
      )
      .applying("resize", ["scale": Double(side) / Double(max(1, square)), "kernel": "cubic"])
      .applying(
        "gravity", ["direction": "centre", "width": side, "height": side, "extend": "copy"])
    return try model.probabilities(of: middle.pixels())
  }
}
