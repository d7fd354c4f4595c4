import CMedia
import FoundationEssentials
import Glibc
import Platform

/// A ResNet in the form that Hugging Face's transformers saves, such as microsoft/resnet-50.
/// Each convolution is one matrix product of oneDNN.
final class ResNet {
  private struct Entry: Decodable {
    enum CodingKeys: String, CodingKey {
      case type = "dtype"
      case shape
      case range = "data_offsets"
    }

    let type: String?
    let shape, range: [Int]?
  }

  /// Square planes, one for each channel.
  private struct Planes {
    var values: [Float]
    let count, side: Int
  }

  static let side = 224
  private static let unusable = MediaError.badRequest(
    "that is not a ResNet in 32-bit safetensors", hint: "Use the files of microsoft/resnet-50.")

  private let entries: [String: Entry]
  private let weights: PageBuffer

  /// A safetensors file is the length of a JSON table, that table, and the tensors.
  init(_ file: File) throws {
    try Library.oneDNN.load()
    let size = try file.status().size
    var length = 0
    _ = try withUnsafeMutableBytes(of: &length) { try file.read(into: $0, at: 0) }
    guard size > 8, (0...min(size - 8, 1 << 24)).contains(length) else { throw Self.unusable }
    var table = Data(count: length)
    _ = try table.withUnsafeMutableBytes { try file.read(into: $0, at: 8) }
    guard let entries = try? JSONDecoder().decode([String: Entry].self, from: table) else {
      throw Self.unusable
    }
    (self.entries, weights) = (entries, try PageBuffer(count: size - 8 - length))
    _ = try file.read(into: weights.bytes, at: 8 + length)
  }

  /// The probability of each class, for rows of RGB bytes.
  func probabilities(of pixels: [UInt8]) throws -> [Float] {
    let (means, spreads): ([Float], [Float]) = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    let input = (0..<3).flatMap { band in
      stride(from: band, to: pixels.count, by: 3).map {
        (Float(pixels[$0]) / 255 - means[band]) / spreads[band]
      }
    }
    var planes = try pooled(
      layer("resnet.embedder.embedder", Planes(values: input, count: 3, side: Self.side), step: 2))
    func has(_ name: String) -> Bool { entries[name + ".convolution.weight"] != nil }
    for stage in 0..<4 {
      for block in 0... {
        let name = "resnet.encoder.stages.\(stage).layers.\(block)"
        guard has(name + ".layer.0") else { break }
        let (step, depth) = (stage > 0 && block == 0 ? 2 : 1, has(name + ".layer.2") ? 3 : 2)
        let bypass =
          has(name + ".shortcut")
          ? try layer(name + ".shortcut", planes, step: step, floor: -.infinity) : planes
        for index in 0..<depth {
          planes = try layer(
            "\(name).layer.\(index)", planes, step: index == depth - 2 ? step : 1,
            adding: index == depth - 1 ? bypass : nil)
        }
      }
    }
    let area = planes.side * planes.side
    let features = (0..<planes.count).map {
      planes.values[$0 * area..<($0 + 1) * area].reduce(0, +) / Float(area)
    }
    let (bias, matrix) = (
      try tensor("classifier.1.bias").values, try tensor("classifier.1.weight").values
    )
    guard matrix.count == bias.count * features.count else { throw Self.unusable }
    let scores = zip(try product(matrix, features, rows: bias.count, columns: 1), bias).map(+)
    let highest = scores.max() ?? 0
    let odds = scores.map { exp($0 - highest) }
    let total = odds.reduce(0, +)
    return odds.map { $0 / total }
  }

  private func tensor(_ name: String) throws -> (values: UnsafeBufferPointer<Float>, shape: [Int]) {
    guard let entry = entries[name], entry.type == "F32", let shape = entry.shape,
      shape.allSatisfy((1...1 << 14).contains), shape.count <= 4, let range = entry.range,
      range.count == 2, range[0] >= 0, range[0] % 4 == 0,
      (0...weights.bytes.count).contains(range[1]),
      range[1] - range[0] == 4 * shape.reduce(1, *)
    else { throw Self.unusable }
    return (weights[range[0]..<range[1]].readOnly.assumingMemoryBound(to: Float.self), shape)
  }

