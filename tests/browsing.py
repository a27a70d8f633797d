"""Helpers for testing pages: real Chromium, and a client that asks the server as the page does."""

import http.client
import json
import os
import secrets
import shutil
import time
from urllib.parse import urlsplit

from support import wait_for

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE_WIDTH = 600
REPEAT_SECONDS = 0.5
PEOPLE = ("person", "guest")


def chromium(width=1200, height=800):
    """Start Chromium, and return Selenium's driver for it."""
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium's sandbox refuses to run as root.
        options.add_argument("--no-sandbox")
    browser = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    resize(browser, width, height)
    return browser


def resize(browser, width, height, scheme="light"):
    """Give the browser a screen of this size, with the light or the dark colour scheme."""
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < PHONE_WIDTH}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


class Page:
    """The server's page in a browser. Elements are named by CSS selectors."""

    def __init__(self, browser, address):
        self.browser = browser
        self.address = address

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def text(self, selector):
        """Return the text of all the matching elements, with spaces between them."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent).join(' ')",
            selector,
        )

    def click(self, selector):
        """Click the first matching element, as soon as there is one that is enabled."""
        from selenium.common import StaleElementReferenceException

        def try_clicking():
            elements = self.all(f"{selector}:not([aria-disabled='true'], [hidden])")
            if not elements:
                return False
            try:
                elements[0].click()
            except StaleElementReferenceException:  # The page has just replaced the element.
                return False
            return True

        wait_for(try_clicking, 30)

    def play(self, name):
        """Make a move by one click, and wait until a second click there is no double click."""
        self.click(f".board button[name='{name}']")
        time.sleep(REPEAT_SECONDS)

    def until(self, selector, words):
        """Wait until the matching elements hold these words."""
        try:
            wait_for(lambda: words in self.text(selector), 30)
        except AssertionError as error:
            error.add_note(f"{selector} says {self.text(selector)!r}; {self.text('#error')}")
            raise

    def start(self, game, *players, **options):
        """Fill in the form for a new match, and start the match."""
        from selenium.webdriver.support.select import Select

        self.browser.get("about:blank")
        self.browser.get(self.address)
        tile = wait_for(lambda: self.all(f"[name=game][value='{game}']"), 20)[0]
        self.browser.execute_script("arguments[0].click()", tile)
        wait_for(lambda: self.all(".picker"), 20)
        for name, value in options.items():
            (field,) = self.all(f".choices > .fields [name={name}]")
            field.clear()
            field.send_keys(str(value))
        for seat, player in zip(self.all(".picker select[name^=p]"), players, strict=False):
            Select(seat).select_by_value(player if player in PEOPLE else f"bot {player}")
        self.click("#start")
        wait_for(lambda: self.all(".match"), 40)


class Client:
    """One browser's requests. `response`, `status` and `raw` are those of the last answer."""

    def __init__(self, address):
        self.host_and_port = urlsplit(address).netloc
        self.token = ""
        self.id = ""

    def send(self, path, body=None, **headers):
        """Send a request, which is a POST if it has a body. Return its answer's JSON or bytes."""
        method = "GET" if body is None else "POST"
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body)
        usual_headers = {"Content-Type": "application/json", "X-Token": self.token}
        connection = http.client.HTTPConnection(self.host_and_port, timeout=60)
        connection.request(method, path, body, usual_headers | headers)
        self.response = connection.getresponse()
        self.status = self.response.status
        self.raw = self.response.read()
        connection.close()
        return json.loads(self.raw) if self.raw.startswith(b"{") else self.raw

    def start(self, game, *players, **options):
        """Start a match. A player is "person", "guest", a bot's name, or the seat's own JSON."""
        seats = [_seat_for(player) for player in players]
        return self.open({"game": game, "options": options, "seats": seats})

    def open(self, body):
        """Open a table, and make it the one that later requests go to."""
        answer = self.send("/api/home/start", body)
        self.id = answer.get("id")
        self.token = answer.get("token", "")
        return answer

    def act(self, action, **body):
        return self.send(f"/api/matches/{self.id}/{action}", body)

    def move(self, name):
        """Make a move in the position as it stands, and return the answer."""
        return self.act("move", move=name, step=self.view().get("step", 0))

    def work(self, action, **body):
        """Ask a long question until its answer is final, and return that answer."""
        while (answer := self.act(action, **body)).get("isDone") is False:
            pass
        return answer

    def join(self, host, seat=1):
        """Take a seat in the host's match, and return the invitation that was used."""
        invitation = host.view()["seats"][seat]["invitation"]
        self.id, self.token = host.id, secrets.token_hex(16)
        assert self.act("join", invitation=invitation) == {}
        return invitation

    def view(self, query=""):
        return self.send(f"/api/matches/{self.id}?{query}")

    def until(self, condition):
        """Wait for a view that meets the condition, and return it."""
        view = self.view()
        while not condition(view):
            view = self.view(f"tag={view['tag']}")
        return view


def _seat_for(player):
    if player in PEOPLE:
        return {"kind": player}
    if isinstance(player, str):
        return {"bot": player}
    return player
