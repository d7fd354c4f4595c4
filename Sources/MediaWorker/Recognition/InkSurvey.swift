import Glibc

/// The marks on a page that could be letters, and what they say about its lines.
struct InkSurvey {
  struct Mark {
    let x, y, width, height: Double
  }

  private static let side = 1400.0

  /// In pixels of the page.
  let marks: [Mark]
  /// The usual longer side of a mark.
  let markSize: Double

  /// `page` is grey, with dark print on white.
  init(of page: Picture) throws {
    let scale = min(1, Self.side / Double(max(page.width, page.height)))
    let small =
      scale < 1 ? try page.applying("resize", ["scale": scale, "kernel": "linear"]) : page
    let all = Self.marks(in: try small.pixels(), width: small.width, zoom: 1 / scale)
    let size = Self.median(all.map { max($0.width, $0.height) })
    marks = all.filter { (0.5 * size...4 * size).contains(max($0.width, $0.height)) }
    markSize = size
  }

  /// The clockwise turn that makes the lines level, from -90 to 90 degrees.
  var levellingAngle: Double {
    let sample = stride(from: 0, to: marks.count, by: 1 + marks.count / 1500).map { marks[$0] }
    guard sample.count >= 12 else { return 0 }
    let reach = sample.map { abs($0.x) + abs($0.y) }.max() ?? 0
    let step = max(1, markSize / 2)
    // Along level lines, the marks of each fall into the same few rows.
    func sharpness(_ degrees: Double) -> Double {
      var rows = [Double](repeating: 0, count: Int(2 * reach / step) + 4)
      let (sine, cosine) = (sin(degrees * .pi / 180), cos(degrees * .pi / 180))
      for mark in sample {
        let row = (mark.x * sine + mark.y * cosine + reach) / step
        rows[Int(row)] += 1 - (row - row.rounded(.down))
        rows[Int(row) + 1] += row - row.rounded(.down)
      }
      return zip(rows, rows.dropFirst(2)).reduce(0) { $0 + ($1.0 - $1.1) * ($1.0 - $1.1) }
    }
    func best(_ angles: StrideThrough<Double>) -> Double {
      angles.map { ($0, sharpness($0)) }.max { $0.1 < $1.1 }?.0 ?? 0
    }
    let coarse = best(stride(from: -89, through: 90, by: 1))
    let fine = best(stride(from: coarse - 1, through: coarse + 1, by: 0.1))
    // Tesseract follows a slight slope better than it reads resampled letters.
    let square = (fine / 90).rounded() * 90
    return abs(fine - square) < 1 || sharpness(fine) < 1.2 * sharpness(square) ? square : fine
  }

  /// The middle of the square of this side that holds the most marks.
  func densestPlace(side: Double) -> (x: Double, y: Double) {
    let sample = stride(from: 0, to: marks.count, by: 1 + marks.count / 300).map { marks[$0] }
    let crowds = sample.map { centre in
      (centre, sample.count { max(abs($0.x - centre.x), abs($0.y - centre.y)) < side / 2 })
    }
    return crowds.max { $0.1 < $1.1 }.map { ($0.0.x, $0.0.y) } ?? (0, 0)
  }

  private static func median(_ values: [Double]) -> Double {
    values.isEmpty ? 0 : values.sorted()[values.count / 2]
  }

  /// The connected dark areas, less specks and pictures.
  private static func marks(in pixels: [UInt8], width: Int, zoom: Double) -> [Mark] {
    var (pixels, marks, stack) = (pixels, [Mark](), [Int]())
    pixels.withUnsafeMutableBufferPointer { pixels in
      var start = -1
      while start + 1 < pixels.count {
        start += 1
        guard pixels[start] < 160 else { continue }
        var (left, right, bottom, area) = (start % width, start % width, start / width, 0)
        func reach(_ index: Int) {
          guard index >= 0, index < pixels.count, pixels[index] < 160 else { return }
          pixels[index] = 255
          stack.append(index)
        }
        reach(start)
        while let index = stack.popLast() {
          let x = index % width
          (left, right, bottom, area) = (
            min(left, x), max(right, x), max(bottom, index / width), area + 1
          )
          if x > 0 { reach(index - 1) }
          if x < width - 1 { reach(index + 1) }
          reach(index - width)
          reach(index + width)
        }
        let (across, down) = (right - left + 1, bottom - start / width + 1)
        guard area >= 6, (4...250).contains(max(across, down)) else { continue }
        marks.append(
          Mark(
            x: Double(left + right) / 2 * zoom, y: Double(bottom + start / width) / 2 * zoom,
            width: Double(across) * zoom, height: Double(down) * zoom))
      }
    }
    return marks
  }
}
