"""Open a page in headless Chromium, through chromedriver's own protocol. A test file shares one browser."""

import atexit
import base64
import functools
import json
import re
import shutil
import subprocess
import urllib.request

from harness import SANITIZED, skip_file

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1280,1400",
         "--host-resolver-rules=MAP * ~NOTFOUND"]
ENTER, ESCAPE, CONTROL, SHIFT, RIGHT = "\ue007", "\ue00c", "\ue009", "\ue008", "\ue014"
WHEN_READY = """const done = arguments[0];
(function look() {
  if (!document.querySelector("[aria-busy=true]") || document.querySelector("[role=alert]")) done();
  else setTimeout(look, 5);
})();"""


def need_browser():
    if not shutil.which("chromedriver"):
        skip_file("chromedriver is not installed")


class Browser:
    def __init__(self):
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        atexit.register(lambda: (driver.terminate(), driver.communicate()))
        port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
        self.address = f"http://127.0.0.1:{port}/session"
        self.address += "/" + self.send("", {"capabilities": {"alwaysMatch": {
            "goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "ALL"}}}})["sessionId"]
        atexit.register(self.send, "", method="DELETE")

    def send(self, path, body=None, method="POST"):
        data = json.dumps(body or {}).encode() if method == "POST" else None
        with DIRECT.open(urllib.request.Request(self.address + path, data, method=method), timeout=120) as response:
            return json.load(response)["value"]

    def open(self, url):
        """Afresh, even if only the fragment differs."""
        if self.url().partition("#")[0] == url.partition("#")[0]:
            self.send("/url", {"url": "about:blank"})
        self.send("/url", {"url": url})
        self.wait()

    def wait(self):
        self.send("/execute/async", {"script": WHEN_READY, "args": []})

    def url(self):
        return self.send("/url", method="GET")

    def run(self, script, *arguments):
        return self.send("/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def rows(self, section, part="tbody"):
        """Of that section's table, by the keys of the command's JSON. Cells are texts."""
        return self.run("""const table = document.querySelector(`#${arguments[0]} table`);
            const keys = [...table.querySelectorAll("th button")].map(button => button.dataset.name);
            return [...table.querySelectorAll(`${arguments[1]} tr`)].map(
              row => Object.fromEntries(keys.map((key, i) => [key, row.cells[i].textContent])));""", section, part)

    def find(self, selector):
        (found,) = self.send("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{found}"

    def click(self, selector):
        self.send(f"{self.find(selector)}/click")
        self.wait()

    def type(self, selector, keys):
        self.send(f"{self.find(selector)}/value", {"text": keys})
        self.wait()

    def devtools(self, command, **parameters):
        return self.send("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def look(self, width, height, scheme):
        """`scheme` is light or dark."""
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("/screenshot", method="GET")))

    def errors(self):
        """Since the last call: script errors, and any request that the page's policy refused."""
        return [entry["message"] for entry in self.send("/se/log", {"type": "browser"}) if entry["level"] == "SEVERE"]


shared_browser = functools.cache(Browser)


def open_page(test, page, fragment=""):
    """The test fails if a script does. A sanitized build makes the same page, so there the test ends here."""
    if SANITIZED:
        test.skipTest("the page is opened in the plain build")
    browser = shared_browser()
    test.addCleanup(lambda: test.assertEqual(browser.errors(), []))
    browser.open(page.as_uri() + (fragment and f"#{fragment}"))
    return browser
