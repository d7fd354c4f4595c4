import Platform
import Testing

@Suite struct MediaArchiveTests {
  @Test func comicsAndFoldersHaveTheirPagesInNaturalOrder() throws {
    let box = try Sandbox.unlocked()
    try box.paint("quarters q.jpg")
    try box.python(
      """
      import os, tarfile, zipfile
      os.makedirs('book/__MACOSX')
      for name in 'Page 10.JPG', 'page 2.jpg', '.hidden.jpg', '__MACOSX/page 1.jpg', 'page 1.jpg':
          open('book/' + name, 'wb').write(open('q.jpg', 'rb').read() + name.encode())
      open('book/info.txt', 'w').write('not a page')
      names = [os.path.join(folder, name) for folder, _, files in os.walk('book') for name in files]
      class Pipe:
          def __init__(self, name): self.file = open(name, 'wb'); self.write, self.flush = self.file.write, self.file.flush
      for target, method in ('a.cbz', zipfile.ZIP_DEFLATED), (Pipe('streamed.cbz'), zipfile.ZIP_STORED):
          with zipfile.ZipFile(target, 'w', method) as archive:
              for name in names: archive.write(name)
      with tarfile.open('a.cbt', 'w') as archive: archive.add('book')
      """)
    try box.mvault("add", "book", "a.cbz", "streamed.cbz", "a.cbt")
    for book in ["book", "a.cbz", "streamed.cbz", "a.cbt"] {
      #expect(try box.mvault("reading", book, "--json").json["pages"].int == 3)
      for (number, name) in [(2, "page 2.jpg"), (3, "Page 10.JPG"), (1, "page 1.jpg")] {
        #expect(
          try box.mvault("page", book, "\(number)").bytes == box["book/\(name)"].content(),
          "\(book)")
      }
    }
    #expect(try box.corners(of: box.mvault("thumbnail", "a.cbz").bytes) == "rgbw")
  }

  @Test func namesFromWindowsAndMacOSComeOutRight() throws {
    let box = try Sandbox.unlocked()
    let names = [
      "cp850": "Überweisung März.txt", "cp866": "Отчет за январь.txt", "cp932": "写真のメモ.txt",
      "gbk": "年度报告.txt", "cp720": "عقد الإيجار.txt", "utf-8": "résumé.txt",
    ]
    try box.python(
      """
      import unicodedata, zipfile
      for encoding, name in {\(names.map { "'\($0)': '\($1)'" }.joined(separator: ","))}.items():
          raw = ('dir\\\\' + unicodedata.normalize('NFD' if encoding == 'utf-8' else 'NFC', name)).encode(encoding)
          with zipfile.ZipFile('draft', 'w') as archive: archive.writestr('X' * len(raw), 'content')
          open(encoding + '.zip', 'wb').write(open('draft', 'rb').read().replace(b'X' * len(raw), raw))
      """)
    for (encoding, name) in names {
      try box.shell("mvault add \(encoding).zip; mvault archive unpack \(encoding).zip")
      #expect(
        try box.mvault("ls", "\(encoding)/dir").bytes == Array((name + "\n").utf8), "\(encoding)")
    }
    #expect(
      try box.lines("archive", "ls", "cp850.zip", "--encoding", "CP866") == [
        "dir/Ъberweisung MДrz.txt"
      ])
  }

  @Test func unpackingRefusesEscapesBombsAndDamage() throws {
    let box = try Sandbox.unlocked()
    try box.python(
      """
      import io, random, tarfile, zipfile
      big = random.Random(1).randbytes(3_000_000); open('big', 'wb').write(big)
      with tarfile.open('mixed.tar.gz', 'w:gz', compresslevel=1) as archive:
          def add(name, content=b'', **fields):
              entry = tarfile.TarInfo(name); entry.size = len(content)
              for key, value in fields.items(): setattr(entry, key, value)
              archive.addfile(entry, io.BytesIO(content))
          for name in '../up', '/absolute', 'a/../../up', 'C:\\\\drive', 'x' * 300: add(name, b'no')
          add('./a/big', big); add('empty'); add('out', type=tarfile.SYMTYPE, linkname='../outside')
          add('a/near', type=tarfile.SYMTYPE, linkname='../empty'); add('twin', type=tarfile.LNKTYPE, linkname='a/big')
          add('pipe', type=tarfile.FIFOTYPE)
      with zipfile.ZipFile('bomb.zip', 'w', zipfile.ZIP_DEFLATED) as archive, archive.open('zeros', 'w') as entry:
          for _ in range(257): entry.write(bytes(1 << 20))
      with zipfile.ZipFile('draft', 'w') as archive: archive.writestr('a', 'sound content')
      open('rotten.zip', 'wb').write(open('draft', 'rb').read().replace(b'sound', b'wrong'))
      """)
    try box.mvault("add", "mixed.tar.gz", "bomb.zip", "rotten.zip", "big", "--to", "in")
    let mixed = try box.mvault("archive", "unpack", "in/mixed.tar.gz", "--json")
    #expect(mixed.status == 1 && mixed.json["skipped"].array.count == 7, "\(mixed)")
    #expect(try box.mvault("archive", "unpack", "in/bomb.zip").error.contains("200 times"))
    #expect(try box.mvault("archive", "unpack", "in/rotten.zip").error.contains("CRC"))
    #expect(try box.mvault("archive", "ls", "in/big").error.contains("not an archive"))
    #expect(
      try box.lines("ls", "-R").map { $0.dropFirst(3) } == [
        "", "big", "bomb.zip", "mixed/", "mixed/a/", "mixed/a/big", "mixed/a/near", "mixed/empty",
        "mixed/twin", "mixed.tar.gz", "rotten.zip",
      ])
    try box.shell("for name in a/big twin; do mvault cat in/mixed/$name | cmp - big; done")
  }

  @Test func mailboxesAreListedFilteredReadAndSearched() throws {
    let box = try Sandbox.unlocked()
    try box.python(
      #"""
      import random
      from email.message import EmailMessage
      big = random.Random(2).randbytes(2_500_000); open('big', 'wb').write(big)
      one = EmailMessage(); one['From'] = 'Zoë Ölmann <zoe@example.org>'; one['Date'] = 'Tue, 3 Mar 2020 10:00:00 +0100'
      one['Subject'] = 'فاتورة الكهرباء لشهر مارس وتفاصيل الدفع'; one.set_content('مرحبا بكم', charset='windows-1256', cte='base64')
      one.add_attachment(big, 'application', 'pdf', filename='../résumé.pdf')
      two = b'FROM: bank@example.org\nsubject: Your\n\tstatement\nDate: 1 Jan 2024 00:00:00 GMT\n\nHello.\n\nFrom now on, less.\n>From us.\n'
      three = b'From: shop@example.org\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n'
      three += b'<style>p{}</style><p>Caf&eacute; &amp; marzipan<script>x()</script></p>\n--b\n'
      three += b'Content-Type: image/png;\n name="=?UTF-8?B?w6k=?=\n =?UTF-8?B?dC5wbmc=?="\n\nx\n--b--\n'
      def mailbox(line): return b''.join(line + b'\n' + message + b'\n' for message in (bytes(one), two, three))
      open('Inbox', 'wb').write(mailbox(b'From - Tue Mar 03 10:00:00 2020').replace(b'\n', b'\r\n'))
      open('takeout.mbox', 'wb').write(b'\xef\xbb\xbf' + mailbox(b'From 17@xxx Tue Mar 03 09:00:00 +0000 2020'))
      open('Sent', 'wb').write(mailbox(b'From - '))
      open('one.eml', 'wb').write(two)
      """#)
    try box.mvault("add", "Inbox", "takeout.mbox", "one.eml", "big")
    for name in ["Inbox", "takeout.mbox"] {
      let list = try box.mvault("mail", "ls", name, "--json").json
      #expect(
        list.strings("subject") == [
          "فاتورة الكهرباء لشهر مارس وتفاصيل الدفع", "Your statement", "",
        ])
      #expect(list[0]["from"].string == "Zoë Ölmann <zoe@example.org>")
      #expect(list.strings("date") == ["2020-03-03T09:00:00Z", "2024-01-01T00:00:00Z"])
      #expect(list.array.map { $0["attachments"].int } == [1, 0, 1])
      #expect(try box.output("mail", "show", name, "3").contains("ét.png"))
      for (filter, number) in [
        (["--from", "olmann"], 1), (["--since", "2021"], 2),
        (["--attachments", "--from", "SHOP"], 3),
      ] {
        #expect(
          try box.mvault(["mail", "ls", name, "--json"] + filter).json.array.map {
            $0["number"].int
          } == [number])
      }
      let texts = try (1...3).map {
        try box.mvault("mail", "show", name, "\($0)", "--json").json["text"].string?.words
      }
      #expect(
        texts == ["مرحبا بكم", "Hello From now on less From us", "Café marzipan"].map(\.words))
      #expect(try box.lines("mail", "save", name, "1", "--to", "saved") == ["saved/résumé.pdf"])
    }
    try box.shell("mvault cat saved/résumé.pdf | cmp - big")
    #expect(try box.lines("find", "marzipan") == ["Inbox", "takeout.mbox"])
    try box.mvault("add", "Sent")
    #expect(try box.info("Sent")["messages"].int == 3)
    #expect(try box.output("mail", "show", "one.eml").contains("\nFrom us."))
    #expect(try box.mvault("mail", "show", "Inbox", "4").error.contains("3 messages"))
    #expect(try box.mvault("mail", "ls", "big").error.contains("not a mailbox"))
  }
}
