import Platform
import Testing

@Suite struct MediaPictureTests {
  @Test func everyOrientationAndFormatComesUpright() throws {
    let box = try Sandbox.unlocked()
    try box.paint(
      """
      mkdir in; for f in jpg png webp gif tif heic; do quarters q.$f; cp q.$f in/$f.dat; done
      exiftool -q -n $(for n in 1 2 3 4 5 6 7 8; do echo -Orientation=$n -o in/$n.jpg q.jpg -execute; done) -common_args -q -n -ver
      mvault add in
      """)
    let upright = ["rgbw", "grwb", "wbgr", "bwrg", "rbgw", "brwg", "wgbr", "gwrb"]
    for (index, corners) in upright.enumerated() {
      let path = "in/\(index + 1).jpg"
      #expect(try box.corners(of: box.mvault("thumbnail", path).bytes) == corners, "\(path)")
      #expect(try box.info(path)["width"].int == (index < 4 ? 300 : 200))
    }
    for name in ["png", "webp", "gif", "tif", "heic"] {
      let thumbnail = try box.mvault("thumbnail", "in/\(name).dat").succeeding().bytes
      #expect(try thumbnail.starts(with: [0xFF, 0xD8]) && box.corners(of: thumbnail) == "rgbw")
    }
    #expect(try box.mvault("view", "in/heic.dat").bytes.starts(with: [0xFF, 0xD8]))
    #expect(try box.mvault("view", "in/png.dat").bytes == box["q.png"].content())
  }

  @Test func datePlaceAndCameraAreShownSortedByAndStripped() throws {
    let box = try Sandbox.unlocked()
    try box.paint(
      """
      mkdir in; for f in jpg png webp heic tif; do quarters in/a.$f; done; quarters in/b.jpg
      exiftool -q -overwrite_original -Make=Acme -Model=Secretcam -DateTimeOriginal='2021:04:11 15:00:00' \
        -OffsetTimeOriginal=-05:00 -GPSLatitude=33.5 -GPSLatitudeRef=S -GPSLongitude=70.25 -GPSLongitudeRef=W \
        -XMP:City=Secretville -Comment=Secretnote in/a.* -execute -q -overwrite_original -Orientation#=6 in/a.jpg \
        -execute -q -overwrite_original -DateTimeOriginal='2021:04:11 19:00:00' in/b.jpg
      printf Secrettrailer >> in/a.jpg; echo plain > in/note.txt
      ffmpeg -v error -f lavfi -i testsrc=d=1:s=64x48 -metadata location=+33.5-070.25/ -metadata title=Secret in/film.mp4
      head -c 900 in/a.jpg > cut.jpg; mvault add in cut.jpg
      """)
    for name in ["jpg", "webp", "heic", "tif"] {
      let info = try box.info("in/a.\(name)")
      #expect(info["taken"].string == "2021-04-11T15:00:00-05:00", "\(name)")
      #expect(info["camera"].string == "Acme Secretcam")
      #expect([info["latitude"].double, info["longitude"].double] == [-33.5, -70.25])
    }
    #expect(try box.info("in/film.mp4")["longitude"].double == -70.25)
    #expect(
      try box.lines("find", "jpg", "--in", "in", "--sort", "taken") == ["in/b.jpg", "in/a.jpg"])

