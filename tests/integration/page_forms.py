"""Sending a form of a page as a browser would, with the hidden fields that the page was drawn with."""

import re
from html import unescape


def hidden(html):
    fields = {}
    for name, value in re.findall(r'<input type="hidden" name="([^"]*)" value="([^"]*)"', html):
        fields.setdefault(name, []).append(unescape(value))
    return fields


def press(page, button, **typed):
    """Sends the first form of `page` that holds the text `button`, and follows its redirect."""
    form = next(form for form in re.findall(r"<form.*?</form>", page.text, re.DOTALL) if button in form)
    action = re.match(r'<form[^>]* action="([^"]*)"', form)
    address = unescape(action[1]) if action else page.wsgi_request.get_full_path()
    return page.client.post(address, hidden(form) | typed, follow=True)


def shown(page):
    """The text of a page, without its markup."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", page.text)).split())
