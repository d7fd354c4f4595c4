"""Drives the real binary's web app in headless Chromium, by the words that a user sees."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service

PROJECT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("MVAULT_BINARY", PROJECT / ".build/debug/mvault")).resolve()
REAL, DECOY, PARTNER, DURESS, NEW, WRONG = "482913", "750264", "918374", "306158", "593817", "204871"
ENTER, ESCAPE, TAB, RIGHT, DELETE = "\ue007", "\ue00c", "\ue004", "\ue014", "\ue017"

# Only the top dialog can be reached. A name is a label, or else the first line of the text.
FIND = """
const [selector, wanted] = arguments;
const top = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
const plain = (text) => (text ?? '').replace(/[\\u2068\\u2069]/g, '').trim().split('\\n')[0];
return [...top.querySelectorAll(selector)].find((one) => one.checkVisibility() && !one.matches(':disabled')
  && (wanted === null || [one.ariaLabel, one.innerText, one.labels?.[0]?.innerText].map(plain).includes(wanted)));
"""


def eventually(condition, what, seconds=40):
    """Polls until the condition gives something true, and returns that."""
    end, cause = time.monotonic() + seconds, ""
    while time.monotonic() < end:
        try:
            if value := condition():
                return value
        except WebDriverException as error:  # The page may be loading again.
            cause = error.msg
        time.sleep(0.02)
    raise AssertionError(f"never happened: {what() if callable(what) else what} {cause}")


class Home:
    """A home folder of its own, with the command line."""

    def __init__(self):
        self.root = Path(tempfile.mkdtemp(prefix="mvault-test-"))
        (self.root / "run").mkdir(mode=0o700)
        self.variables = {
            "HOME": str(self.root),
            "XDG_RUNTIME_DIR": str(self.root / "run"),
            "PATH": f"{BINARY.parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "MVAULT_TPM": "none",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.root}/run/bus",
        }

    def run(self, *words, secrets=(), check=True):
        done = subprocess.run(
            [str(word) for word in words],
            input="".join(f"{secret}\n" for secret in secrets).encode(),
            capture_output=True,
            cwd=self.root,
            env=self.variables,
            start_new_session=True,
        )
        assert not check or done.returncode == 0, f"{words}: {done.stderr.decode()}"
        return done

    def mvault(self, *words, secrets=(), check=True):
        return self.run(BINARY, *words, *(["--pin-fd", 0] if secrets else []), secrets=secrets, check=check)

    def json(self, *words, secrets=()):
        return json.loads(self.mvault(*words, "--json", secrets=secrets).stdout)

    def paths(self, *words, secrets=()):
        return sorted(item["path"] for item in self.json(*(words or ("ls", "-R")), secrets=secrets))

    def initialize(self, *pins):
        decoy = ["--decoy"] if len(pins) > 1 else []
        return self.json("init", "--kdf-memory", 19, "--kdf-passes", 2, *decoy, secrets=pins)

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def is_unlocked(self):
        return self.json("status")["unlocked"]

    def remove(self):
        self.mvault("panic", check=False)
        shutil.rmtree(self.root, ignore_errors=True)


class Browser:
    def __init__(self, folder, *flags):
        self.profile, self.downloads = folder / "browser", folder / "Downloads"
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [
            "--headless", "--no-sandbox", "--disable-gpu", "--lang=en-US", "--mute-audio",
            "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream",
            "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
            # A mouse, which a headless browser does not report.
            "--blink-settings=primaryHoverType=2,availableHoverTypes=2",
            f"--user-data-dir={self.profile}/profile", *flags,
        ]:  # fmt: skip
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        variables = {"HOME": str(self.profile), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC"}
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver"), env=variables), options=options)
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        self.resize(1200, 800)

    def devtools(self, method, **parameters):
        return self.driver.execute_cdp_cmd(method, parameters)

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def resize(self, width, height):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def text(self):
        return self.script("return document.body.innerText").replace("\u2068", "").replace("\u2069", "")

    def wait(self, condition, what):
        return eventually(condition, lambda: f"{what}, in:\n{self.text()[-1500:]}")

    def until(self, expression):
        return self.wait(lambda: self.script(f"return {expression}"), expression)

    def see(self, words):
        self.wait(lambda: words in self.text(), f"'{words}'")

    def miss(self, words):
        self.wait(lambda: words not in self.text(), f"no '{words}'")

    def find(self, selector, name=None):
        return self.wait(lambda: self.script(FIND, selector, name), f"{selector} '{name}'")

    def click(self, *names, selector="button, .cell, input, summary"):
        for name in names:
            self.wait(lambda: self.find(selector, name).click() is None, f"a click on '{name}'")

    def type(self, name, text):
        self.find("input, textarea, select", name).send_keys(text)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def submit(self, fields, button):
        """Fills in a form. True ticks a box."""
        for name, value in fields.items():
            self.click(name) if value is True else self.type(name, value)
        self.click(button)

    def enter_pin(self, pin):
        self.type("PIN or passphrase", pin + ENTER)

    def select(self, *names):
        for name in names:
            self.script("arguments[0].querySelector('.tick').click()", self.find(".cell", name))
        self.see(f"{len(names)} selected")

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in ["dragEnter", "dragOver", "drop"]:
            self.devtools("Input.dispatchDragEvent", type=step, x=600, y=400, data=data)

    def script_errors(self):
        """Uncaught errors and broken content policy. A refused request is no fault of the page."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["source"] != "network"]


class AppTest(unittest.TestCase):
    def setUp(self):
        self.home = Home()
        self.addCleanup(self.home.remove)

    def launch(self, *flags, secrets=()):
        self.page = Browser(self.home.root, *flags)
        self.addCleanup(self.page.driver.quit)
        self.page.driver.get(self.home.json("ui", "--no-browser", secrets=secrets)["url"])
        return self.page

    def open_vault(self, *sources, flags=()):
        """The library of a new vault that holds these files."""
        self.keys = self.home.initialize(REAL, DECOY)
        if sources:
            self.home.mvault("add", *sources, secrets=[REAL])
        self.launch(*flags, secrets=[REAL]).see("Library")
        return self.page

    def tearDown(self):
        if hasattr(self, "page"):
            self.assertEqual(self.page.script_errors(), [])
