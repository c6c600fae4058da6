"""Sending a page's form as a browser would: with the values that the page drew, and whatever was typed over them."""

from html.parser import HTMLParser
from urllib.parse import urljoin


class Form:
    def __init__(self, client, action):
        self.client, self.action, self.values, self.unticked = client, action, {}, {}

    def send(self, typed=None, follow=False, **more):
        return self.client.post(self.action, self.values | (typed or {}) | more, follow=follow)


class _Reader(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.client, self.address = response.client, response.wsgi_request.get_full_path()
        self.form, self.buttons, self.text, self.opened = None, [], "", {}
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        attrs, self.text = dict(attrs), ""
        if tag == "form":
            self.form = Form(self.client, urljoin(self.address, attrs.get("action", "")))
        elif not self.form:
            return
        elif tag in ("select", "textarea", "button"):
            self.opened = attrs
        elif tag == "option" and ("selected" in attrs or self.opened["name"] not in self.form.values):
            self.form.values[self.opened["name"]] = [attrs["value"]]
        elif tag == "input" and "name" in attrs:
            is_box = attrs.get("type") in ("checkbox", "radio")
            values = self.form.unticked if is_box and "checked" not in attrs else self.form.values
            values.setdefault(attrs["name"], []).append(attrs.get("value", "on" if is_box else ""))

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif self.form and tag == "textarea":
            self.form.values[self.opened["name"]] = [self.text.removeprefix("\n")]
        elif self.form and tag == "button":
            self.buttons.append((self.text, self.opened, self.form))


def form_in(response, button):
    """The first form of a test client's page that has a button with these words, as that button would send it."""
    found = [(attrs, form) for text, attrs, form in _Reader(response).buttons if button in text]
    assert found, f"The page has no button {button!r}."
    attrs, form = found[0]
    form.action = attrs.get("formaction", form.action)
    if "name" in attrs:
        form.values[attrs["name"]] = [attrs["value"]]
    return form
