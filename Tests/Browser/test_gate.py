"""Getting in: the first run, PINs, the decoy, duress, a security key and the disguise."""

from browser import DECOY, DURESS, ENTER, NEW, PARTNER, REAL, WRONG, AppTest


class GateTest(AppTest):
    def lock(self):
        self.page.click("Lock")
        self.page.see("Enter your PIN")

    def shown_keys(self):
        self.page.see("I have written it down")
        keys = self.page.script("return [...document.querySelectorAll('.recovery-key ol')].map((list) => list.innerText)")
        self.page.click("I have written it down", "Continue")
        return ["-".join(key.split()) for key in keys]

    def recover(self, key):
        self.page.click("Forgot PIN?")
        self.page.submit({"Recovery key": key, "New PIN": NEW, "Type it again": NEW}, "Set PIN")
        self.page.click("Open the vault")

    def test_first_run_makes_a_vault_and_its_decoy(self):
        page = self.launch()
        page.click("Get started")
        page.enter_pin("123456")
        page.see("first that anyone would try")
        page.click(*REAL, "Continue")
        page.see("Type it again")
        page.enter_pin(WRONG)
        page.see("do not match")
        page.enter_pin(REAL)
        page.click("Add a decoy")
        page.enter_pin(DECOY)
        page.see("Type it again")
        page.enter_pin(DECOY)
        key, _ = self.shown_keys()
        page.see("Only a backup does")
        page.click("Open the vault")
        page.see("Your vault is empty")
        page.drop(self.home.put("diary.txt", "mine"))
        page.see("The originals are still on this computer")
        self.lock()
        page.enter_pin(DECOY)
        page.see("Your vault is empty")
        self.lock()
        self.recover(key.lower())
        page.see("diary.txt")

    def test_a_store_on_a_new_machine_asks_for_the_recovery_key(self):
        key = self.home.initialize(REAL)["recoveryKey"]
        self.home.mvault("add", self.home.put("secret.txt", "mine"), secrets=[REAL])
        self.home.run("rm", "-r", ".local/state")
        page = self.launch()
        page.enter_pin(REAL)
        page.see("or use your recovery key")
        self.recover(key)
        page.see("secret.txt")

    def test_a_changed_pin_and_a_blob_outlive_the_stores_start(self):
        page = self.open_vault(self.home.put("secret.txt", "mine"))
        page.click("Settings", "Change the PIN")
        page.submit({"PIN of this vault": REAL, "New PIN": PARTNER, "Type it again": PARTNER}, "Save")
        page.click("New recovery key")
        page.submit({"PIN of this vault": PARTNER}, "Replace the key")
        [key] = self.shown_keys()
        page.click("Recovery blob", "Choose this folder")
        page.submit({"PIN of this vault": PARTNER, "Recovery key": key}, "Save")
        page.see("Saved.")
        self.lock()
        with open(self.home.root / ".local/share/mvault/store.mvault", "r+b") as store:
            store.write(bytes(1 << 20))
        page.driver.get(self.home.json("ui", "--no-browser")["url"])
        page.enter_pin(PARTNER)
        page.see("With a recovery blob")
        page.click("Forgot PIN?", "I have a recovery blob")
        page.type("Recovery blob", str(self.home.root / "recovery.blob"))
        page.submit({"Recovery key": key, "New PIN": NEW, "Type it again": NEW}, "Set PIN")
        page.click("Open the vault")
        page.see("secret.txt")

    def test_five_wrong_pins_start_a_countdown(self):
        self.home.initialize(REAL)
        page = self.launch()
        page.script("addEventListener('animationstart', (event) => { window.animation = event.animationName; })")
        page.enter_pin(WRONG)
        page.see("Wrong PIN")
        page.until("window.animation === 'shake'")
        for _ in range(4):
            page.enter_pin(WRONG)
        page.see("Try again in")
        page.driver.refresh()
        page.see("Try again in")
        self.assertEqual(self.home.mvault("ls", secrets=[REAL], check=False).returncode, 4)

    def test_duress_opens_the_decoy_and_recovery_undoes_it(self):
        page = self.open_vault(self.home.put("secret.txt", "mine"))
        page.click("Settings", "Advanced", "Set a duress PIN")
        fields = {"PIN of this vault": REAL, "PIN of the decoy": DECOY, "Duress PIN": DURESS, "Type it again": DURESS}
        page.submit(fields, "Continue")
        page.see("secret.txt")
        page.click("Arm it")
        page.see("The duress PIN is armed")
        self.lock()
        page.enter_pin(DURESS)
        page.see("Your vault is empty")
        self.lock()
        page.enter_pin(REAL)
        page.see("Wrong PIN")
        self.recover(self.keys["recoveryKey"])
        page.see("secret.txt")

    def test_partner_decoy_travel_and_wipe(self):
        page = self.open_vault(self.home.put("secret.txt", "mine"))
        page.click("Settings", "A vault for a partner")
        page.submit({"PIN of the new vault": PARTNER, "Type it again": PARTNER}, "Create")
        self.assertEqual(len(self.shown_keys()), 1)
        page.click("Advanced", "Add a decoy")
        page.submit({"PIN of this vault": REAL, "PIN of the decoy": DURESS, "Type it again": DURESS}, "Create")
        self.assertEqual(len(self.shown_keys()), 1)
        page.enter_pin(REAL)
        page.click("Settings", "Advanced", "Lock yourself out until you are home")
        page.submit({"PIN of this vault": REAL, "Recovery key": self.keys["recoveryKey"]}, "Destroy the PINs")
        page.click("Done")
        page.enter_pin(PARTNER)
        page.click("Settings", "Advanced", "Destroy this vault")
        page.submit({"PIN of this vault": PARTNER, "I understand that this cannot be undone": True}, "Destroy")
        page.click("Done")
        page.see("Enter your PIN")
        outcomes = [self.home.mvault("ls", secrets=[pin], check=False).returncode for pin in [REAL, PARTNER, DURESS]]
        self.assertEqual(outcomes, [3, 3, 0])
        self.recover(self.keys["recoveryKey"])
        page.see("secret.txt")

    def test_a_security_key_is_one_more_pin_and_shows_nowhere(self):
        page = self.open_vault(self.home.put("secret.txt", "mine"))
        page.devtools("WebAuthn.enable")
        features = ["hasResidentKey", "hasUserVerification", "isUserVerified", "hasPrf"]
        options = {"protocol": "ctap2", "ctap2Version": "ctap2_1", "transport": "usb", **dict.fromkeys(features, True)}
        page.devtools("WebAuthn.addVirtualAuthenticator", options=options)

        def traces():
            self.lock()
            files = [path for folder in [".local", ".config"] for path in (self.home.root / folder).rglob("*")]
            return page.script("return document.body.innerHTML"), {path: path.stat().st_size for path in files}

        before = traces()
        page.enter_pin(REAL)
        page.click("Settings", "Fingerprint or security key")
        page.submit({"PIN of this vault": REAL}, "Continue")
        page.see("Done.")
        self.assertEqual(traces(), before)
        page.click("Security key")
        page.see("secret.txt")
        page.click("Settings", "Fingerprint or security key")
        page.submit({"PIN of this vault": REAL, "The key should": "No longer"}, "Continue")
        page.see("Done.")
        self.lock()
        page.click("Security key")
        page.see("Wrong PIN")

    def test_the_calculator_sums_and_unlocks(self):
        launcher = self.home.put(".local/share/applications/mvault.desktop", "Name=mvault")
        page = self.open_vault(self.home.put("secret.txt", "mine"))
        page.click("Settings", "Pass for a calculator", "Turn on")
        page.until("document.title === 'Calculator'")
        self.assertIn("Name=Calculator", launcher.read_text())
        page.click("Lock")
        page.find(".calculator")
        for keys, result in [("2+3*4", "14"), ("123456+654321", "777777"), ("9999999/3", "3333333")] * 2:
            page.press(keys, ENTER)
            page.until(f"document.querySelector('output').innerText === '{result}'")
        self.assertNotRegex(page.text(), "PIN|vault")
        page.click(*REAL, "=")
        page.see("secret.txt")
        self.home.mvault("ui", "--disguise", "off", "--no-browser")
        self.assertEqual(launcher.read_text(), "Name=mvault")
