import CMedia
import Glibc
import Platform

/// Looks for a sheet of paper in a picture. Nil if there is no clear one.
package struct FindPage: WorkerRequest {
  private static let side = 480

  package init() {}

  package func perform(_ link: Link) throws -> Outline? {
    try Self.outline(in: link.wholeContent())
  }

  /// Takes the four-sided shapes that brightness and edges suggest, and of those the one whose
  /// sides lie best on edges.
  static func outline(in bytes: [UInt8]) throws -> Outline? {
    let picture = try Picture.open(bytes, fitting: side).opaque().computed()
    let (width, height) = (picture.width, picture.height)
    guard min(width, height) >= 32 else { return nil }
    // Paper is pale in every colour, and wood and skin are dark in blue.
    let planes = try [
      picture.applying("colourspace", ["space": "b-w"]),
      picture.applying("extract_band", ["band": picture.bands - 1]),
    ].map(Matrix.init)
    let (mask, edges) = (
      try Matrix(width: width, height: height), try Matrix(width: width, height: height)
    )
    edges.bytes.initializeMemory(as: UInt8.self, repeating: 0)
    var shapes: [Outline] = []
    for plane in planes.map(\.pointer) {
      // Closing wipes out the print.
      cvDilate(plane, plane, nil, 3)
      cvErode(plane, plane, nil, 3)
      cvSmooth(plane, plane, 2, 5, 5, 0, 0)
      let otsu: Int32 = 8
      _ = cvThreshold(plane, mask.pointer, 0, 255, otsu)
      shapes += mask.quadranglesOfContours()
      for threshold in [90.0, 24] {
        cvCanny(plane, mask.pointer, threshold / 3, threshold, 3)
        shapes += mask.quadranglesOfLines()
        cvDilate(mask.pointer, mask.pointer, nil, 1)
        for index in edges.bytes.indices { edges.bytes[index] |= mask.bytes[index] }
        shapes += mask.quadranglesOfContours()
      }
    }
    cvDilate(edges.pointer, edges.pointer, nil, 1)
    let scored = shapes.map {
      ($0, score(of: $0, on: edges, planes: planes, width: width, height: height))
    }
    guard let (best, score) = scored.max(by: { $0.1 < $1.1 }), score > 0 else { return nil }
    // A little inside, so that no rim of the table shows.
    let middle = best.corners.reduce((x: 0.0, y: 0.0)) { ($0.x + $1.x / 4, $0.y + $1.y / 4) }
    let outline = Outline(
      corners: best.corners.map {
        let share = min(0.1, 3.5 / $0.distance(to: .init(x: middle.x, y: middle.y)))
        let (x, y) = ($0.x + (middle.x - $0.x) * share, $0.y + (middle.y - $0.y) * share)
        return .init(x: (x + 0.5) / Double(width), y: (y + 0.5) / Double(height))
      })
    return (try? outline.check()) == nil ? nil : outline
  }

  /// 0 unless at least three sides are edges of something paler than what surrounds it, and the
  /// last is one too or else the picture's border. A frame or photo on a page must not pass for the
  /// page, since a wrong outline cuts text off.
  private static func score(
    of shape: Outline, on edges: Matrix, planes: [Matrix], width: Int, height: Int
  ) -> Double {
    func place(_ x: Double, _ y: Double) -> Int {
      max(0, min(height - 1, Int(y))) * width + max(0, min(width - 1, Int(x)))
    }
    var shares: [Double] = []
    for (start, end) in shape.sides {
      let (across, down) = (end.x - start.x, end.y - start.y)
      let points = (1..<40).map {
        (x: start.x + across * Double($0) / 40, y: start.y + down * Double($0) / 40)
      }
      guard
        points.contains(where: { min($0.x, $0.y, Double(width) - $0.x, Double(height) - $0.y) > 4 })
      else { continue }
      let reach = 7 / max(1, start.distance(to: end))
      let hits = points.count { x, y in
        let (inside, outside) = (
          place(x - down * reach, y + across * reach), place(x + down * reach, y - across * reach)
        )
        return edges.bytes[place(x, y)] != 0
          && planes.contains { Int($0.bytes[inside]) > Int($0.bytes[outside]) + 6 }
      }
      shares.append(Double(hits) / Double(points.count))
    }
    guard shares.count >= 3, shares.allSatisfy({ $0 > 0.5 }) else { return 0 }
    let share = shares.reduce(0, +) / Double(shares.count)
    return share > 0.8 ? pow(share, 6) * sqrt(shape.area) : 0
  }
}
