#!/usr/bin/python3
"""Extract a vault into the new folder OUT. The PIN or recovery key is a line on standard input.

Written from docs/format.md alone, to show that the page is enough. It never writes to the store.
Exit status: 0 done, 1 failed, 2 bad usage, 3 wrong PIN or key, 5 damaged data.
"""

import argparse
import hashlib
import os
import sqlite3
import struct
import sys
import unicodedata
from pathlib import Path
from typing import Iterator, NoReturn, Optional

from argon2.low_level import Type, hash_secret_raw
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from nacl.bindings import crypto_aead_xchacha20poly1305_ietf_decrypt as xchacha_open
from nacl.exceptions import CryptoError

FAILED, WRONG, DAMAGED = 1, 3, 5
PIN_RECORD, RECOVERY_RECORD, ROOT = 1, 3, 5  # Box types. A keystone's is its record's plus 1.
FILE, FOLDER, LINK = 0, 1, 2
TABLE, ROWS, LANE, SECTOR, CHUNK = 65536, 16842752, 4194304, 4096, 65520
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def fail(status: int, message: str) -> NoReturn:
    print(f"read_vault: {message}", file=sys.stderr)
    sys.exit(status)


def le64(n: int) -> bytes:
    return n.to_bytes(8, "little")


def integer(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset : offset + 8], "little")


def checksum(message: bytes) -> bytes:
    return hashlib.blake2b(message, digest_size=16).digest()


def derive(key: bytes, label: str, context: bytes = b"", n: int = 32) -> bytes:
    return hashlib.blake2b(label.encode() + b"\0" + context, key=key, digest_size=n).digest()


def open_box(key: bytes, box: bytes, associated: bytes) -> Optional[bytes]:
    try:
        return xchacha_open(box[24:], associated, box[:24], key)
    except CryptoError:
        return None


def open_gcm(key: bytes, i: int, sealed: bytes) -> Optional[bytes]:
    try:
        return AESGCM(key).decrypt(le64(i) + bytes(4), sealed, None)
    except InvalidTag:
        return None


def normalise(line: bytes) -> str:
    if not 1 <= len(line) <= 1024:
        fail(WRONG, "a secret has 1 to 1,024 bytes")
    try:
        text = unicodedata.normalize("NFKC", line.decode())
    except UnicodeDecodeError:
        fail(WRONG, "the secret is not UTF-8")
    return "".join(str(unicodedata.decimal(c, c)) for c in text)


def recovery_secret(text: str) -> bytes:
    # Bytes, because str.upper would turn some other letters into ASCII ones.
    upper = text.encode().upper().translate(bytes.maketrans(b"OIL", b"011"))
    digits = [ALPHABET.index(chr(b)) for b in upper if chr(b) in ALPHABET]
    if b"U" in upper or len(digits) != 40:
        fail(WRONG, "that is not a recovery key")
    data = int("".join(f"{d:05b}" for d in digits), 2).to_bytes(25, "big")
    if checksum(data[:20])[:5] != data[20:]:
        fail(WRONG, "the recovery key is mistyped")
    return data[:20]


def device_secret(state: Path, store_id: bytes) -> bytes:
    record = (state / store_id.hex() / "device").read_bytes()
    if record[:24] != b"mvaultDR" + store_id or checksum(record[:8176]) != record[8176:]:
        fail(DAMAGED, "the device record is damaged")
    kind = integer(record, 24)
    if kind == 1:
        return record[32:64]
    if kind != 2:
        fail(FAILED, "this store needs its TPM; use --recovery")
    key_file = Path(os.fsdecode(record[72 : 72 + integer(record, 64)])).read_bytes()
    secret = derive(hashlib.blake2b(key_file, digest_size=32).digest(), "mvault1 key file")
    if derive(secret, "mvault1 key file check") != record[32:64]:
        fail(WRONG, "wrong key file")
    return secret


