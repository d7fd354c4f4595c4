"""Adding, reading and unlocking, through the command line."""

from harness import GIB, MIB, PIN, Contestant, Home, drop_caches, large_file, medians, peer
from harness import PROJECT, photo_sized_files, race, report, row, set_aside, shell, small_files, warm


def age_commands(home: Home) -> tuple[str, str]:
    """Encrypting and decrypting with a key, which needs no KDF."""
    age = peer("age")
    home.run(f"{age}-keygen -o key")
    return f"{age} -e -i key", f"{age} -d -i key"


def bench_add() -> None:
    source = large_file()
    with Home() as home:
        encrypt, _ = age_commands(home)
        age = home.timed(f"{encrypt} -o out {source}; sync out", "rm -f out")
        raw = home.timed("dd if=/dev/zero of=raw bs=8M count=256 oflag=direct conv=fsync", "rm -f raw")
        for place, options, peers in [
            ("`--single`", "--single", {"age": (age, 3)}),
            ("reserved space", "--size 1100M", {"age": (age, 3)}),
            ("a growing pair", "", {"age": (age, 1.5), "2 GiB raw": (raw, 1 / 1.15)}),
        ]:
            race(f"Add 1 GiB to {place}", home.timed(f"mvault add {source}", lambda: home.new_vault(options)), peers)


def bench_photos() -> None:
    source = photo_sized_files()
    with Home() as home:
        encrypt, _ = age_commands(home)
        age = home.timed(f"tar -C {source} -c . | {encrypt} -o out; sync out", "rm -f out")
        race("Add 300 photos, 1 GB", home.timed(f"mvault add {source}", home.new_vault), {"tar and age": (age, 2)})
        home.new_vault("--single")
        home.run(f"mvault add {source}")
        plain = sum(path.stat().st_size for path in source.rglob("*.jpg"))
        extra = (home.store.stat().st_size - 32 * MIB) / plain - 1
        verdict = "met" if extra <= 0.02 else "missed"
        row("Disk for them, `--single`, past 32 MiB", f"{extra:+.1%}", "the plain files", "", f"+2%, {verdict}")


def restic_command() -> str:
    return f"RESTIC_PASSWORD=x {peer('restic')} -q -r repo"


def bench_small() -> None:
    source = small_files()
    with Home() as home:
        encrypt, _ = age_commands(home)
        restic = restic_command()
        rclone = f"{peer('rclone')} --crypt-remote crypt --crypt-password $({peer('rclone')} obscure x)"
        times = medians(
            {
                "add": home.timed(f"mvault add {source}", home.new_vault),
                "restic": home.timed(f"{restic} backup {source}; sync -f repo", f"rm -rf repo .cache; {restic} init"),
                # Opening the repository is restic's KDF and little else.
                "kdf": home.timed(f"{restic} --no-lock cat config"),
                "rclone": home.timed(f"{rclone} copy {source} :crypt:; sync -f crypt", set_aside("crypt")),
                # rclone drops what it has read from the page cache.
                "tar": home.timed(f"tar -C {source} -c . | {encrypt} -o out; sync out", lambda: (home.run("rm -f out"), warm(source))),
            }
        )
    work = "Add 20,000 small files"
    report(work, times["add"], "restic", times["restic"], 5)
    report(work, times["add"], "restic less its KDF", times["restic"] - times["kdf"], None)
    report(work, times["add"], "rclone", times["rclone"], 5)
    report(work, times["add"], "tar and age", times["tar"], 1)


