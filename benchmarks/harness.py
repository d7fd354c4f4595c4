"""What all benchmarks share: seeded data, peers, a vault in an agent, and races between them."""

import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, ContextManager, Iterator, Optional, Union

PROJECT = Path(__file__).resolve().parent.parent
MVAULT = PROJECT / ".build/release/mvault"
# Not /tmp, which may be in memory. Data and peers stay here between runs.
CACHE = Path(os.environ.get("MVAULT_BENCH_DIR", "/var/tmp/mvault-bench"))
ROUNDS = int(os.environ.get("MVAULT_BENCH_ROUNDS", "5"))
MIB, GIB = 1 << 20, 1 << 30
PIN = "482913"
CHEAP_KDF = "--kdf-memory 19 --kdf-passes 2"


def shell(command: str, **options) -> str:
    """Runs a command line that must succeed, and returns its output."""
    done = subprocess.run(["bash", "-o", "pipefail", "-ec", command], capture_output=True, **options)
    if done.returncode != 0:
        raise RuntimeError(f"{command}\n{done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="replace")


def peer(name: str, package: str = "") -> str:
    """The path of a peer: conda-forge's current build where micromamba is at hand, else Debian's."""
    program = CACHE / "peers" / name / "bin" / name
    if not program.exists() and shutil.which("micromamba"):
        shell(f"micromamba create -qy -p {program.parent.parent} -c conda-forge {package or name}")
    if program.exists():
        return str(program)
    shell(f"{PROJECT}/scripts/install-packages peers")
    return name


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A file or tree that `make` writes the first time."""
    path, mark = CACHE / "data" / name, CACHE / "data" / f".{name}.done"
    if not mark.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        shell(f"rm -rf {path}")
        make(path)
        mark.touch()
        os.sync()
    return path


def large_file(size: int = GIB) -> Path:
    def make(path: Path) -> None:
        generator = random.Random(size)
        with open(path, "wb") as file:
            for _ in range(size // MIB):
                file.write(generator.randbytes(MIB))

    return cached(f"large-{size // MIB}M", make)


def tree(name: str, count: int, sizes: range, per_folder: int, ending: str = "txt") -> Path:
    """`count` files of random content and size, as folder-0/file-0.txt and so on."""

    def make(path: Path) -> None:
        generator = random.Random(count)
        for number in range(count):
            folder = path / f"folder-{number // per_folder}"
            if number % per_folder == 0:
                folder.mkdir(parents=True)
            (folder / f"file-{number}.{ending}").write_bytes(generator.randbytes(generator.choice(sizes)))

    return cached(name, make)


def small_files() -> Path:
    """20,000 files, 157 MB."""
    return tree("small", 20_000, range(100, 15_600), 200)


def photo_sized_files() -> Path:
    """300 files, 1 GB."""
    return tree("photos", 300, range(1_700_000, 5_000_000), 100, "jpg")


def warm(source: Path) -> None:
    """Brings a file or tree into the page cache."""
    shell(f"tar -C {source.parent} -c {source.name} | cat >/dev/null")


def set_aside(name: str) -> str:
    """A command line that moves a tree out of the way. ext4 is slow to make files where many were just removed."""
    return f"if [ -e {name} ]; then mv {name} $(mktemp -dp .); fi"


def drop_caches() -> None:
    """Empties the page cache. It needs root."""
    os.sync()
    Path("/proc/sys/vm/drop_caches").write_text("3")


class Home:
    """A scratch home folder, in which command lines find `mvault`. Use it in a `with`."""

    def __init__(self) -> None:
        CACHE.mkdir(parents=True, exist_ok=True)
        self.path = Path(tempfile.mkdtemp(prefix="home-", dir=CACHE))
        self.store = self.path / ".local/share/mvault/store.mvault"
        self.variables = {
            "HOME": str(self.path),
            "XDG_RUNTIME_DIR": str(self.path),
            "PATH": f"{MVAULT.parent}:/usr/sbin:/usr/bin:/sbin:/bin",
            "LANG": "C.UTF-8",
        }

    def __enter__(self) -> "Home":
        return self

    def __exit__(self, *_) -> None:
        self.run("mvault panic")
        shell(f"rm -rf --one-file-system {self.path}")

    def run(self, command: str) -> str:
        return shell(command, env=self.variables, cwd=self.path)

    def json(self, command: str):
        return json.loads(self.run(f"{command} --json"))

    def new_vault(self, options: str = "") -> None:
        """Replaces the store, and has the agent hold it open. No timing includes this Argon2id run."""
        self.run(
            f"mvault lock; rm -f {self.store}; echo {PIN} | mvault init --pin-fd 0 --no-tpm {CHEAP_KDF} {options};"
            f"echo {PIN} | mvault unlock --pin-fd 0 --timeout 24h"
        )

    def timed(self, command: str, prepare: Union[str, Callable[[], object], None] = None) -> "Contestant":
        """A command line as a contestant. `prepare` runs before each round, untimed."""
        before = (lambda: self.run(prepare)) if isinstance(prepare, str) else prepare
        return Contestant(lambda: self.run(command), before, nullcontext if "mvault " in command else self.paused)

    def agent(self) -> Optional[Path]:
        """The folder in /proc of this home's agent."""
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                words = (process / "cmdline").read_bytes().split(b"\0")
                if words[1:3] == [b"agent", bytes(self.store.resolve())]:
                    return process
        return None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """An idle agent indexes its new files, which would take the processor from a peer."""
        agent = self.agent()
        if agent:
            os.kill(int(agent.name), signal.SIGSTOP)
        try:
            yield
        finally:
            if agent:
                os.kill(int(agent.name), signal.SIGCONT)

    def agent_peak_memory(self) -> int:
        """The most memory that this home's agent has held, in bytes."""
        return int((self.agent() / "status").read_text().split("VmHWM:")[1].split()[0]) << 10


@dataclass
class Contestant:
    run: Callable[[], object]
    prepare: Optional[Callable[[], object]] = None
    surroundings: Callable[[], ContextManager] = nullcontext

    def time(self) -> float:
        if self.prepare:
            self.prepare()
            os.sync()
        with self.surroundings():
            start = time.perf_counter()
            self.run()
            return time.perf_counter() - start


def medians(contestants: dict[str, Contestant], rounds: int = ROUNDS, shuffled: bool = False) -> dict[str, float]:
    """Lets them take turns, after one round that warms the caches."""
    order, generator, times = list(contestants), random.Random(0), []
    for _ in range(rounds + 1):
        if shuffled:
            generator.shuffle(order)
        times.append({name: contestants[name].time() for name in order})
    return {name: statistics.median(row[name] for row in times[1:]) for name in contestants}


def seconds(value: float) -> str:
    return f"{value * 1000:.1f} ms" if value < 0.1 else f"{value:.2f} s"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def report(work: str, ours: float, peer_name: str, theirs: float, target: Optional[float]) -> None:
    """One row of the table. `target` is the least ratio of the peer's time to ours."""
    verdict = "" if target is None else f"{target:.2f}x, {'met' if theirs / ours >= target else 'missed'}"
    row(work, seconds(ours), f"{peer_name} {seconds(theirs)}", f"{theirs / ours:.2f}x", verdict)


def race(work: str, ours: Contestant, peers: dict[str, tuple[Contestant, Optional[float]]], rounds: int = ROUNDS) -> None:
    """Times mvault beside peers, each with its target, and prints a row for each."""
    times = medians({"mvault": ours} | {name: one for name, (one, _) in peers.items()}, rounds)
    for name, (_, target) in peers.items():
        report(work, times["mvault"], name, times[name], target)
