import CMedia
import Glibc

/// A matrix of OpenCV.
final class Matrix {
  private(set) var pointer: UnsafeMutablePointer<CvMat>?

  /// `type` is one of OpenCV's: 0 for grey bytes, 16 for three of them, 6 for doubles.
  init(width: Int, height: Int, type: Int32 = 0) throws {
    try Library.openCV.load()
    pointer = cvCreateMat(Int32(height), Int32(width), type)
  }

  /// From 8-bit grey or RGB.
  convenience init(_ picture: Picture) throws {
    try self.init(
      width: picture.width, height: picture.height, type: Int32(8 * (picture.bands - 1)))
    try picture.pixels().withUnsafeBytes { bytes.copyMemory(from: $0) }
  }

  deinit { if pointer != nil { cvReleaseMat(&pointer) } }

  var bytes: UnsafeMutableRawBufferPointer {
    let matrix = pointer?.pointee ?? CvMat()
    return UnsafeMutableRawBufferPointer(
      start: matrix.data, count: Int(matrix.step) * Int(matrix.rows))
  }
}

/// Large four-sided shapes in a mask of bytes, in pixels.
extension Matrix {
  /// The points at `distance` from the origin in the direction `angle`.
  private typealias Line = (distance: Double, angle: Double)

  private static let all = CvSlice(start: 0, end: 0x3FFF_FFFF)
  /// The size of OpenCV's CvContour.
  private static let contourSize: Int32 = 128

  private var leastArea: Double { 0.12 * Double(bytes.count) }

  /// From closed outlines, which may bend a little as paper does.
  func quadranglesOfContours() -> [Outline] {
    var storage = cvCreateMemStorage(0)
    defer { cvReleaseMemStorage(&storage) }
    var next: UnsafeMutablePointer<CvSeq>?
    _ = cvFindContours(pointer, storage, &next, Self.contourSize, 1, 2, CvPoint())
    var found: [Outline] = []
    while let contour = next {
      next = contour.pointee.next
      guard contour.pointee.total >= 4, let hull = cvConvexHull2(contour, storage, 1, 1),
        case let area = abs(cvContourArea(hull, Self.all, 0)), area > leastArea
      else { continue }
      for tolerance in [0.02, 0.04, 0.08, 0.16] {
        guard
          let shape = cvApproxPoly(hull, Self.contourSize, storage, 0, tolerance * sqrt(area), 0),
          shape.pointee.total == 4
        else { continue }
        var points = [CvPoint](repeating: CvPoint(), count: 4)
        _ = cvCvtSeqToArray(shape, &points, Self.all)
        let outline = Outline(around: points.map { .init(x: Double($0.x), y: Double($0.y)) })
        if outline.area > 0.88 * area { found.append(outline) }
        break
      }
    }
    return found
  }

  /// From the longest straight edges, which still show where a thumb or clutter breaks the outline.
  func quadranglesOfLines() -> [Outline] {
    let (lines, size) = (strongLines(), pointer?.pointee ?? CvMat())
    let opposites = lines.indices.flatMap { first in
      lines[..<first].filter { abs(sin($0.angle - lines[first].angle)) < 0.5 }.map {
        ($0, lines[first])
      }
    }
    func crossing(_ one: Line, _ other: Line) -> Outline.Point? {
      let sine = sin(other.angle - one.angle)
      guard abs(sine) > 0.75 else { return nil }
      let x = (one.distance * sin(other.angle) - other.distance * sin(one.angle)) / sine
      let y = (other.distance * cos(one.angle) - one.distance * cos(other.angle)) / sine
      return (0..<Double(size.cols)).contains(x) && (0..<Double(size.rows)).contains(y)
        ? .init(x: x, y: y) : nil
    }
    return opposites.indices.flatMap { first in
      opposites[..<first].compactMap { top, bottom -> Outline? in
        let (left, right) = opposites[first]
        guard let a = crossing(top, left), let b = crossing(top, right),
          let c = crossing(bottom, right), let d = crossing(bottom, left)
        else { return nil }
        let outline = Outline(around: [a, b, c, d])
        return outline.area > leastArea ? outline : nil
      }
    }
  }

  private func strongLines() -> [Line] {
    var storage = cvCreateMemStorage(0)
    defer { cvReleaseMemStorage(&storage) }
    guard let found = cvHoughLines2(pointer, storage, 0, 1, .pi / 180, 45, 0, 0, 0, .pi),
      found.pointee.total > 0
    else { return [] }
    var best = [CvPoint2D32f](repeating: CvPoint2D32f(), count: min(300, Int(found.pointee.total)))
    _ = cvCvtSeqToArray(found, &best, CvSlice(start: 0, end: Int32(best.count)))
    var lines: [Line] = []
    for line: Line in best.map({ (Double($0.x), Double($0.y)) }) where lines.count < 14 {
      let isKnown = lines.contains {
        let turn = cos($0.angle - line.angle)
        return abs(turn) > 0.996 && abs($0.distance - line.distance * turn) < 18
      }
      if !isKnown { lines.append(line) }
    }
    return lines
  }
}
