"""How time and memory grow with a vault's size and shape."""

import time
from typing import Callable

from harness import GIB, MIB, PIN, Home, drop_caches, large_file, medians, peer, race, report, row, seconds, small_files, tree, warm


def memory_row(work: str, home: Home, took: float) -> None:
    peak = home.agent_peak_memory() / MIB
    row(work, seconds(took), f"peak {peak:.0f} MiB", "", f"150 MiB, {'met' if peak < 150 else 'missed'}")


def once(work: str, home: Home, command: str) -> None:
    """Times a command in a fresh agent, so that the peak memory is its own."""
    home.run(f"mvault lock; mvault unlock --pin-fd 0 <<< {PIN}")
    start = time.perf_counter()
    home.run(command)
    memory_row(work, home, time.perf_counter() - start)


def bench_million() -> None:
    few, many = tree("thousand", 1000, range(0, 1), 200), tree("million", 1_000_000, range(0, 1), 200)
    with Home() as small, Home() as large:
        for home in (small, large):
            home.new_vault()
        small.run(f"mvault add {few} --as t")
        warm(many)
        once("Add a million empty files", large, f"mvault add {many} --as t")
        for home in (small, large):
            home.run("head -c 100K /dev/urandom > one; mvault add one; echo | mvault add - --as t/folder-3/needle.txt")
        for work, command, limit in [
            ("Unlock", f"mvault lock; mvault unlock --pin-fd 0 <<< {PIN}", 2),
            ("List a folder", "mvault ls t/folder-3", 2),
            ("Read a file", "mvault cat one", 2),
            ("Add a file", "mvault add one --as new-$RANDOM$RANDOM", 2),
            ("Search for a rare word", "mvault find needle", 5),
            ("Search for one of many like names", "mvault find file-777.txt", 5),
        ]:
            times = medians({"small": small.timed(command), "large": large.timed(command)}, rounds=9)
            report(f"{work} among 1,000,000", times["large"], "among 1,000", times["small"], 1 / limit)
        for work, command in [("`ls -R`", "ls -R"), ("`find` of all", "find"), ("`verify`", "verify"), ("`rm -r`", "rm -r t")]:
            once(f"{work}, a million items", large, f"mvault {command} >/dev/null")


def bench_shapes() -> None:
    flat = tree("flat", 200_000, range(1, 200), 200_000)
    with Home() as home:
        home.new_vault()
        warm(flat)
        once("Add 200,000 files in one folder", home, f"mvault add {flat}")
        once("List them", home, "mvault ls -l flat/folder-0 >/dev/null")
        once("`dupes` among them", home, "mvault dupes >/dev/null")


def bench_deep() -> None:
    with Home() as home:
        deep = "/".join(["d"] * 200)
        home.run(f"mkdir -p flat {deep}; for place in flat {deep}; do cp -r {small_files()}/folder-1? $place; done")

        def filled() -> None:
            home.new_vault()
            home.run("mvault add d flat; rm -rf got")

        for work, command, prepare in [
            ("Add", "mvault add {}", home.new_vault),
            ("`get`", "mvault get {} --out got", filled),
            ("`find`", "mvault find --in {} >/dev/null", filled),
            ("`rm -r`", "mvault rm -r {}", filled),
        ]:
            top = home.timed(command.format("flat"), prepare)
            race(f"{work} 2,000 files 200 deep", home.timed(command.format("d"), prepare), {"at the top": (top, None)}, 3)


def bench_churn() -> None:
    """Five times, 11,200 files come and every second one goes. Then more go, which leaves a tenth in the way."""
    source, large = small_files(), large_file()
    half = " ".join(f"{source}/folder-{number}" for number in range(56))
    with Home() as worn, Home() as new:
        worn.new_vault()
        for turn in range(5):
            worn.run(f"mvault add {half} --to old/{turn}; mvault rm 'old/{turn}/*/*[13579].txt'")
        worn.run("mvault rm 'old/*/*/*[2468].txt'; mvault lock; cp .local/share/mvault/store.mvault worn")
        room = worn.store.stat().st_size // 2

        def wear() -> None:
            worn.run(f"mvault lock; cp worn {worn.store}; mvault unlock --pin-fd 0 <<< {PIN}")

        for work, command, stored in [
            ("Add 20,000 files", f"mvault add {source}", None),
            ("Add 1 GiB", f"mvault add {large}", None),
            ("Read 1 GiB", f"mvault cat {large.name} >/dev/null", large),
        ]:
            def prepare(home: Home, reset: Callable[[], None]) -> Callable[[], object]:
                return lambda: (reset(), stored and home.run(f"mvault add {stored}"))

            fresh = new.timed(command, prepare(new, lambda: new.new_vault(f"--size {room}")))
            race(f"{work} after 56,000 adds and 50,400 deletes", worn.timed(command, prepare(worn, wear)), {"a new vault": (fresh, None)}, 3)


def bench_upkeep() -> None:
    """On a vault of 1 GiB in one file and 20,000 small ones, beside the least that each must do."""
    with Home() as home:

        def filled() -> None:
            home.new_vault()
            home.run(f"mvault add {large_file()} {small_files()}; rm -f new raw")

        filled()
        lane = home.store.stat().st_size // (8 * MIB)
        write = "dd if=/dev/zero of=raw bs=4M count={} oflag=direct conv=fsync"
        for work, command, prepare, name, plain in [
            ("`verify`", "mvault verify", drop_caches, "`dd` reading as much", f"dd if={home.store} of=/dev/null bs=4M count={lane} iflag=direct"),
            ("`repack`", f"printf '{PIN}\\n\\n' | mvault repack new --pin-fd 0", "rm -f new", "`dd` writing as much", write.format(2 * lane)),
            ("`wipe`", f"mvault wipe --yes --pin-fd 0 <<< {PIN}", filled, "`dd` writing as much", write.format(lane)),
        ]:
            race(f"{work}, 1.2 GB in 20,001 files", home.timed(command, prepare), {name: (home.timed(plain, "rm -f raw"), None)}, 3)


def bench_huge() -> None:
    with Home() as home:
        home.new_vault("--single")
        home.run(f"truncate -s {20 * GIB} huge; {peer('age')}-keygen -o key")
        once("Add a file of 20 GiB, `--single`", home, "mvault add huge")
        assert home.store.stat().st_size > 20 * GIB, "the zeros were not stored"
        row("`cat` of that source, which is sparse", "", seconds(home.timed("cat huge >/dev/null", drop_caches).time()), "", "")
        once("Read the 20 GiB", home, "mvault cat huge >/dev/null")
        home.run(f"mvault rm huge; truncate -s {5 * GIB} huge; mvault add huge")
        backup = f"mvault backup - --recipient $({peer('age')}-keygen -y key) huge"
        once("Pipe a backup of 5 GiB into `restore`", home, f"{backup} | mvault restore - -i key --to copy")
