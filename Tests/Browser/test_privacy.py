"""What the page, the browser and a coercer may not keep or learn."""

import re
import socket

from browser import DECOY, DURESS, ESCAPE, REAL, AppTest, Browser, Home, eventually

MARKER = "zq7marker"


class PrivacyTest(AppTest):
    def test_it_covers_locks_and_panics(self):
        page = self.open_vault(self.home.put("secret.txt", "mine"))
        page.click("secret.txt")
        page.see("mine")
        opacities = "return [...document.querySelectorAll('.shell, .viewer')].map((one) => getComputedStyle(one).opacity)"
        self.assertEqual(page.script(f"dispatchEvent(new Event('blur')); {opacities}"), ["0", "0"])
        self.assertEqual(page.script(f"dispatchEvent(new Event('focus')); {opacities}"), ["1", "1"])

        def unlock_after(cause):
            cause()
            page.see("Enter your PIN")
            self.assertNotIn("secret", page.driver.page_source)
            page.enter_pin(REAL)
            page.see("secret.txt")

        def leave():
            first = page.driver.current_window_handle
            page.driver.switch_to.new_window("tab")
            eventually(lambda: not self.home.is_unlocked(), "a lock when hidden")
            page.driver.switch_to.window(first)

        unlock_after(lambda: self.home.mvault("lock"))
        unlock_after(lambda: self.home.mvault("unlock", secrets=[DECOY]))
        unlock_after(leave)
        unlock_after(page.driver.refresh)
        page.press(ESCAPE, ESCAPE)
        page.see("Closed")
        eventually(lambda: not self.home.is_unlocked(), "a lock by panic")

    def test_a_browser_that_dies_locks_the_vault(self):
        page = self.open_vault()
        page.see("Your vault is empty")
        self.home.run("pkill", "-KILL", "-f", f"user-data-dir={page.profile}")
        del self.page
        eventually(lambda: not self.home.is_unlocked(), "a lock")

    def test_the_browser_keeps_nothing(self):
        self.home.run("ffmpeg", "-f", "lavfi", "-i", "testsrc", "-frames:v", 1, "plain.jpg")
        picture = self.home.put(f"{MARKER}.jpg", (self.home.root / "plain.jpg").read_bytes() + MARKER.encode())
        page = self.open_vault(picture, self.home.put(f"{MARKER}.txt", MARKER))
        page.type("Search", MARKER)
        page.click(f"{MARKER}.jpg")
        page.find(".zoom img")
        page.click("Close", f"{MARKER}.txt", "More", "Tag")
        page.submit({"Tags": MARKER}, "Save")
        page.click("Close", "Journal", "New note")
        page.submit({"Title": MARKER, "Text": MARKER}, "Done")
        page.find(".note")
        addresses = page.script("return [document.title, location.href, ...performance.getEntries().map((one) => one.name)]")
        self.assertGreater(len([one for one in addresses if "/content/" in one]), 1)
        self.assertNotIn(MARKER, " ".join(addresses))
        self.assertEqual(page.script("return [Object.keys(sessionStorage), localStorage.length, document.cookie]"), [["launch"], 0, ""])
        page.click("Lock")
        page.enter_pin(REAL)
        page.see("Library")
        # The search below must be able to find what a page does leave.
        page.script("localStorage.setItem('control', 'zq7control')")
        page.driver.quit()
        del self.page

        def holders(text):
            forms = [text.encode(), text.encode("utf-16-le")]
            files = [path for path in page.profile.rglob("*") if path.is_file()]
            return [path for path in files if any(form in path.read_bytes() for form in forms)]

        eventually(lambda: self.home.run("pgrep", "-f", f"user-data-dir={page.profile}", check=False).returncode, "its end")
        self.assertNotEqual(holders("zq7control"), [])
        self.assertEqual(holders(MARKER) + holders(REAL), [])

    def test_stored_markup_neither_runs_nor_loads(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        address = f"http://localhost:{listener.getsockname()[1]}/"
        markup = f"<script>document.title = 'ran'</script><img src='{address}' onerror=\"document.title = 'ran'\">"
        name = "<img src=x onerror=document.title='ran'>.html"
        files = {
            name: f"<html><body>page {markup}",
            "drawing.svg": f"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><image href='{address}'/>"
            "<script>document.title = 'ran'</script></svg>",
            "post.mbox": f"From a Mon Jan  5 00:00:00 2026\nSubject: Hello\nContent-Type: text/html\n\n{markup}<p>letter</p>\n",
        }
        page = self.open_vault(*[self.home.put(*file) for file in files.items()])
        page.click(name)
        page.find(".paper")
        page.click("Close", "drawing.svg")
        page.find(".view > :not(progress)")
        page.click("Close", "post.mbox", "Hello")
        page.see("letter")
        self.assertEqual(page.driver.title, "mvault")
        listener.setblocking(False)
        self.assertRaises(BlockingIOError, listener.accept)

    def test_the_decoy_looks_the_same_whatever_its_twin_does(self):
        page = Browser(self.home.root)
        self.addCleanup(page.driver.quit)

        def screens(home, pin):
            home.mvault("add", home.put("shopping.txt", "milk"), secrets=[DECOY])
            page.driver.get(home.json("ui", "--no-browser")["url"])
            page.see("Enter your PIN")
            seen = [page.text()]
            page.enter_pin(pin)
            for steps, last in [
                (["Library"], "1 item"), (["Journal"], "is empty"), (["Storage"], "None yet"), (["Settings"], "Theme"),
                (["Settings", "Advanced"], "Wipe"), (["Settings", "Activity log"], "Unlocked"),
                (["Settings", "What protects this vault"], "An open vault"),
            ]:  # fmt: skip
                page.click(*steps)
                page.see(last)
                seen.append(page.text().replace(str(home.root), ""))
            # The time of day, and the room on a disk that others use too.
            return [re.sub(r"\w+ \d+, \d{4}, .*|.* free", "", text) for text in seen]

        self.home.initialize(DECOY)
        busy = Home()
        self.addCleanup(busy.remove)
        busy.initialize(REAL, DECOY)
        busy.mvault("add", busy.put("large", bytes(range(256)) * 50_000), secrets=[REAL])
        busy.mvault("duress", "set", "--yes", secrets=[REAL, DECOY, DURESS])
        self.assertEqual(screens(busy, DURESS), screens(self.home, DECOY))
