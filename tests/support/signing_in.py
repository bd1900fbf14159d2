"""Following a link that signs a browser in."""

import re

import requests

SIGN_IN_LINK = re.compile(r"http://\S+/sign-in/\S+")


def follow(link, browser=None):
    """Open it and press its button. Gives the page that follows."""
    with requests.Session() as own:
        browser = browser or own
        browser.trust_env = False
        page = browser.get(link)
        if not page.ok:
            return page
        return browser.post(link, {"csrf": re.search(r'name="csrf" value="(\w+)"', page.text)[1]})
