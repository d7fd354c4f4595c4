"""The web app, in headless Chromium and by its requests."""

import statistics
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from harness import GIB, MIB, PIN, PROJECT, ROUNDS, Contestant, Home, cached, large_file, medians, race, row, seconds, shell

shell(f"{PROJECT}/scripts/install-packages test")
sys.path.append(str(PROJECT / "Tests/Browser"))
from browser import Browser  # noqa: E402
from client import Client  # noqa: E402

# Gives the time since the page was asked for, once its first twenty tiles have their pictures.
FIRST_SCREEN = """
const [done] = arguments;
const check = () => document.querySelectorAll('.loaded').length >= 20 ? done(performance.now() / 1000) : setTimeout(check, 2);
check();
"""


def small_photos(count: int) -> Path:
    def make(path: Path) -> None:
        path.mkdir()
        shell("ffmpeg -f lavfi -i testsrc=size=320x240 -frames:v 1 -q:v 20 base.jpg", cwd=path)
        content = (path / "base.jpg").read_bytes()
        (path / "base.jpg").unlink()
        for number in range(count):
            (path / f"IMG_{number:06}.jpg").write_bytes(content[:2] + b"\xff\xfe\x00\x08%06d" % number + content[2:])

    return cached(f"small-photos-{count}", make)


def film() -> Path:
    """2 GiB of H.264 at about 20 Mbit/s, with its index at the end, as cameras write it."""
    command = """ffmpeg -f lavfi -i testsrc=size=1280x720:duration=8,noise=alls=30:allf=t -pix_fmt yuv420p -preset ultrafast -b:v 20M -g 25 clip.mp4
        ffmpeg -stream_loop -1 -i clip.mp4 -c copy -fs {size} -f mp4 {path}; rm clip.mp4"""
    return cached("film.mp4", lambda path: shell(command.format(size=2 * GIB, path=path), cwd=path.parent))


@contextmanager
def opened(home: Home) -> Iterator[tuple[Browser, Client]]:
    """A browser, and a visit without one, to a vault that stays open when a page goes."""
    client = Client(home.json("mvault ui --no-browser")["url"]).enter()
    client.call("settings", locksWhenHidden=False)
    page = Browser(home.path)
    try:
        yield page, client
    finally:
        page.driver.quit()


def visit(home: Home, page: Browser) -> None:
    page.driver.get("about:blank")
    page.driver.get(home.json("mvault ui --no-browser")["url"])


def beside(work: str, large: float, small: float, most: float = 0) -> None:
    verdict = f"within {most:.2f}x its time, {'met' if large <= most * small else 'missed'}" if most else ""
    row(f"{work}, 100,000 photos", seconds(large), f"100 photos {seconds(small)}", f"{small / large:.2f}x", verdict)


