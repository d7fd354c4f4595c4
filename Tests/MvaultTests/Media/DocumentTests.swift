import Platform
import Testing
import VaultMedia

@Suite struct MediaDocumentTests {
  private static let pages = ["alpaca", "bison", "camel", "dingo", "eland", "ferret"].map {
    "This page of the handbook is about the \($0)"
  }

  private func animals(in path: String, _ box: Sandbox) throws -> [String] {
    try box.shell("mvault cat '\(path)' > x.pdf; qpdf --check x.pdf >&2; pdftotext x.pdf -").output
      .split(separator: "\u{C}").compactMap { String($0).words.last.map(String.init) }
  }

  @Test func aPDFIsReadSearchedAndRemembered() throws {
    let box = try Sandbox.unlocked()
    try box.writePDF("book.pdf", pages: Self.pages)
    try box.shell("head -c 200 book.pdf > cut.pdf; mvault add book.pdf cut.pdf")
    #expect(try box.lines("find", "DINGO", "handbook") == ["book.pdf"])
    #expect(try box.info("book.pdf")["pages"].int == 6)
    #expect(
      try box.output("text", "book.pdf") == Self.pages.map { $0 + "\n" }.joined(separator: "\u{C}"))
    try box.shell(
      "mvault page book.pdf 3 --pixels 800 > 3.jpg; mvault page book.pdf --pixels 800 | cmp - 3.jpg"
    )
    #expect(try box.shell("OMP_THREAD_LIMIT=1 tesseract 3.jpg -").output.contains("camel"))
    for number in ["0", "7"] {
      #expect(try box.mvault("page", "book.pdf", number).error.contains("6 pages"))
    }
    try box.shell(
      "mvault reading book.pdf --bookmark 5; mvault reading book.pdf --bookmark 2 --finished; mvault lock"
    )
    let reading = try box.mvault("reading", "book.pdf", "--json", secrets: [PINs.real]).json
    #expect(reading["page"].int == 3 && reading["finished"].bool == true)
    #expect(reading["bookmarks"].array.map(\.int) == [2, 5])
    let cut = try box.mvault("text", "cut.pdf", secrets: [PINs.real])
    #expect(cut.status == 1 && cut.error.contains("cut.pdf: its content cannot be read"))
  }

  @Test func aPasswordIsAskedForAndWhatItGuardsIsNotKept() throws {
    let box = try Sandbox.unlocked()
    try box.writePDF("open.pdf", pages: Self.pages)
    try box.shell("qpdf --encrypt sésame owner 256 -- open.pdf shut.pdf; mvault add shut.pdf")
    let right = [PINs.real, "sésame"]
    #expect(try box.info("shut.pdf")["hasPassword"].bool == true)
    #expect(try box.mvault("text", "shut.pdf", secrets: right).output.contains("bison"))
    #expect(
      try box.mvault("thumbnail", "shut.pdf", secrets: right).bytes.starts(with: [0xFF, 0xD8]))
    for command in [["text"], ["thumbnail"], ["page"], ["pdf", "merge"], ["pdf", "split"]] {
      #expect(try box.mvault(command + ["shut.pdf"]).error.contains("has a password"), "\(command)")
      #expect(
        try box.mvault(command + ["shut.pdf"], secrets: [PINs.real, "x"]).error.contains(
          "not its password"))
    }
    #expect(try box.lines("find", "bison").isEmpty)
    try box.mvault("pdf", "compress", "shut.pdf", "--as", "small.pdf", secrets: right).succeeding()
    #expect(try box.info("small.pdf")["hasPassword"].bool == true)
    try box.mvault("pdf", "merge", "shut.pdf", "--as", "free.pdf", secrets: right).succeeding()
    #expect(try animals(in: "free.pdf", box).count == 6)
  }

  @Test func pdfsAreSplitAndMerged() throws {
    let box = try Sandbox.unlocked()
    try box.writePDF("a.pdf", pages: Self.pages)
    try box.mvault("add", "a.pdf")
    #expect(try box.lines("pdf", "split", "a.pdf", "--to", "each").count == 6)
    #expect(try animals(in: "each/a (page 4).pdf", box) == ["dingo"])
    #expect(
      try box.lines("pdf", "split", "a.pdf", "--every", "4") == [
        "a (pages 1-4).pdf", "a (pages 5-6).pdf",
      ])
    try box.mvault("pdf", "split", "a.pdf", "--pages", "5-, 2-1", "--join").succeeding()
    #expect(try animals(in: "a (some pages).pdf", box) == ["eland", "ferret", "bison", "alpaca"])
    try box.mvault("pdf", "merge", "a (pages 5-6).pdf", "each", "--as", "m.pdf").succeeding()
    #expect(try animals(in: "m.pdf", box).map { $0.prefix(1) }.joined() == "efabcdef")
    #expect(try box.mvault("pdf", "split", "a.pdf", "--pages", "7").error.contains("6 pages"))
    #expect(try box.mvault("cat", "a.pdf").bytes == box["a.pdf"].content())
  }

  @Test func pageRangesAreReadAsPeopleTypeThem() throws {
    for text in ["1-3,5", " 1 – 3; 5 ", "1..3 END", "-3,5-", "1 to 3,,5", "١-٣،٥"] {
      #expect(try Media.pages(in: text, of: 5) == [[1, 2, 3], [5]], "\(text)")
    }
    for text in ["", "-", "1-2-3", "0", "6", "x", "1.5", "99999999999999999999"] {
      #expect(throws: MediaError.self, "\(text)") { try Media.pages(in: text, of: 5) }
    }
  }

  @Test func picturesBecomeAPDFThatShrinks() throws {
    let box = try Sandbox.unlocked()
    try box.paint(
      """
      quarters a.jpg; quarters b.png; vips gaussnoise n.v 1500 1000; vips copy n.v 'c.jpg[Q=95]'
      exiftool -q -overwrite_original -Orientation#=7 -Model=Secretcam a.jpg
      mvault add a.jpg b.png c.jpg; mvault pdf make a.jpg b.png c.jpg --as all.pdf
      mvault pdf compress all.pdf --dpi 50 --as small.pdf; mvault pdf compress small.pdf --quality 100 --as again.pdf
      mvault get all.pdf small.pdf again.pdf --out .; qpdf --check small.pdf; pdftoppm -r 20 -png small.pdf p
      """)
    #expect(
      try [1, 2].map { try box.corners(of: box["p-\($0).png"].content()) } == ["wgbr", "rgbw"])
    #expect(try !box["all.pdf"].content().holds("Secretcam".utf8))
    let sizes = try ["all", "small", "again"].map { try box["\($0).pdf"].status().size }
    #expect(sizes[1] * 4 < sizes[0] && sizes[2] <= sizes[1])
  }

  @Test func turnedSkewedAndArabicPrintIsRead() throws {
    let box = try Sandbox.unlocked()
    let arabic =
      "هذه رسالة من المدرسة إلى جميع الطلاب في المدينة\nيجب على كل طالب أن يحضر الكتاب يوم السبت"
    try box.paint(
      """
      typeset_page page.png '\(Sandbox.sentences)'; typeset_page arabic.png '\(arabic)'
      vips rotate page.png skewed.png 187 --background 255
      mvault add skewed.png arabic.png; mvault pdf make skewed.png --as scanned.pdf; mvault rm skewed.png
      """)
    #expect(try box.output("text", "scanned.pdf").words == Sandbox.sentences.words)
    #expect(try Set(box.output("text", "arabic.png").words).intersection(arabic.words).count >= 16)
    #expect(
      try box.lines("find", "lantern") == ["scanned.pdf"]
        && box.lines("find", "المدرسة") == ["arabic.png"])
  }

  @Test func aPhotographedPageIsFoundFlattenedAndSearchable() throws {
    let box = try Sandbox.unlocked()
    try box.paint(
      """
      typeset_page page.png '\(Sandbox.sentences)'; quarters none.png
      # The page at a slant on a brown table, under a light that fades outwards.
      ffmpeg -v error -i page.png -f lavfi -i color=0x6B4A2F:s=1004x704,noise=alls=25 -filter_complex \
        "format=rgba,pad=1004:704:2:2:black@0,format=yuva444p,perspective=150:70:870:110:80:600:920:650:sense=destination[p];\
        [1][p]overlay,vignette=0.8" -frames:v 1 -q:v 2 photo.jpg
      mvault add photo.jpg page.png
      """)
    let found = try box.mvault("scan", "outline", "photo.jpg", "--json").json["corners"].array
      .flatMap(\.array)
    let known = [150, 70, 870, 110, 920, 650, 80, 600].enumerated().map {
      $1 / ($0 % 2 == 0 ? 1004.0 : 704)
    }
    #expect(found.count == 8 && zip(found, known).allSatisfy { abs(($0.double ?? 9) - $1) < 0.015 })
    #expect(try box.mvault("scan", "outline", "page.png", "--json").json["found"].bool == false)

    let made = try box.lines("scan", "photo.jpg", "--filter", "bw")
    let text = try box.shell("mvault cat '\(made[0])' | pdftotext - -").output
    #expect(made[0].hasPrefix("Scans/") && text.words == Sandbox.sentences.words)
    var looks: Set<[UInt8]> = []
    for filter in ["original", "enhanced", "sepia", "vivid"] {
      try box.mvault("scan", "photo.jpg", "--filter", filter, "--as", "\(filter).jpg").succeeding()
      looks.insert(try box.mvault("cat", "\(filter).jpg").bytes)
    }
    #expect(
      try looks.count == 4 && box.corners(of: box.mvault("cat", "enhanced.jpg").bytes) == "wwww")
    #expect(try box.lines("scan", "ls").count == 5)

    try box.shell(
      "mvault add none.png; mvault scan none.png --filter original --corners '.5,0 1,0 1,1 .5,1' --as half.jpg"
    )
    #expect(try box.corners(of: box.mvault("cat", "half.jpg").bytes) == "ggww")
    #expect(try box.mvault("scan", "none.png", "--corners", "0,0 1,1 1,0 0,1").status == 2)
  }

  @Test func tablesJSONAndTextReadTheSameHoweverTheyWereSaved() throws {
    let box = try Sandbox.unlocked()
    try box.python(
      #"""
      import csv, io, os
      os.mkdir('in')
      rows = [['name', 'note', 'sum'], ['Zoë', 'said "hi", twice\nthen left', '1,50'], ['Émile', 'déjà réglé', '2']]
      def table(name, encoding='utf-8', head='', **form):
          text = io.StringIO(); csv.writer(text, **form).writerows(rows)
          open('in/' + name, 'wb').write((head + text.getvalue()).encode(encoding))
      table('a.csv', lineterminator='\n'); table('b.CSV', 'utf-8-sig', delimiter=';')
      table('c.tsv', 'utf-16', delimiter='\t'); table('d.csv', 'cp1252', 'sep=;\r\n', delimiter=';')
      table('e.csv', head='Yearly report,,\r\n,,\r\n\r\n', lineterminator='\r\n\r\n')
      open('a.json', 'w').write('\ufeff{"b":[1.10,{},"x,\\"]"],\r\n"a":null}')
      open('in/padded.txt', 'wb').write(b'from an old export\0\n')
      open('a.txt', 'wb').write('un café très serré\r\n'.encode('utf-16'))
      """#)
    try box.mvault("add", "in", "a.json", "a.txt")
    for name in ["a.csv", "b.CSV", "c.tsv", "d.csv", "e.csv"] {
      let table = try box.mvault("view", "in/\(name)", "--json").json
      #expect(
        ([table["header"]] + table["rows"].array).map { $0.array.compactMap(\.string) } == [
          ["name", "note", "sum"], ["Zoë", "said \"hi\", twice\nthen left", "1,50"],
          ["Émile", "déjà réglé", "2"],
        ], "\(name)")
    }
    #expect(
      try box.output("view", "a.json")
        == "{\n  \"b\": [\n    1.10,\n    {},\n    \"x,\\\"]\"\n  ],\n  \"a\": null\n}\n")
    #expect(try box.output("text", "a.txt") == "un café très serré\n")
    #expect(try box.output("text", "in/padded.txt").hasPrefix("from an old export"))
  }

  @Test func aLongTableStreamsEveryRow() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      #"{ echo n,word; seq -f '%.0f,"a, b"' 40000; echo last,,wider; } | mvault add - --as long.csv"#
    )
    let lines = try box.lines("view", "long.csv")
    #expect(
      lines.count == 40003 && lines[2].hasPrefix("1     a, b")
        && lines[40001].hasPrefix("40000  a, b"))
    try box.python(
      """
      import json, subprocess
      table = json.loads(subprocess.check_output('mvault view long.csv --json', shell=True))
      assert table['header'] == ['n', 'word', ''] and table['rowCount'] == 40001
      assert table['rows'] == [[str(n), 'a, b', ''] for n in range(1, 40001)] + [['last', '', 'wider']]
      """)
  }

  @Test func aSearchLeavesALargeBacklogToIndexingAndSaysSo() throws {
    let box = try Sandbox.unlocked()
    try box.shell(
      "mkdir many; cd many; seq 3001 | xargs touch; echo marzipan > recipe; cd ..; mvault add many; mvault lock"
    )
    func find() throws -> Outcome {
      try box.mvault("find", "marzipan", secrets: [PINs.real]).succeeding()
    }
    let early = try find()
    #expect(early.lines == [] && early.error.contains("not indexed yet"))
    try box.mvault("index", "--quick", secrets: [PINs.real]).succeeding()
    let late = try find()
    #expect(late.lines == ["many/recipe"] && late.error.isEmpty)
  }
}
