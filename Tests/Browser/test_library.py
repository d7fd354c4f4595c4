"""Using an open vault: files, viewers, the journal, the scanner and backups."""

import hashlib
import zipfile
from email.message import EmailMessage

from browser import DECOY, DELETE, ENTER, REAL, RIGHT, AppTest, eventually


class LibraryTest(AppTest):
    def film(self, name, source, *options):
        self.home.run("ffmpeg", "-f", "lavfi", "-i", source, *options, name)
        return self.home.root / name

    def picture(self, name):
        return self.film(name, "testsrc=size=640x480", "-frames:v", 1)

    def test_dropped_files_are_found_sorted_sent_and_deleted(self):
        page = self.open_vault()
        for name in ["a.txt", "b.txt", "deep/ç ملف.txt"]:
            self.home.put(f"papers/{name}", f"about {name} and herons" if name == "b.txt" else name)
        page.drop(self.home.root / "papers")
        page.see("Added 3 files")
        self.assertEqual(self.home.mvault("cat", "papers/deep/ç ملف.txt").stdout.decode(), "deep/ç ملف.txt")
        page.select("a.txt", "b.txt")
        page.click("Tag")
        page.submit({"Tags to add": "tax, old"}, "Save")
        page.click("tax")
        page.see("2 items")
        page.select("a.txt")
        page.click("Move", "New folder")
        page.submit({"Name": "kept"}, "Create")
        page.find("button", "kept")
        page.click("Move here")
        page.see("Moved 1 item")
        page.click("Library")
        page.type("Search", "heron")
        page.see("1 item")
        page.click("b.txt", "Favourite", "Download")
        eventually(lambda: (page.downloads / "b.txt").exists(), "the download")
        self.assertEqual((page.downloads / "b.txt").read_text(), "about b.txt and herons")
        page.click("Close", "Favourites")
        page.select("b.txt")
        page.click("Send to another vault")
        page.submit({"PIN of the other vault": DECOY, "Remove them from this vault": True}, "Send")
        page.see("No favourites yet")
        page.click("Folders")
        page.select("papers")
        page.find(".grid").send_keys(DELETE)
        page.click("Delete")
        page.see("Deleted 1 item")
        self.assertEqual(self.home.paths(), ["kept", "kept/a.txt"])
        self.assertEqual(self.home.paths(secrets=[DECOY]), ["b.txt"])

    def test_a_long_list_stays_a_small_page_and_is_selected_whole(self):
        for number in range(3000):
            self.home.put(f"many/{number}", "")
        page = self.open_vault("many")
        page.find(".caption")
        page.find(".grid").send_keys("\ue009a")  # Ctrl+A
        page.see("3,000 selected")
        page.until("document.querySelector('.grid').scrollTo(0, 1e7) || document.querySelector('[aria-posinset=\"3000\"] .caption')")
        self.assertLess(page.script("return document.querySelectorAll('.cell').length"), 60)

    def test_moving_in_removes_the_original_and_its_traces(self):
        photo, other = self.home.put("my photo.txt", "mine"), self.home.put("other.txt", "not mine")
        thumbnails = [
            self.home.put(f".cache/thumbnails/large/{hashlib.md5(path.as_uri().encode()).hexdigest()}.png", "small")
            for path in [photo, other]
        ]
        entries = [f'<bookmark href="{path.as_uri()}"><info/></bookmark>' for path in [photo, other]]
        recents = self.home.put(".local/share/recently-used.xbel", f"<xbel>{''.join(entries)}</xbel>")
        page = self.open_vault()
        page.click("Move into vault", "my photo.txt", "Move into vault")
        page.see("Their originals are deleted")
        self.assertEqual([path.exists() for path in [photo, other, *thumbnails]], [False, True, False, True])
        self.assertEqual(recents.read_text(), f"<xbel>{entries[1]}</xbel>")
        self.assertEqual(self.home.mvault("cat", "my photo.txt").stdout, b"mine")
        self.home.mvault("add", "--move", "other.txt")
        self.assertEqual((thumbnails[1].exists(), recents.read_text()), (False, "<xbel></xbel>"))

    def test_viewers_show_seek_resume_and_unpack(self):
        picture = self.picture("1.png")
        for name in ["comic.cbz", "bundle.zip"]:
            with zipfile.ZipFile(self.home.root / name, "w") as archive:
                for number in range(1, 6):
                    archive.write(picture, f"{number}.png")
        message = EmailMessage()
        message["From"], message["Subject"] = "clerk@example.org", "Permit"
        message.set_content("It is signed.")
        message.add_attachment("stamped", filename="permit.txt")
        self.home.put("post.mbox", b"From clerk Mon Jan  5 00:00:00 2026\n" + bytes(message))
        self.film("2.webm", "testsrc=size=160x120:rate=2:duration=30")
        self.home.put("sums.csv", "Item;Cost\n" + "".join(f"row {number};1\n" for number in range(450)))
        page = self.open_vault("1.png", "2.webm", "comic.cbz", "bundle.zip", "post.mbox", "sums.csv")
        page.click("Folders")
        page.until("document.querySelector('.thumbnail .loaded')")
        page.click("1.png", "Info")
        page.see("640 × 480")
        width = page.find(".zoom img").size["width"]
        page.click("Zoom in")
        self.assertGreater(page.find(".zoom img").size["width"], 1.4 * width)
        page.press("0", RIGHT)
        page.script("arguments[0].currentTime = 25", page.find("video"))
        page.until("((video) => !video.seeking && video.currentTime === 25)(document.querySelector('video'))")
        page.click("Close", "comic.cbz")
        page.see("1 of 5")
        page.press(RIGHT, "b", RIGHT)
        page.see("3 of 5")
        page.click("Close", "bundle.zip", "Unpack into the vault")
        page.see("Added 5 files")
        page.click("Folders", "post.mbox", "Permit")
        page.see("It is signed.")
        page.click("Save into the vault")
        page.see("Made “permit.txt”")
        page.type("From", "nobody")
        page.see("0 messages")
        page.click("Close", "sums.csv")
        page.until("document.querySelector('.paper')?.scrollTo(0, 1e6) || document.querySelectorAll('tbody tr').length === 450")
        page.click("Close", "Lock")
        page.enter_pin(REAL)
        page.click("comic.cbz")
        page.see("3 of 5")
        page.click("Bookmarks", "Page 2")
        page.see("2 of 5")

    def test_tools_make_new_files_and_a_download_can_lose_its_metadata(self):
        self.picture("a.jpg")
        self.home.run("exiftool", "-overwrite_original", "-Model=Brownie", "a.jpg")
        page = self.open_vault("a.jpg", self.picture("b.png"))
        page.select("a.jpg")
        page.click("More", "Download without metadata")
        eventually(lambda: (page.downloads / "a.jpg").exists(), "the download")
        copies = [self.home.root / "a.jpg", page.downloads / "a.jpg"]
        self.assertEqual([b"Brownie" in path.read_bytes() for path in copies], [True, False])
        page.select("b.png")
        page.click("More", "Convert, resize or rotate")
        page.submit({"Format": "WebP", "Fit to width (pixels)": "320"}, "Make a copy")
        page.find(".cell", "b (resized).webp")
        self.assertEqual(self.home.json("info", "b (resized).webp")["height"], 240)
        for names in [("a.jpg", "b.png"), ("b.png",)]:
            page.select(*names)
            page.click("More", "Make a PDF", "Create")
            page.find(".cell", f"{names[0][0]}.pdf")
        page.select("a.pdf", "b.pdf")
        page.click("More", "Merge PDFs", "Merge")
        page.see("(merged)")
        page.click("Open")
        page.see("1 of 3")
        page.click("More", "Compress PDF", "Compress")
        page.see("(compressed)")

    def test_a_film_that_the_browser_cannot_play_gets_a_copy(self):
        page = self.open_vault(self.film("old.avi", "testsrc=size=161x121:rate=2:duration=2", "-c:v", "mjpeg"))
        page.click("old.avi", "Make a playable copy", "Open")
        self.assertEqual(page.find("video").get_property("duration"), 2)

    def test_a_lock_loses_neither_a_draft_nor_a_recording(self):
        page = self.open_vault(self.picture("view.png"))
        page.click("Journal", "New note")
        page.type("Title", "Walk")
        page.click("Attach", "Photos of the vault", "view.png", "Attach", "Record")
        page.see("Stop 0:02")
        page.type("Text", "To the very last letter")
        page.driver.switch_to.active_element.send_keys("\ue00al")  # Alt+L
        page.enter_pin(REAL)
        page.click("Journal")
        page.see("To the very last letter")
        page.until("document.querySelector('.note .loaded')")
        page.click(None, selector=".note")
        self.assertGreater(page.find("audio").get_property("duration"), 1)

        page.click("Record")
        page.see("Stop 0:03")
        self.home.mvault("lock")
        page.enter_pin(REAL)
        page.see("Library")
        memos = [path for path in self.home.paths() if "Voice memo" in path]
        self.assertEqual([self.home.json("info", memo)["duration"] > 1 for memo in memos], [True, True])

    def test_the_camera_scans_a_page_into_a_searchable_pdf(self):
        words = "drawtext=text='Harbour permit granted':font=DejaVu Sans:fontsize=40:x=400:y=300"
        camera = self.film(
            "camera.y4m", f"color=0x303030:size=1280x720,drawbox=330:80:640:560:white:fill,{words}", "-frames:v", 1
        )
        page = self.open_vault(flags=[f"--use-file-for-fake-video-capture={camera}"])
        page.click("Scan", "Use the camera")
        page.see("Page found")
        corner = page.script("const [{x, y}] = document.querySelector('polygon').points; return [x, y]")
        self.assertLess(abs(corner[0] - 330 / 1280) + abs(corner[1] - 80 / 720), 0.03)
        page.click("Take the photo", "Take the photo", "Done")
        page.find("button", "Top left corner").send_keys(RIGHT)
        page.click("Black and white", "Save")
        page.submit({"Name": "permit"}, "Save")
        page.find(".cell", "permit.pdf")
        self.assertEqual(self.home.json("info", "Scans/permit.pdf")["pages"], 2)
        page.select("permit.pdf")
        page.click("More", "Copy text")
        page.see("Harbour permit granted")
        page.click("Close", "More", "Split PDF", "Split")
        page.see("Made 2 files")

    def test_duplicates_go_and_a_backup_comes_back(self):
        page = self.open_vault(self.home.put("one.txt", "same"), self.home.put("two.txt", "same"))
        page.click("Storage", "Find duplicates", "Delete the copies", "Delete")
        page.see("No file is here twice")
        kept = self.home.paths()
        self.assertEqual(len(kept), 1)
        passphrase = "tulip gravel ocean mender quilt"
        page.click("Back up", "Choose this folder")
        page.find("input", "Name").clear()
        page.submit({"Name": "copy.age", "Passphrase of the backup": passphrase, "Type it again": passphrase}, "Back up")
        page.see("The last one is from")
        page.click("Lock")
        page.enter_pin(DECOY)
        page.click("Settings", "Restore a backup", "copy.age", "Continue")
        page.type("Passphrase of the backup", passphrase + ENTER)
        page.see("Added 1 file")
        self.assertEqual(self.home.paths(), kept)