def gallery(count: int) -> dict[str, float]:
    with Home() as home:
        home.new_vault()
        home.run(f"mvault add {small_photos(count)}")
        with opened(home) as (page, client):

            def first_screen() -> float:
                visit(home, page)
                return page.driver.execute_async_script(FIRST_SCREEN)

            times = {"First screen of the app just after the import": first_screen()}
            page.driver.get("about:blank")
            while not client.call("examine")["isDone"]:
                pass
            times["First screen of the app"] = statistics.median([first_screen() for _ in range(ROUNDS + 1)][1:])
            page.see(f"{count:,} items")
            nodes = []
            for step in range(1, 101):
                page.script(f"const grid = document.querySelector('.grid'); grid.scrollTop = grid.scrollHeight * {step / 101}")
                time.sleep(0.03)
                page.until("!document.querySelector('.cell:empty')")
                nodes.append(page.script("return document.querySelectorAll('*').length"))
            times["first"], times["most"] = nodes[0], max(nodes)
            page.driver.get("about:blank")
            note, numbers = client.call("note/save", text="a")["id"], iter(range(1 << 30))
            requests = {
                "Web: a page from the middle": lambda: client.call("list", start=count // 2, limit=50),
                "Web: search for a name": lambda: client.call("list", text="000042", limit=100, listing=str(next(numbers))),
                "Web: sort the library by name": lambda: client.call("list", order="name", limit=100, listing=str(next(numbers))),
                "Web: save a note": lambda: client.call("note/save", id=note, text=str(next(numbers))),
                "Web: the journal": lambda: client.call("notes"),
                "Web: the storage chart": lambda: client.call("usage"),
            }
            return times | medians({name: Contestant(run) for name, run in requests.items()})


def bench_gallery() -> None:
    small, large = gallery(100), gallery(100_000)
    first, most = large.pop("first"), large.pop("most")
    for work in large:
        beside(work, large[work], small[work], 2 if work == "First screen of the app" else 0)
    row("Elements in the page, scrolling through 100,000 photos", f"at most {most}", f"after one step {first}", "", "")


def bench_film() -> None:
    with Home() as home:
        home.new_vault("--single")
        home.run(f"mvault add {film()}; mvault index")
        with opened(home) as (page, _):

            def read() -> int:
                time.sleep(1)
                return int((home.agent() / "io").read_text().split()[1])

            visit(home, page)
            page.click("film.mp4")
            video, times, amounts = page.find("video"), [], []
            for share in [0.9, 0.2, 0.6, 0.4, 0.75]:
                before, start = read(), time.perf_counter()
                page.driver.execute_async_script(
                    "const [video, share, done] = arguments; video.onseeked = () => done(); video.currentTime = share * video.duration",
                    video,
                    share,
                )
                times.append(time.perf_counter() - start)
                amounts.append(read() - before)
            row("Seek in a 2 GiB video in the app", f"{seconds(statistics.median(times))}, {statistics.median(amounts) // MIB} MiB read", "", "", "")


def bench_transfer() -> None:
    source = large_file()
    with Home() as home:
        home.new_vault("--single")
        with opened(home) as (page, client):
            visit(home, page)

            def empty() -> None:
                home.run(f"mvault rm {source.name} || true")
                page.script("document.querySelector('.toast')?.remove()")

            def upload() -> None:
                page.drop(source)
                page.see("Added 1 file")

            def post() -> None:
                head, connection = client.upload_head(source.name, GIB), client.connect()
                connection.request("POST", "/api/upload", head, {**client.headers, "Content-Length": len(head) + GIB})
                with open(source, "rb") as file:
                    connection.sock.sendfile(file)
                assert connection.getresponse().status == 200

            page.see("Your vault is empty")
            add = home.timed(f"mvault add {source}", empty)
            race("Upload 1 GiB to the app without a browser", Contestant(post, empty), {"`mvault add`": (add, None)})
            race("Drop 1 GiB into the app", Contestant(upload, empty), {"`mvault add`": (add, None)})
            address = f"http://localhost:{client.port}/content/{client.key}/download/{client.ids()[source.name]}"
            race(
                "Download 1 GiB from the app with curl",
                Contestant(lambda: home.run(f"curl -sf -o /dev/null {address}")),
                {"`mvault cat`": (home.timed(f"mvault cat {source.name} >/dev/null"), None)},
            )
            peak = home.agent_peak_memory() / MIB
            row("The agent's peak memory in those", f"{peak:.0f} MiB", "", "", f"150 MiB, {'met' if peak < 150 else 'missed'}")


def bench_lock() -> None:
    with Home() as home:
        home.new_vault()
        with opened(home) as (page, _):
            times = []
            for _ in range(ROUNDS):
                home.run(f"echo {PIN} | mvault unlock --pin-fd 0")
                visit(home, page)
                page.see("Your vault is empty")
                start = time.perf_counter()
                home.run("mvault lock")
                page.miss("Library")
                times.append(time.perf_counter() - start)
            row("From `mvault lock` to a blank page, at worst", seconds(max(times)), "", "", f"1 s, {'met' if max(times) < 1 else 'missed'}")
