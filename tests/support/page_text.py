"""A page's HTML, whichever way the lines of its template are broken."""


def on_one_line(response):
    """The response's text with each run of white space as one space."""
    return " ".join(response.text.split())
