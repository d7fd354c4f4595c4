"""Who the server answers, and what it refuses."""

import os
import random
import re
import subprocess
import unittest
from contextlib import suppress
from pathlib import Path

from browser import DECOY, PROJECT, REAL, WRONG, AppTest, eventually
from client import Client


class ServerTest(AppTest):
    def setUp(self):
        super().setUp()
        self.content = random.Random(1).randbytes(300_000)
        self.home.initialize(REAL, DECOY)
        self.home.mvault("add", self.home.put("film", self.content), secrets=[REAL])
        self.client = Client(self.home.json("ui", "--no-browser")["url"])

    def test_other_sites_cannot_spend_attempts(self):
        strangers = [
            {"X-Launch": None}, {"X-Launch": "0" * 48}, {"Origin": "http://example.org"}, {"Origin": "http://localhost:1"},
            {"Origin": "null"}, {"Host": f"example.org:{self.client.port}"}, {"Sec-Fetch-Site": "same-site"},
        ]  # fmt: skip
        for headers in strangers:
            for pin in [WRONG, REAL]:
                self.assertEqual(self.client.post("unlock", pin, headers=headers).status, 403, headers)
        self.assertFalse(self.home.is_unlocked())
        self.assertEqual(list(self.client.enter(REAL).ids()), ["film"])

    @unittest.skipUnless(os.getuid() == 0, "only root can act as another user")
    def test_another_user_is_not_answered_even_with_the_secret(self):
        ask = ["curl", "-sf", "-H", f"X-Launch: {self.client.secret}", "-d", "{}", f"localhost:{self.client.port}/api/state"]
        answers = [subprocess.run(ask, user=user, capture_output=True, env={"PATH": "/usr/bin"}).stdout for user in [0, 65534]]
        self.assertEqual([bool(answer) for answer in answers], [True, False])

    def test_the_secret_is_in_no_argument_or_variable(self):
        self.client.enter(REAL)
        found = self.home.run("sh", "-c", "cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ", check=False).stdout
        self.assertIn(b"porter", found)
        self.assertNotIn(self.client.secret.encode(), found)

    @unittest.skipUnless(os.getuid() == 0, "only root can read these processes")
    def test_no_process_keeps_a_name_or_pin_after_a_lock(self):
        def holders():
            found = []
            for process in Path("/proc").glob("[0-9]*"):
                with suppress(OSError), open(process / "mem", "rb") as memory:
                    if bytes(self.home.root) not in (process / "environ").read_bytes():
                        continue
                    for start, end in re.findall(r"^(\w+)-(\w+) rw", (process / "maps").read_text(), re.M):
                        memory.seek(int(start, 16))
                        if re.search(b"zq7marker|" + REAL.encode(), memory.read(int(end, 16) - int(start, 16))):
                            found.append(process)
            return found

        self.client.enter(REAL).call("note/save", title="zq7marker")
        self.assertNotEqual(holders(), [])
        self.client.call("lock")
        del self.client.headers["X-Visit"]
        eventually(lambda: not holders(), "an end of every holder")
        self.assertTrue(self.client.call("state")["hasStore"])

    def test_nothing_of_one_unlock_works_in_the_next(self):
        client = self.client.enter(REAL)
        stale, address = dict(client.headers), f"/content/{client.key}/download/{client.ids()['film']}"
        head = client.upload_head("late", 2)
        upload = client.connect()
        upload.request("POST", "/api/upload", head + b"1", {**stale, "Content-Length": len(head) + 2})
        for pin in [DECOY, REAL]:
            self.home.mvault("unlock", secrets=[pin])
            self.assertEqual(client.request(address).status, 401)
            self.assertEqual(client.post("tags", headers=stale).status, 401)
            self.assertEqual(client.request("/api/upload", client.upload_head("late", 0), stale).status, 401)
            self.assertNotIn("late", self.home.paths())
        upload.close()
        invited = Client(self.home.json("ui", "--no-browser")["url"])
        self.assertEqual([invited.post("redeem", ticket=invited.ticket).status for _ in range(2)], [200, 401])

    def test_content_comes_in_ranges_and_cannot_run_or_be_kept(self):
        client = self.client.enter(REAL)
        address = f"/content/{client.key}/play/{client.ids()['film']}"
        for asked, status, part in [
            ("bytes=65519-65521", 206, slice(65519, 65522)), ("bytes=-10", 206, slice(-10, None)),
            ("bytes=299990-999999", 206, slice(299990, None)), ("bytes=300000-", 416, slice(0)), ("lines=1", 200, slice(None)),
        ]:  # fmt: skip
            response = client.request(address, headers={"Range": asked})
            self.assertEqual((response.status, response.data), (status, self.content[part]), asked)
        self.assertEqual(response.headers["Cache-Control"], "no-store")
        self.assertIn("sandbox", response.headers["Content-Security-Policy"])

    def test_bad_requests_are_refused_and_harm_nothing(self):
        client = self.client.enter(REAL)
        film = client.ids()["film"]
        self.assertEqual(client.request("/api/unlock", b"", {"Content-Length": 1 << 30}).status, 413)
        self.assertEqual(client.request("/api/upload", client.upload_head("short", 9) + b"1").status, 400)
        self.assertNotEqual(client.request("/api/upload", client.upload_head("..", 0)).status, 200)
        source = "".join(path.read_text() for path in Path(PROJECT, "Sources/VaultWeb/Routes").iterdir())
        routes = set(re.findall(r'(?:Route|action|tool)\(\s*"([a-z0-9/-]+)"', source))
        self.assertGreater(len(routes), 60)
        names = set(re.findall(r'(?:optional|value|number|flag|choice)\(\s*"(\w+)"', source))
        values = [0, -1, 2**63 - 1, -(2**63), 1.5, "", "x", "\0", True, [], [-1], ["x"], [{}], {}]
        generator = random.Random(2)
        # These end the visit, wait, remove the file, or reach outside the test's home.
        for route in sorted(routes - {"lock", "panic", "watch", "remove", "subjects", "reminder", "settings", "rename"}):
            self.assertEqual(client.request(f"/api/{route}", b"{").status, 400, route)
            for value in generator.sample(values, 3) + [2**63 - 1]:
                fields = {**dict.fromkeys(names - {"name"}, value), "id": film, "ids": [film], "folder": "0"}
                self.assertIn(client.post(route, **fields).status, [200, 400, 401, 403, 404, 409], (route, value))
        self.assertEqual(list(client.ids()), ["film"])
        self.assertEqual(self.home.mvault("cat", "film").stdout, self.content)