def bench_get() -> None:
    source, one = small_files(), "folder-61/file-12345.txt"
    with Home() as home:
        restic = restic_command()
        home.new_vault()
        home.run(f"mvault add {source}; mvault index --quick || true; {restic} init; {restic} backup {source}")
        times = medians(
            {
                "kdf": home.timed(f"{restic} --no-lock cat config"),
                "dump": home.timed(f"{restic} --no-lock dump latest {source}/{one}"),
                "cat": home.timed(f"mvault cat small/{one}"),
                # The shell's start drops out of restic's difference, so it is taken out of ours too.
                "shell": home.timed(":"),
            },
            rounds=21,
        )
        report("Read one of 20,000 files", times["cat"] - times["shell"], "`restic dump` less its KDF", max(0, times["dump"] - times["kdf"]), 10)
        listing = "for round in {1..20}; do %s/folder-7; done"
        race("`ls` of 200 files, 20 times", home.timed(listing % "mvault ls small"), {"ls": (home.timed(listing % f"ls {source}"), 0.1)})
        copy = home.timed(f"cp -r {source} copy; sync -f copy", set_aside("copy"))
        race("`get` 20,000 small files", home.timed("mvault get small --out got", set_aside("got")), {"`cp -r`": (copy, 1 / 1.2)})


def bench_read() -> None:
    source = large_file()
    with Home() as home:
        encrypt, decrypt = age_commands(home)
        home.new_vault()
        home.run(f"mvault add {source}; {encrypt} -o out {source}")
        ours, age = f"mvault cat {source.name} >/dev/null", f"{decrypt} out >/dev/null"

        def chill() -> None:
            drop_caches()
            home.run(f"mvault version; {peer('age')} --version")

        race("Read 1 GiB, warm cache", home.timed(ours), {"age": (home.timed(age), 2)})
        race("Read 1 GiB, cold cache", home.timed(ours, chill), {"age": (home.timed(age, chill), 2)})


def bench_backup() -> None:
    for name, source in [("1 GiB", large_file(GIB)), ("20,000 small files", small_files())]:
        with Home() as home:
            encrypt, _ = age_commands(home)
            recipient = home.run(f"{peer('age')}-keygen -y key").strip()
            home.new_vault()
            home.run(f"mvault add {source}")
            age = home.timed(f"tar -C {source.parent} -c {source.name} | {encrypt} -o out; sync out", "rm -f out")
            race(f"Back up {name}", home.timed(f"mvault backup out --recipient {recipient}", "rm -f out"), {"tar and age": (age, 1)})


def bench_unlock() -> None:
    """At the default cost. The duress PIN is armed against a vault that is not timed."""
    shell(f"{PROJECT}/scripts/install-packages peers")
    from argon2.low_level import Type, hash_secret_raw

    def unlock(home: Home, pin: str) -> Contestant:
        return home.timed(f"mvault unlock --pin-fd 0 <<< {pin}", "mvault lock")

    def with_pins(command: str, *pins: str) -> str:
        return f"printf '%s\\n' {' '.join(pins)} | mvault {command} --pin-fd 0"

    with Home() as home, Home() as crowded:
        home.run(with_pins("init --no-tpm --decoy", PIN, "750264"))
        home.run(with_pins("create", "918374"))
        home.run(with_pins("duress set --yes", "918374", "750264", "306158"))
        crowded.run(with_pins("init --no-tpm", PIN))
        for number in range(19):
            crowded.run(with_pins("create", str(583920 + number)))
        home.run("mvault lock")
        with Home() as lone:
            lone.run(with_pins("init --no-tpm", PIN))
            times = medians(
                {
                    "argon2": Contestant(lambda: hash_secret_raw(PIN.encode(), bytes(32), 4, 256 << 10, 4, 32, Type.ID)),
                    "real": unlock(home, PIN),
                    "decoy": unlock(home, "750264"),
                    "duress": unlock(home, "306158"),
                    "one": unlock(lone, PIN),
                    "twenty": unlock(crowded, PIN),
                },
                rounds=31,
                shuffled=True,
            )
    report("Unlock", times["real"], "Argon2id alone", times["argon2"], 1 / 1.1)
    for work, names in [("Unlock: real, decoy, duress", ["real", "decoy", "duress"]), ("Unlock: 1 vault, 20 vaults", ["one", "twenty"])]:
        spread = max(times[name] for name in names) / min(times[name] for name in names) - 1
        shown = ", ".join(f"{times[name] * 1000:.0f}" for name in names)
        row(work, f"{shown} ms", "each other", f"{spread:.1%} apart", f"2%, {'met' if spread < 0.02 else 'missed'}")