  /// A convolution, its batch normalization, and a floor: 0 makes that a ReLU.
  private func layer(
    _ name: String, _ input: Planes, step: Int, adding bypass: Planes? = nil, floor: Float = 0
  )
    throws -> Planes
  {
    let (kernel, shape) = try tensor(name + ".convolution.weight")
    let norms = try ["weight", "bias", "running_mean", "running_var"].map {
      try tensor("\(name).normalization.\($0)").values
    }
    let side = input.side / step
    guard shape.count == 4, shape[1] == input.count, shape[2] == shape[3],
      norms.allSatisfy({ $0.count == shape[0] }),
      bypass.map({ $0.values.count == shape[0] * side * side }) ?? true
    else { throw Self.unusable }
    let patches =
      shape[2] == 1 && step == 1
      ? input.values : Self.patches(of: input, size: shape[2], step: step)
    var values = try product(kernel, patches, rows: shape[0], columns: side * side)
    values.withUnsafeMutableBufferPointer { values in
      (bypass?.values ?? []).withUnsafeBufferPointer { bypass in
        for plane in 0..<shape[0] {
          let scale = norms[0][plane] / (norms[3][plane] + 1e-5).squareRoot()
          let shift = norms[1][plane] - norms[2][plane] * scale
          var (index, end) = (plane * side * side, (plane + 1) * side * side)
          while index < end {
            let value = values[index] * scale + shift + (bypass.count == 0 ? 0 : bypass[index])
            values[index] = value > floor ? value : floor
            index += 1
          }
        }
      }
    }
    return Planes(values: values, count: shape[0], side: side)
  }

  /// The largest of each three by three, at every second place. Its input is never negative.
  private func pooled(_ input: Planes) -> Planes {
    let (patches, area) = (Self.patches(of: input, size: 3, step: 2), input.side * input.side / 4)
    var values = [Float](repeating: 0, count: input.count * area)
    for row in 0..<9 * input.count {
      var index = 0
      while index < area {
        let (target, value) = (row / 9 * area + index, patches[row * area + index])
        if value > values[target] { values[target] = value }
        index += 1
      }
    }
    return Planes(values: values, count: input.count, side: input.side / 2)
  }

  /// A row for each weight of a kernel, with the value under that weight at each place.
  private static func patches(of input: Planes, size: Int, step: Int) -> [Float] {
    let side = input.side / step
    var patches = [Float](repeating: 0, count: input.count * size * size * side * side)
    patches.withUnsafeMutableBufferPointer { patches in
      input.values.withUnsafeBufferPointer { values in
        for row in 0..<input.count * size * size {
          let (plane, down, right) = (
            row / (size * size), row / size % size - size / 2, row % size - size / 2
          )
          for y in 0..<side where y * step + down >= 0 && y * step + down < input.side {
            let source = (plane * input.side + y * step + down) * input.side + right
            var x = max(0, (step - 1 - right) / step)
            let (target, end) = (
              (row * side + y) * side, min(side, (input.side - right + step - 1) / step)
            )
            while x < end {
              patches[target + x] = values[source + x * step]
              x += 1
            }
          }
        }
      }
    }
    return patches
  }

  private func product(
    _ left: UnsafeBufferPointer<Float>, _ right: [Float], rows: Int, columns: Int
  )
    throws -> [Float]
  {
    var result = [Float](repeating: 0, count: rows * columns)
    let (plain, inner, columns) = (
      CChar(UInt8(ascii: "N")), Int64(left.count / rows), Int64(columns)
    )
    guard
      dnnl_sgemm(
        plain, plain, Int64(rows), columns, inner, 1, left.baseAddress, inner, right, columns, 0,
        &result, columns) == 0
    else { throw MediaError.system("oneDNN cannot run on this processor", hint: nil) }
    return result
  }
}
