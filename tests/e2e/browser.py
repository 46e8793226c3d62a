"""Open a page in headless Chromium, through chromedriver's own protocol."""

import json
import re
import shutil
import subprocess
import urllib.request

from harness import skip_file

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1280,1400",
         "--host-resolver-rules=MAP * ~NOTFOUND"]


def need_browser():
    if not shutil.which("chromedriver"):
        skip_file("chromedriver is not installed")


class Browser:
    """Lasts until the test's end."""

    def __init__(self, test, page):
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        test.addCleanup(lambda: (driver.terminate(), driver.communicate()))
        port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
        self.address = f"http://127.0.0.1:{port}/session"
        self.address += "/" + self.send("", {"capabilities": {"alwaysMatch": {
            "goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "ALL"}}}})["sessionId"]
        test.addCleanup(self.send, "", method="DELETE")
        self.send("/url", {"url": page.as_uri()})

    def send(self, path, body=None, method="POST"):
        request = urllib.request.Request(self.address + path, json.dumps(body or {}).encode(), method=method)
        with DIRECT.open(request, timeout=120) as response:
            return json.load(response)["value"]

    def run(self, script):
        return self.send("/execute/sync", {"script": script, "args": []})

    def texts(self, selector):
        return self.run(f"return [...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)")

    def click(self, selector):
        (found,) = self.send("/element", {"using": "css selector", "value": selector}).values()
        self.send(f"/element/{found}/click")

    def errors(self):
        """Script errors, and any request that the page's policy refused."""
        return [entry["message"] for entry in self.send("/se/log", {"type": "browser"}) if entry["level"] == "SEVERE"]
