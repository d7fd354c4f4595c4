"""Both languages, both themes, narrow windows, the keyboard and screen readers."""

import re
import unittest

from browser import ENTER, PROJECT, TAB, AppTest

PAGES = PROJECT / "Sources/WebPages"

# The visible texts whose contrast is below WCAG AA, and whatever sticks out of the window.
FAULTS = """
const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
const luminance = ([r, g, b]) => [r, g, b].map((c) => c / 255).map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
  .reduce((sum, c, index) => sum + c * [0.2126, 0.7152, 0.0722][index], 0);
const behind = (one) => ((colour) => colour[3] === 0 ? behind(one.parentElement) : colour)(channels(getComputedStyle(one).backgroundColor));
const top = [...document.querySelectorAll('dialog[open]')].pop() ?? document.body;
const texts = [...top.querySelectorAll('*')].filter((one) => one.checkVisibility() && [...one.childNodes].some((node) => node.data?.trim()));
return [texts.length, texts.filter((one) => {
  const [dark, light] = [channels(getComputedStyle(one).color), behind(one)].map(luminance).sort((a, b) => a - b);
  const { left, right } = one.getBoundingClientRect();
  return (light + 0.05) / (dark + 0.05) < 4.5 || (!one.closest('.chips') && (left < 0 || right > innerWidth));
}).map((one) => one.outerHTML)];
"""


class SourceTest(unittest.TestCase):
    def test_every_text_has_its_arabic(self):
        scripts = {path: path.read_text() for path in (PAGES / "app").rglob("*.js")}
        used = {text for script in scripts.values() for text in re.findall(r"\bt\('([^']*)'", script)}
        arabic = dict(re.findall(r"^  '(.*)': '(.*)',$", "".join(s for p, s in scripts.items() if p.parent.name == "ar"), re.M))
        self.assertGreater(len(used), 400)
        self.assertEqual(used, set(arabic))
        for english, text in arabic.items():
            self.assertEqual(*[set(re.findall(r"{\w+}", one)) for one in (english, text)], english)
            self.assertEqual(text.count("|"), 3 * english.count("|"), english)

    def test_every_file_is_embedded(self):
        files = sorted(str(path.relative_to(PAGES / "app")) for path in (PAGES / "app").rglob("*.*"))
        self.assertEqual(re.findall(r'"(.*)", .*\n#embed "app/\1"', (PAGES / "pages.c").read_text()), files)


class AccessTest(AppTest):
    def check_screen(self):
        count, faults = self.page.script(FAULTS)
        self.assertGreater(count, 0)
        self.assertEqual(faults, [])
        roles = {"button", "textbox", "searchbox", "checkbox", "switch", "combobox", "slider", "listbox", "dialog"}
        nodes = [node for node in self.page.devtools("Accessibility.getFullAXTree")["nodes"] if not node["ignored"]]
        self.assertEqual([node for node in nodes if node["role"]["value"] in roles and not node["name"]["value"]], [])

    def test_screens_are_legible_and_named_in_both_languages(self):
        page = self.open_vault(self.home.put("list.txt", "milk"))
        for language, theme, width in [("en", "light", 1200), ("ar", "dark", 360)]:
            page.script("document.querySelector('[data-screen=settings]').click()")
            choose = "const [select, value] = arguments; select.value = value; select.dispatchEvent(new Event('change'))"
            page.script(choose, page.find("select:has([value=dark])"), theme)
            page.until(f"document.documentElement.dataset.theme === '{theme}'")
            page.script(choose, page.find("select:has([value=ar])"), language)
            page.find("button", {"en": "Lock", "ar": "قفل"}[language])
            self.assertEqual(page.script("return document.dir"), {"en": "ltr", "ar": "rtl"}[language])
            page.resize(width, 740)
            for screen, ready in [("journal", ".empty"), ("scan", ".empty"), ("storage", ".chart"), ("settings", "select"), ("all", ".caption")]:
                page.script(f"document.querySelector('[data-screen={screen}]').click()")
                page.find(ready)
                self.check_screen()
            page.click("list.txt")
            page.find(".paper")
            self.check_screen()
            page.click(None, selector=".icon-button")
        page.click("قفل")
        page.see("أدخل رمزك")
        self.check_screen()
        page.script("document.querySelector('h1').style.color = '#444'")
        self.assertRaises(AssertionError, self.check_screen)

    def test_the_keyboard_alone_opens_and_writes(self):
        page = self.open_vault(self.home.put("list.txt", "milk"))
        page.until("document.activeElement.matches('.grid') && document.querySelector('.caption')")
        page.press(ENTER)
        page.see("milk")
        for name in ["Close", "Journal", "New note"]:
            focused = "return document.activeElement.ariaLabel ?? document.activeElement.innerText"
            page.wait(lambda: page.script(focused) == name or page.press(TAB), f"the focus on {name}")
            page.press(ENTER)
        page.until("document.activeElement.ariaLabel === 'Title'")
        page.press("Walk", TAB, "far")
        page.wait(lambda: self.home.paths("find", "far"), "the note")
