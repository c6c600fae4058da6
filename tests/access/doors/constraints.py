import json

from integration.pages.cross_table import CrossTable
from integration.pages.forms import GridForm
from tests.access.doors.door import (
    AUTHOR,
    ENGINEER,
    VIEWER,
    ask,
    csv_file,
    get,
    post,
)


def doors(world, t, page, api):
    stated = {"name": t("study"), "variables": [t("pollen")], "table": [0.4, 0.6]}
    axes, labels = {"variables": t("pollen")}, [t("high"), t("low")]
    keys = {"variables": [t("pollen")], "given": [], "groups": [[[label] for label in labels]]}
    outline = GridForm(None, keys, CrossTable([t("pollen")], [labels], 0), []).outline
    cells = {"name": t("study"), "per": 100, "cell": ["40", "60"], "outline": outline}
    sheet = csv_file([t("pollen"), "probability"], [t("high"), "0.4"], [t("low"), "0.6"])
    in_request = page.replace("constraints/", f"changes/{world.changes['approved']}/constraints/")
    counted = page.replace("constraints/", f"changes/{world.changes['counted']}/")

    def entering(who, page):
        return [
            get(who, page + "grid/"),
            get(who, page + "grid/", **axes),
            post(who, page + "grid/", axes, **cells),
            get(who, page + "edit/", name=t("survey")),
            post(who, page + "edit/", {"name": t("survey")}, **cells | {"name": t("survey")}),
            get(who, page + "sheet/"),
            ask(who, page + "sheet/", name=t("study"), file=sheet, htmx=True),
            get(who, page + "json/"),
            post(who, page + "json/", text=json.dumps(stated)),
        ]

    return [
        get(VIEWER, page),
        post(ENGINEER, page + "check/"),
        post(ENGINEER, page + "compare/"),
        post(AUTHOR, page + "compromise/", job=str(world.jobs["check"])),
        post(AUTHOR, f"{page}entered/{world.entered}/discard/"),
        *entering(ENGINEER, page),
        get(AUTHOR, in_request),
        post(AUTHOR, in_request, revision=1, method="addnode"),
        *entering(AUTHOR, in_request),
        get(VIEWER, counted + "review/"),
        post(ENGINEER, counted + "constraints/arcs/", shown=world.digests["counted"], offer=0),
        get(VIEWER, api),
        post(ENGINEER, api + "check/", constraints=[stated]),
        post(ENGINEER, api + "compare/", constraints=[stated]),
        post(ENGINEER, api + "fit/", constraints=[stated], method="addnode"),
        ask(ENGINEER, api + "sheet/", name=t("study"), file=sheet),
    ]
