"""The mount beside gocryptfs. Every run ends synced, and every read starts with empty caches."""

from harness import PIN, Contestant, Home, cached, drop_caches, large_file, peer, race, set_aside, shell, small_files

# One process, one request at a time, at the same places for both.
FIO = "fio --name=random --filename={0}/large --size=1g --io_size=64m --bs=4k --ioengine=psync --randseed=1"


class Folder:
    """A mounted folder that can be made anew, and mounted again. Commands call it {0}."""

    def __init__(self, home: Home, name: str, create, mount: str, unmount: str) -> None:
        self.home, self.name, self.create, self.mount, self.unmount = home, name, create, mount, unmount

    def run(self, command: str) -> None:
        # mvault commits on an fsync of the folder. gocryptfs leaves its files in the page cache.
        self.home.run(f"{command.format(self.name)}; sync {self.name}; sync -f .")

    def close(self) -> None:
        self.home.run(f"if mountpoint -q {self.name}; then {self.unmount}; fi")

    def empty(self) -> None:
        self.create()
        self.home.run(self.mount)

    def chill(self) -> None:
        """Leaves nothing of the content in the kernel or the serving process, but loads the tools."""
        self.close()
        drop_caches()
        self.home.run(f"{self.mount}; for tool in tar fio ls rm dd cat sync; do $tool --version; done")


def compare(work: str, command: str, holding: str = "", consumes: bool = False, target: float = 2.0) -> None:
    """Races `command` in an empty folder, or in one that `holding` filled."""

    def prepare(folder: Folder) -> None:
        # An idle agent would examine its new files, and so slow the peer.
        for other in folders:
            other.close()
        if folder.name not in filled:
            folder.empty()
        if holding:
            if folder.name not in filled:
                folder.run(holding)
            if not consumes:
                filled.add(folder.name)
            folder.chill()

    filled = set()
    gocryptfs = f"{peer('gocryptfs')} -q -extpass 'echo password'"
    with Home() as home:
        new_cipher = f"{set_aside('cipher')}; mkdir -p cipher theirs; {gocryptfs} -init -scryptn 10 cipher"
        folders = [
            Folder(home, "ours", home.new_vault, f"mvault mount ours --pin-fd 0 <<< {PIN}", "mvault unmount ours; mvault lock"),
            Folder(home, "theirs", lambda: home.run(new_cipher), f"{gocryptfs} cipher theirs &>/dev/null", "fusermount3 -u theirs"),
        ]
        ours, theirs = (Contestant(lambda one=one: one.run(command), lambda one=one: prepare(one)) for one in folders)
        try:
            race(f"Mount: {work}", ours, {"gocryptfs": (theirs, target)})
        finally:
            for folder in folders:
                folder.close()


def write_large() -> str:
    return f"dd if={large_file()} of={{0}}/large bs=1M"


def unpack_small() -> str:
    archive = cached("small.tar", lambda path: shell(f"tar -cf {path} -C {small_files()} ."))
    return f"mkdir {{0}}/tree; tar -xf {archive} -C {{0}}/tree"


def bench_write() -> None:
    compare("write 1 GiB", write_large())


def bench_read() -> None:
    compare("read 1 GiB", "dd if={0}/large of=/dev/null bs=1M", write_large())


def bench_random_read() -> None:
    compare("16,384 random 4 KiB reads in 1 GiB", f"{FIO} --rw=randread", write_large(), target=1.0)


def bench_random_write() -> None:
    compare("16,384 random 4 KiB writes in 1 GiB", f"{FIO} --rw=randwrite", write_large(), target=1.0)


def bench_unpack() -> None:
    compare("unpack 20,000 small files", unpack_small())


def bench_read_small() -> None:
    compare("read 20,000 small files", "tar -cf - -C {0} tree | cat >/dev/null", unpack_small())


def bench_list() -> None:
    compare("`ls -lR` of 20,000 files", "ls -lR {0} >/dev/null", unpack_small())


def bench_remove() -> None:
    compare("`rm -r` of 20,000 files", "rm -r {0}/tree", unpack_small(), consumes=True)