class Store:
    def __init__(self, path: Path, header: Optional[bytes] = None) -> None:
        self.fd = os.open(path, os.O_RDONLY)
        copies = [header] if header else [self.read(0, 128), self.read(61440, 128)]
        whole = [h for h in copies if h[:8] == b"\x1amvault\n" and checksum(h[:112]) == h[112:]]
        if not whole:
            fail(DAMAGED, "no header")
        self.header, self.id = whole[0], whole[0][16:32]
        if integer(self.header, 8) != 1:
            fail(FAILED, "unknown format version")

    def read(self, offset: int, size: int) -> bytes:
        return os.pread(self.fd, size, offset).ljust(size, b"\0")

    def boxes(self, key: bytes, kind: int, offsets: list[int], size: int) -> list[bytes]:
        """The plaintexts of those boxes that open."""
        tried = (open_box(key, self.read(o, size), self.id + bytes([kind]) + le64(o)) for o in offsets)
        return [plain for plain in tried if plain]

    def pin_locator(self, pin: str, state: Path) -> bytes:
        memory, passes, lanes, portable = struct.unpack_from("<4Q", self.header, 64)
        if not (19 <= memory <= 4096 and 2 <= passes <= 64 and lanes == 4 and portable <= 1):
            fail(DAMAGED, "the header is out of range")
        salt = self.header[32:64]
        key = hash_secret_raw(pin.encode(), salt, passes, 1024 * memory, lanes, 32, Type.ID, 0x13)
        if not portable:
            key = derive(device_secret(state, self.id), "mvault1 device", key)
        return derive(key, "mvault1 pin record", n=48)

    def versions(self, locator: bytes, kind: int) -> set[bytes]:
        cells: list[int] = []
        counter = 0
        while len(set(cells)) < 20:
            numbers = derive(locator[:16], "mvault1 cells", le64(counter), 64)
            cells += [n % 131072 for n in struct.unpack("<16I", numbers)]
            counter += 1
        offsets = [TABLE + 128 * cell for cell in list(dict.fromkeys(cells))[:20]]
        return set(self.boxes(locator[16:], kind, offsets, 128))

    def root_at(self, master: bytes, anchor: int, side: int) -> Optional[bytes]:
        lane = ROWS + LANE * (2 * anchor + (side == 1))
        offsets = [lane + SECTOR, lane + LANE - SECTOR]
        copies = self.boxes(derive(master, "mvault1 root"), ROOT, offsets, SECTOR)
        return max(copies, key=lambda root: integer(root, 0), default=None)

    def root(self, master: bytes, homes: list[tuple[int, int]]) -> bytes:
        for home in homes:
            if root := self.root_at(master, *home):
                # A vault that has not moved names this same place, so it needs no special case.
                return self.root_at(master, integer(root, 8), integer(root, 16)) or root
        fail(DAMAGED, "no root opens")

    def root_by_record(self, locator: bytes, kind: int) -> bytes:
        for record in self.versions(locator, kind):
            for keystone in self.versions(record[:48], kind + 1):
                return self.root(keystone[:32], [(integer(keystone, 32), integer(keystone, 40))])
        fail(WRONG, "wrong PIN or recovery key")

    def root_by_search(self, master: bytes) -> bytes:
        lanes = -((ROWS - os.fstat(self.fd).st_size) // LANE)  # Rounded up: it may be cut short.
        return self.root(master, [divmod(lane, 2) for lane in range(lanes)])


class Vault:
    def __init__(self, store: Store, root: bytes) -> None:
        self.store, self.side = store, integer(root, 16)
        count, height = integer(root, 56), integer(root, 64)
        blocks = self.blocks(root[72:152], height)
        self.catalog = sqlite3.connect(":memory:")  # On disk, it would leak every name and key.
        self.catalog.deserialize(b"".join(next(blocks) for _ in range(count)))

    def read(self, address: int, size: int) -> bytes:
        slot, within = divmod(address, 1023 * SECTOR)
        lane = slot if self.side == 2 else 2 * slot + self.side
        return self.store.read(ROWS + LANE * lane + SECTOR + within, size)

    def block(self, pointer: bytes) -> bytes:
        key, sector0, tag0, sector1, tag1 = struct.unpack("<32sQ16sQ16s", pointer)
        if sector0 == sector1:
            return pointer[:1] * SECTOR
        return (
            open_gcm(key, 0, self.read(sector0 * SECTOR, SECTOR) + tag0)
            or open_gcm(key, 1, self.read(sector1 * SECTOR, SECTOR) + tag1)
            or fail(DAMAGED, "both copies of a catalog block are damaged")
        )

    def blocks(self, pointer: bytes, height: int) -> Iterator[bytes]:
        block = self.block(pointer)
        if height == 0:
            yield block
            return
        for entry in range(51):
            yield from self.blocks(block[80 * entry : 80 * entry + 80], height - 1)

    def write_file(self, item: int, size: int, name: bytes) -> None:
        query = "SELECT start, position, length, skip, run_length, key FROM slices WHERE item = ?"
        with open(name, "xb") as file:
            for start, position, length, skip, run_length, key in self.catalog.execute(query, [item]):
                run = start - skip - 16 * (skip // CHUNK)
                file.seek(position)
                for i in range(skip // CHUNK, (skip + length - 1) // CHUNK + 1):
                    n = min(CHUNK, run_length - CHUNK * i)
                    chunk = open_gcm(key, i, self.read(run + 65536 * i, n + 16))
                    if chunk is None:
                        fail(DAMAGED, f"{os.path.abspath(os.fsdecode(name))!r} is damaged")
                    file.write(chunk[max(0, skip - CHUNK * i) : skip + length - CHUNK * i])
            file.truncate(size)  # What no slice covers is zeros.

    def extract(self, folder: int, out: bytes) -> None:
        # Everything is created exclusively, so nothing is ever written through a link.
        os.mkdir(out, 0o700)
        os.chdir(out)  # A whole path can be longer than the kernel accepts.
        query = "SELECT name, id, kind, size, mode, modified, modified_ns, target FROM items WHERE parent = ?"
        for name, item, kind, size, mode, seconds, ns, target in self.catalog.execute(query, [folder]):
            if name in (b"", b".", b"..") or b"/" in name or b"\0" in name or not FILE <= kind <= LINK:
                fail(DAMAGED, f"bad item {name!r}")
            if kind == FILE:
                self.write_file(item, size, name)
            elif kind == FOLDER:
                self.extract(item, name)
            else:
                os.symlink(target, name)
            # Last, because filling a folder needs write permission and changes its time.
            if kind != LINK:
                os.chmod(name, mode)
            os.utime(name, ns=(seconds * 10**9 + ns,) * 2, follow_symlinks=False)
        os.chdir("..")


def main() -> None:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "mvault"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, metavar="STORE")
    parser.add_argument("out", type=os.fsencode, metavar="OUT")
    parser.add_argument("--state", type=Path, default=state, metavar="DIR", help="the folder with ID/device")
    parser.add_argument("--recovery", action="store_true", help="the secret is a recovery key")
    parser.add_argument("--blob", type=Path, metavar="FILE", help="use a recovery blob; implies --recovery")
    args = parser.parse_args()
    secret = normalise(sys.stdin.buffer.readline().removesuffix(b"\n").removesuffix(b"\r"))

    if args.blob:
        key, box = derive(recovery_secret(secret), "mvault1 recovery blob"), args.blob.read_bytes()
        blob = len(box) == 200 and open_box(key, box, b"") or fail(WRONG, "the key does not open this blob")
        store = Store(args.store, header=blob[:128])
        root = store.root_by_search(blob[128:])
    elif args.recovery:
        store = Store(args.store)
        locator = derive(recovery_secret(secret), "mvault1 recovery record", n=48)
        root = store.root_by_record(locator, RECOVERY_RECORD)
    else:
        store = Store(args.store)
        root = store.root_by_record(store.pin_locator(secret, args.state), PIN_RECORD)
    Vault(store, root).extract(0, args.out)


if __name__ == "__main__":
    try:
        main()
    except (OSError, sqlite3.Error) as error:
        fail(FAILED, str(error))
