"""How time and memory grow with a vault's size and shape."""

import time

from harness import GIB, MIB, PIN, Home, medians, peer, report, row, seconds, small_files, tree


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
        once("Add 200,000 files in one folder", home, f"mvault add {flat}")
        once("List them", home, "mvault ls -l flat/folder-0 >/dev/null")
        once("`dupes` among them", home, "mvault dupes >/dev/null")
        home.new_vault()
        deep = "/".join(["d"] * 200)
        home.run(f"mkdir -p {deep}; cp -r {small_files()}/folder-1? {deep}")
        once("Add and get 2,000 files 200 deep", home, "mvault add d; mvault get d --out got")
        home.new_vault()
        once("Add and remove 60,000 files", home, f"for n in 1 2 3; do mvault add {small_files()}; mvault rm -r small; done")
        once("Add 20,000 files after that", home, f"mvault add {small_files()}")
        once("`verify` them, cold", home, "mvault verify")
        once("`repack` them", home, f"printf '{PIN}\\n\\n' | mvault repack new --pin-fd 0")
        report("`wipe` that vault", home.timed(f"mvault wipe --yes --pin-fd 0 <<< {PIN}").time(), "`dd` of its size",
               home.timed(f"dd if=/dev/zero of=raw bs=4M count={home.store.stat().st_size // (8 * MIB)} oflag=direct conv=fsync").time(), None)


def bench_huge() -> None:
    with Home() as home:
        home.new_vault("--single")
        home.run(f"truncate -s {20 * GIB} huge; {peer('age')}-keygen -o key")
        once("Add a file of 20 GiB, `--single`", home, "mvault add huge")
        once("Read it", home, "mvault cat huge >/dev/null")
        home.run(f"mvault rm huge; truncate -s {5 * GIB} huge; mvault add huge")
        backup = f"mvault backup - --recipient $({peer('age')}-keygen -y key) huge"
        once("Pipe a backup of 5 GiB into `restore`", home, f"{backup} | mvault restore - -i key --to copy")
