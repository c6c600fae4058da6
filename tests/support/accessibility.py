from axe_playwright_python.sync_playwright import Axe


def serious_findings(page):
    """What axe finds serious or critical on the page as it now is."""
    violations = Axe().run(page).response["violations"]
    return [
        (found["id"], found["nodes"][0]["html"]) for found in violations if found["impact"] in ("serious", "critical")
    ]
