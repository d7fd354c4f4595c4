"""The mount beside gocryptfs. Every run ends synced, and every read starts with empty caches."""

import os

from harness import Contestant, Home, cached, drop_caches, large_file, peer, race, shell, small_files

# One process, one request at a time, at the same places for both.
FIO = "fio --name=random --filename={0}/large --size=1g --io_size=64m --bs=4k --ioengine=psync --randseed=1"


class Folder:
    """A mounted folder that can be made anew, and mounted again."""

    def __init__(self, home: Home, name: str, create, mount: str, unmount: str) -> None:
        self.home, self.name, self.create, self.mount, self.unmount = home, name, create, mount, unmount

    def close(self) -> None:
        self.home.run(f"if mountpoint -q {self.name}; then {self.unmount}; fi")

    def empty(self) -> None:
        self.close()
        self.create()
        self.home.run(self.mount)

    def chill(self) -> None:
        """Leaves nothing of the content in the kernel or the serving process."""
        self.close()
        drop_caches()
        self.home.run(f"{self.mount}; tar --version; fio --version; ls --version")

    def timed(self, command: str, prepare) -> Contestant:
        # mvault commits on an fsync of the folder. gocryptfs leaves its files in the page cache.
        return self.home.timed(f"{command.format(self.name)}; sync {self.name}; sync -f .", prepare)


def main() -> None:
    gocryptfs, large = peer("gocryptfs"), large_file()
    archive = cached("small.tar", lambda path: shell(f"tar -cf {path} -C {small_files()} ."))
    write, unpack = f"dd if={large} of={{0}}/large bs=1M", f"mkdir {{0}}/tree; tar -xf {archive} -C {{0}}/tree"
    only = os.environ.get("MVAULT_BENCH_ONLY", "")

    with Home() as home:
        password = "-q -extpass 'echo password'"
        new_cipher = f"rm -rf cipher; mkdir -p cipher theirs; {gocryptfs} -init -scryptn 10 {password} cipher"
        ours = Folder(home, "ours", home.new_vault, "mvault mount ours", "mvault unmount ours")
        theirs = Folder(
            home, "theirs", lambda: home.run(new_cipher),
            f"{gocryptfs} -nosyslog {password} cipher theirs >/dev/null 2>&1", "fusermount3 -u theirs",
        )

        def compare(work: str, command: str, prepare, target: float = 2.0, holding: str = "") -> None:
            if only not in work:
                return
            for folder in (ours, theirs) if holding else ():
                fill(folder, holding)
            pair = [folder.timed(command, lambda folder=folder: prepare(folder)) for folder in (ours, theirs)]
            race(work, pair[0], {"gocryptfs": (pair[1], target)})

        def fill(folder: Folder, command: str) -> None:
            folder.empty()
            home.run(f"{command.format(folder.name)}; sync {folder.name}")

        def fill_and_chill(folder: Folder) -> None:
            fill(folder, unpack)
            folder.chill()

        try:
            compare("Write 1 GiB", write, Folder.empty)
            compare("Read 1 GiB", "dd if={0}/large of=/dev/null bs=1M", Folder.chill, holding=write)
            compare("16,384 random 4 KiB reads in 1 GiB", f"{FIO} --rw=randread", Folder.chill, 1.0, write)
            compare("16,384 random 4 KiB writes in 1 GiB", f"{FIO} --rw=randwrite", Folder.chill, 1.0, write)
            compare("Unpack 20,000 small files", unpack, Folder.empty)
            compare("Read 20,000 small files", "tar -cf - -C {0} tree | cat >/dev/null", Folder.chill, holding=unpack)
            compare("`ls -lR` of 20,000 small files", "ls -lR {0} >/dev/null", Folder.chill, holding=unpack)
            compare("`rm -r` of 20,000 small files", "rm -r {0}/tree", fill_and_chill)
        finally:
            ours.close()
            theirs.close()
