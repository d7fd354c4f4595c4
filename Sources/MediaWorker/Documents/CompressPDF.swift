import Platform

/// The output is the PDF in the first file with smaller pictures and packed objects. Its text,
/// drawings, links, form and password stay as they are.
package struct CompressPDF: WorkerRequest {
  let password: String?
  let dpi: Int
  let quality: Int

  package init(password: String?, dpi: Int, quality: Int) {
    (self.password, self.dpi, self.quality) = (password, dpi, quality)
  }

  package func perform(_ link: Link) throws -> Done {
    try Vips.useAllCores()
    let file = try PDFFile(link.files[0], password: password)
    var seen: Set<Int> = []
    func visit(_ owner: PDFFile.Object, side: Int, depth: Int) {
      for object in owner["/Resources"]["/XObject"].values where seen.insert(object.id).inserted {
        if object["/Subtype"].text == "/Image" {
          // A picture that cannot be decoded stays as it is.
          try? shrink(object, toFit: side)
        } else if depth < 20 {
          visit(object, side: side, depth: depth + 1)
        }
      }
    }
    for page in (0..<file.pageCount).map(file.page) {
      let box = page["/MediaBox"].numbers
      let points = box.count == 4 ? max(abs(box[2] - box[0]), abs(box[3] - box[1])) : 842
      // Some scanners make a point of each pixel, and a small page is often looked at enlarged.
      let inches = (500...1200).contains(points) ? points / 72 : points > 1200 ? 16.5 : 7
      visit(page, side: Int(inches * Double(dpi)), depth: 0)
    }
    try file.write(packed: true, to: link.write)
    return Done()
  }

  private func shrink(_ image: PDFFile.Object, toFit side: Int) throws {
    let space = image["/ColorSpace"].text
    guard image.isStream, image["/BitsPerComponent"].text == "8",
      ["/DeviceRGB", "/DeviceGray"].contains(space) || space.hasPrefix("[ /ICCBased"),
      ["/Mask", "/Decode"].allSatisfy({ image[$0].isNull }), image["/SMask"]["/Matte"].isNull,
      let stored = image.data(decoded: false), stored.count > 8 << 10,
      let width = Int(image["/Width"].text), let height = Int(image["/Height"].text),
      [width, height].allSatisfy((1...1 << 16).contains)
    else { return }
    var picture: Picture
    if ["/DCTDecode", "[ /DCTDecode ]"].contains(image["/Filter"].text) {
      guard image["/DecodeParms"].isNull else { return }
      let factor = [8, 4, 2].first { max(width, height) / $0 >= side } ?? 1
      picture = try Picture.open(
        stored, ["shrink": factor, "fail-on": "warning", "access": "sequential"])
    } else {
      guard let pixels = image.data(decoded: true),
        [1, 3].contains(where: { $0 * width * height == pixels.count })
      else { return }
      picture = try pixels.withUnsafeBytes {
        try Picture(pixels: $0, width: width, height: height, bands: $0.count / (width * height))
      }
    }
    guard [1, 3].contains(picture.bands) else { return }
    let scale = Double(side) / Double(max(picture.width, picture.height))
    if scale < 0.9 { picture = try picture.applying("resize", ["scale": scale]) }
    let smaller = try picture.encoded(
      as: .jpeg, quality: quality, options: ["optimize-coding": true])
    guard smaller.count * 10 < stored.count * 9 else { return }
    image.replaceData(smaller, filter: "/DCTDecode")
    image["/Width"] = image.file.parse("\(picture.width)")
    image["/Height"] = image.file.parse("\(picture.height)")
  }
}
