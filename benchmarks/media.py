"""The readers and tools, beside the programs that they replace on plain files."""

import base64
import os
import random
import re
import zipfile
from collections import Counter
from pathlib import Path

from harness import GIB, MIB, PROJECT, Home, cached, peer, race, report, row, shell

SAMPLES = Path(os.environ.get("MVAULT_SAMPLES", PROJECT.parent / "shared/samples"))
WORDS = "the of and to in is that for with as on was by letter garden window river market paper travel".split()


def prose(generator: random.Random, lines: int) -> str:
    return "\n".join(" ".join(generator.choices(WORDS, k=12)) for _ in range(lines))


def camera_photos(count: int) -> Path:
    """12-megapixel JPEGs of about 3 MB: ten pictures of waves and grain, whose copies differ in a comment."""

    def make(path: Path) -> None:
        path.mkdir()
        for number in range(10):
            shell(
                f"""for band in 1 2 3; do vips perlin $band.v 4032 3024 --cell-size 300 --seed {number}$band; done
                vips bandjoin '1.v 2.v 3.v' waves.v; vips linear waves.v colour.v 120 128
                vips gaussnoise grain.v 4032 3024 --mean 0 --sigma 6 --seed {number}
                vips add colour.v grain.v sum.v; vips cast sum.v bytes.v uchar
                vips copy bytes.v 'base.jpg[Q=88]' --interpretation srgb; rm *.v""",
                cwd=path,
            )
            content = (path / "base.jpg").read_bytes()
            for index in range(number, count, 10):
                (path / f"IMG_{index:04}.jpg").write_bytes(content[:2] + b"\xff\xfe\x00\x06%04d" % index + content[2:])
        (path / "base.jpg").unlink()

    return cached(f"camera-{count}", make)


def mailbox() -> Path:
    """1 GiB of mail: plain, with an HTML form, and one in twenty with an attachment."""

    def make(path: Path) -> None:
        generator = random.Random(9)
        bodies = [prose(generator, generator.randrange(5, 80)) for _ in range(200)]
        files = [base64.encodebytes(generator.randbytes(generator.randrange(300_000))).decode() for _ in range(20)]
        with open(path, "w") as file:
            for number in range(1 << 30):
                if file.tell() >= GIB:
                    break
                body = generator.choice(bodies)
                file.write(f"From {number}@xxx Mon Jan 05 10:00:00 +0000 2026\n")
                file.write(f"Received: from relay.example.org\n\tby mx.example.net with ESMTPS id {number}\n" * 4)
                file.write(f"From: Sender {number % 300} <s{number % 300}@example.org>\nTo: me@example.net\n")
                file.write(f"Subject: =?UTF-8?Q?Caf=C3=A9?= {number}\nDate: Mon, 5 Jan 2026 10:00:00 +0000\n")
                if number % 2:
                    file.write(f"Content-Type: text/plain; charset=UTF-8\n\n{body}\n\n")
                    continue
                file.write(f'Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/plain\n\n{body}\n')
                file.write(f"--b\nContent-Type: text/html\n\n<p>{body}</p>\n")
                if number % 20 == 0:
                    file.write('--b\nContent-Type: application/pdf; name="a.pdf"\nContent-Transfer-Encoding: base64\n\n')
                    file.write(generator.choice(files))
                file.write("--b--\n\n")

    return cached("mailbox.mbox", make)


def worker_peak_memory(home: Home) -> int:
    """The sum of the peaks of the agent's children."""
    total = 0
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
            if str(home.store).encode() in Path(f"/proc/{int(fields['PPid'])}/cmdline").read_bytes():
                total += int(fields["VmHWM"].split()[0]) << 10
        except (OSError, KeyError):
            continue
    return total


def fresh(home: Home, source: Path):
    return lambda: (home.new_vault("--single"), home.run(f"mvault add {source}"))


def bench_thumbnails() -> None:
    photos = camera_photos(500)
    with Home() as home:
        each = home.timed(f"for photo in {photos}/*; do vipsthumbnail $photo -s 400 -o $PWD/small.jpg; done")
        ours = home.timed("mvault index --quick", fresh(home, photos))
        report("Thumbnails of 500 photos", ours.time(), "`vipsthumbnail`", each.time(), 2)


