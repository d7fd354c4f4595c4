import Glibc

/// The four corners of a page, clockwise from its top left. Each is a fraction of the upright
/// picture's width and height.
package struct Outline: Codable, Equatable, Sendable {
  package struct Point: Codable, Equatable, Sendable {
    package var x: Double
    package var y: Double

    package init(x: Double, y: Double) { (self.x, self.y) = (x, y) }

    func distance(to other: Point) -> Double { hypot(x - other.x, y - other.y) }
  }

  package static let whole = Outline(corners: [(0, 0), (1, 0), (1, 1), (0, 1)].map(Point.init))

  package var corners: [Point]

  package init(corners: [Point]) { self.corners = corners }

  /// From corners that run either way round, and start anywhere.
  init(around points: [Point]) {
    corners = Outline(corners: points).area < 0 ? points.reversed() : points
    let first =
      corners.indices.min { corners[$0].x + corners[$0].y < corners[$1].x + corners[$1].y } ?? 0
    corners = Array(corners[first...] + corners[..<first])
  }

  var sides: [(Point, Point)] { Array(zip(corners, corners.dropFirst() + corners.prefix(1))) }
  var area: Double { sides.reduce(0) { $0 + $1.0.x * $1.1.y - $1.1.x * $1.0.y } / 2 }

  package func check() throws {
    let bendsOneWay = zip(sides, sides.dropFirst() + sides.prefix(1)).allSatisfy { first, next in
      (first.1.x - first.0.x) * (next.1.y - next.0.y) > (first.1.y - first.0.y)
        * (next.1.x - next.0.x)
    }
    guard corners.count == 4, corners.allSatisfy({ [$0.x, $0.y].allSatisfy((0...1).contains) }),
      bendsOneWay, area > 0.001
    else {
      throw MediaError.badRequest(
        "those corners do not outline a page",
        hint: "Give four points inside the picture, clockwise from the page's top left.")
    }
  }

  /// The size in pixels of the flat page, for corners that are in pixels from the picture's centre.
  ///
  /// The sides that lie further off look shorter. For a rectangle, the corners alone tell how far
  /// each lies, which gives the true aspect for a lens of the `focalLength`.
  func flatSize(focalLength: Double) -> (width: Int, height: Int) {
    let (a, b, c, d) = (corners[0], corners[1], corners[2], corners[3])
    func span(_ p: Point, _ q: Point, _ r: Point) -> Double {
      (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x)
    }
    func length(to corner: Point, opposite: Point) -> Double {
      let depth = span(a, c, opposite) / span(corner, c, opposite)
      return hypot(hypot(depth * corner.x - a.x, depth * corner.y - a.y), focalLength * (depth - 1))
    }
    let aspect = min(20, max(0.05, length(to: b, opposite: d) / length(to: d, opposite: b)))
    let pixels =
      max(a.distance(to: b), d.distance(to: c)) * max(a.distance(to: d), b.distance(to: c))
    return (
      max(1, Int(sqrt(pixels * aspect).rounded())), max(1, Int(sqrt(pixels / aspect).rounded()))
    )
  }
}