    let copied = try box.mvault("get", "in", "cut.jpg", "--strip", "--out", "out")
    #expect(copied.status == 1 && copied.error.contains("cut.jpg") && !box["out/cut.jpg"].exists)
    let tags = "exiftool -a -G -s -ee "
    #expect(try box.shell(tags + "in").output.contains("GPS"))
    let left = try box.shell(tags + "out/in").output
    #expect(!["GPS", "Secret", "2021:04"].contains(where: left.contains), "\(left)")
    #expect(try box.run(["grep", "-r", "Secret", "out"]).status == 1)
    #expect(try box["out/in/note.txt"].content() == Array("plain\n".utf8))
    try box.shell(
      "for f in jpg png webp; do vips rawsave in/a.$f x; vips rawsave out/in/a.$f y; cmp x y; done")
    #expect(try box.corners(of: box["out/in/a.jpg"].content()) == "brwg")
  }

  @Test func picturesAreConvertedResizedAndTurnedIntoNewItems() throws {
    let box = try Sandbox.unlocked()
    try box.paint("quarters a.png; echo words > a.txt; mvault add a.png a.txt")
    for (format, ending) in [("jpeg", "jpg"), ("webp", "webp"), ("heic", "heic")] {
      #expect(
        try box.lines("image", "convert", "a.png", "--format", format, "--dpi", "300") == [
          "a.\(ending)"
        ])
      #expect(try box.info("a.\(ending)")["type"].string == "image/\(format)")
      #expect(try box.shell("mvault cat a.\(ending) | exiftool -T -XResolution -").lines == ["300"])
    }
    try box.mvault("image", "convert", "a.png", "--quality", "5", "--as", "low.jpg").succeeding()
    #expect(try #require(box.info("low.jpg")["size"].int) < #require(box.info("a.jpg")["size"].int))
    try box.mvault(
      "image", "resize", "a.heic", "--width", "150", "--height", "150", "--as", "s.png"
    ).succeeding()
    #expect(try [box.info("s.png")["width"].int, box.info("s.png")["height"].int] == [150, 100])
    // A result never takes its source's place.
    #expect(
      try box.lines("image", "rotate", "a.png", "--degrees", "-90", "--as", "a.png") == [
        "a (1).png"
      ])
    #expect(try box.corners(of: box.mvault("cat", "a (1).png").bytes) == "gwrb")
    #expect(try box.mvault("cat", "a.png").bytes == box["a.png"].content())
    let mixed = try box.mvault(
      "image", "resize", "a.txt", "a.png", "--width", "30", "--to", "small")
    #expect(
      mixed.status == 1 && mixed.error.contains("not a picture")
        && mixed.lines == ["small/a (resized).png"])
    #expect(try box.mvault("image", "convert", "a.png", "--quality", "101").status == 2)
  }

  @Test func filmsAndSoundsHaveALengthAPosterAndAWaveform() throws {
    let box = try Sandbox.unlocked()
    try box.paint(
      """
      quarters q.png; ffmpeg -v error -loop 1 -i q.png -t 2 -r 5 -pix_fmt yuv420p short.mp4
      ffmpeg -v error -f lavfi -i 'sine=d=1,volume=4,apad=whole_dur=2' -f webm -live 1 - > memo.weba
      # A film of 60 MB, whose index is at its end.
      ffmpeg -v error -i short.mp4 -f lavfi -i anullsrc=r=384000:cl=7.1 -t 10 -c:v copy -c:a pcm_s16le long.mov
      mvault add short.mp4 memo.weba long.mov
      """)
    let film = try box.info("short.mp4")
    #expect(
      [film["duration"].double, film["width"].double, film["height"].double] == [2, 300, 200])
    #expect(try box.info("long.mov")["duration"].double == 10)
    #expect(try box.corners(of: box.mvault("thumbnail", "long.mov").bytes) == "rgbw")
    #expect(try abs(#require(box.info("memo.weba")["duration"].double) - 2) < 0.1)
    let levels = try box.mvault("waveform", "memo.weba", "--json").json.array.compactMap(\.int)
    try #require(levels.count == 500)
    #expect(
      levels[20..<230].allSatisfy((110...145).contains) && levels[270...].allSatisfy { $0 < 5 })
  }

  @Test func photosAreTaggedOnlyOnceThatIsChosen() throws {
    let box = try Sandbox.unlocked()
    try box.paint(
      "quarters a.png; mvault add a.png; mkdir bad; echo {} > bad/config.json; echo x > bad/model.safetensors"
    )
    #expect(try box.mvault("classify").error.contains("--download"))
    #expect(try box.mvault("classify", "--model", "bad").error.contains("config.json"))
    // A ResNet of one channel, which is sure of class 281 for any picture and shares the rest.
    try box.python(
      """
      import json, os, struct
      for name, bias in ('sure', 20), ('unsure', 5):
          layer = 'resnet.embedder.embedder.'
          tensors = {layer + 'convolution.weight': ([1, 3, 1, 1], [1] * 3), 'classifier.1.weight': ([1000, 1], [0] * 1000),
                     'classifier.1.bias': ([1000], [bias * (n == 281) for n in range(1000)])}
          tensors |= {layer + 'normalization.' + n: ([1], [1]) for n in ('weight', 'bias', 'running_mean', 'running_var')}
          table, data = {}, b''
          for key, (shape, values) in tensors.items():
              table[key] = {'dtype': 'F32', 'shape': shape, 'data_offsets': [len(data), len(data) + 4 * len(values)]}
              data += struct.pack(f'<{len(values)}f', *values)
          os.mkdir(name); head = json.dumps(table).encode()
          open(name + '/model.safetensors', 'wb').write(struct.pack('<Q', len(head)) + head + data)
          json.dump({'id2label': {n: f'Kind{n}, other name' for n in range(1000)}}, open(name + '/config.json', 'w'))
      """)
    #expect(try box.mvault("classify", "--model", "unsure", "--json").json["classified"].int == 1)
    #expect(try box.lines("tag", "ls").isEmpty)
    try box.mvault("classify", "--model", "sure", "a.png").succeeding()
    #expect(try box.info("a.png")["tags"].array.compactMap(\.string) == ["cat", "kind281"])
    try box.mvault("classify", "--off").succeeding()
    #expect(try box.mvault("classify").status == 2 && box.lines("find", "cat") == ["a.png"])
  }
}