def bench_mail() -> None:
    source = mailbox()
    script = (
        "import email.parser, mailbox, sys; box = mailbox.mbox(sys.argv[1]); parser = email.parser.BytesHeaderParser()\n"
        "for key in box.keys():\n"
        "    head = b''.join(iter(box.get_file(key).readline, b'\\n'))\n"
        "    message = parser.parsebytes(head); message['from'], message['date'], message['subject']"
    )
    with Home() as home:
        (home.path / "headers.py").write_text(script)

        def restart() -> None:
            fresh(home, source)()
            home.run("mvault lock; echo 482913 | mvault unlock --pin-fd 0")

        ours = home.timed("mvault mail ls mailbox.mbox > list", restart)
        theirs = home.timed(f"python3 headers.py {source}", f"cat {source} > /dev/null").time()
        report("Index a 1 GiB mailbox", ours.time(), "Python `mailbox`", theirs, 2)
        peak = (home.agent_peak_memory() + worker_peak_memory(home)) / MIB
        row("Memory for it, agent and worker", f"{peak:.0f} MiB", "", "", f"150 MiB, {'met' if peak < 150 else 'missed'}")


def bench_comic() -> None:
    def make(path: Path) -> None:
        shell(f"vips gaussnoise {path}.jpg 600 900")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for page in range(1, 1001):
                archive.write(f"{path}.jpg", f"page {page}.jpg")

    with Home() as home:
        fresh(home, cached("comic.cbz", make))()
        first, late = (home.timed(f"mvault page comic.cbz {page} > page") for page in (1, 900))
        race("Page 900 of a 1,000-page CBZ", late, {"page 1": (first, 0.9)}, 41)


def bench_tools() -> None:
    photos, target = camera_photos(20), 1 / 1.2
    with Home() as home:
        fresh(home, photos)()
        one = photos / "IMG_0000.jpg"
        home.run(f"mvault pdf make camera-20 --as photos.pdf; mvault get photos.pdf --out .; mvault add {one}")
        (home.path / "text.txt").write_text(prose(random.Random(1), 50))
        home.run(
            """vips text ink.v "$(cat text.txt)" --font 'DejaVu Serif 11' --dpi 300; vips invert ink.v print.v
            vips gravity print.v page.png centre 2480 3508 --extend white; mvault add page.png
            vips black dot.png 8 8; mvault add dot.png; mvault pdf make dot.png --as dot.pdf; mvault get dot.pdf --out .
            for n in $(seq 100); do cp dot.pdf d$n.pdf; done; qpdf --empty --pages d[0-9]*.pdf -- hundred.pdf
            for n in $(seq 200); do cp hundred.pdf h$n.pdf; done; mkdir parts; mv h[0-9]*.pdf parts
            qpdf --empty --pages parts/h[0-9].pdf parts/h[12][0-9].pdf -- long.pdf; mvault add parts long.pdf"""
        )
        for work, ours, name, theirs in [
            ("Merge 20,000 pages", "pdf merge parts --to out", "qpdf", "qpdf --empty --pages parts/* -- out/a.pdf"),
            ("Split 2,900 pages", "pdf split long.pdf --to out", "qpdf", "qpdf --split-pages long.pdf out/a.pdf"),
            ("Compress 20 photo pages", "pdf compress photos.pdf --to out", "Ghostscript", f"{peer('gs', 'ghostscript')} -q -sDEVICE=pdfwrite -dPDFSETTINGS=/ebook -o out/a.pdf photos.pdf"),
            ("Convert a photo to WebP", "image convert IMG_0000.jpg --format webp --to out", "vips", f"vips copy {one} 'out/a.webp[Q=88]'"),
            ("OCR of a page", "text page.png --language eng > text", "tesseract", "OMP_THREAD_LIMIT=1 tesseract page.png out/a"),
        ]:
            plain = home.timed(f"{theirs}; sync out/*", "rm -rf out; mkdir out")
            race(work, home.timed(f"mvault {ours}", "mvault rm -r out || true"), {name: (plain, target)}, 2)


def bench_accuracy() -> None:
    """The share of the known words that each finds, on the scans of the samples folder."""
    scans = SAMPLES / "scans"
    if not scans.exists():
        return
    known = {"8087_054.3B.tif": "8087_054.3B.txt", "capr14.jpg": "capr14.txt", "linn.png": "linn.txt"}
    known |= dict.fromkeys(["phototest.tif", "phototest-rotated-R.png"], "phototest.gold.txt")
    truths = {name: (scans / text).read_text(errors="replace") for name, text in known.items()}
    for name, answers in re.findall(r"`scans/(.+?)`.*model-labelled text: (.+) \|", (SAMPLES / "SOURCES.md").read_text()):
        truths[name] = answers
    with Home() as home:
        fresh(home, scans)()
        for name, truth in truths.items():
            language = "ara" if name == "capr14.jpg" else "eng"
            texts = home.run(f"mvault text scans/{name}"), shell(f"OMP_THREAD_LIMIT=1 tesseract -l {language} {scans / name} -")
            wanted = Counter(re.findall(r"\w+", truth))
            ours, plain = ((wanted & Counter(re.findall(r"\w+", text))).total() / wanted.total() for text in texts)
            row(f"Words of {name}", f"{ours:.1%}", f"tesseract {plain:.1%}", "", "met" if ours >= plain else "missed")
