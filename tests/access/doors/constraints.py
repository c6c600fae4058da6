import json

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
    axes, cells = {"variables": t("pollen")}, {"name": t("study"), "per": 100, "cell": ["40", "60"]}
    sheet = csv_file([t("pollen"), "probability"], [t("high"), "0.4"], [t("low"), "0.6"])
    return [
        get(VIEWER, page),
        post(ENGINEER, page + "check/"),
        post(ENGINEER, page + "compare/"),
        post(AUTHOR, page + "compromise/"),
        post(AUTHOR, f"{page}entered/{world.entered}/discard/"),
        get(ENGINEER, page + "grid/"),
        get(ENGINEER, page + "grid/", **axes),
        post(ENGINEER, page + "grid/", axes, **cells),
        get(ENGINEER, page + "edit/", name=t("survey")),
        post(ENGINEER, page + "edit/", {"name": t("survey")}, **cells | {"cell": ["10", "20", "30", "40"]}),
        get(ENGINEER, page + "sheet/"),
        ask(ENGINEER, page + "sheet/", name=t("study"), file=sheet, htmx=True),
        get(ENGINEER, page + "json/"),
        post(ENGINEER, page + "json/", text=json.dumps(stated)),
        get(VIEWER, api),
        post(ENGINEER, api + "check/", constraints=[stated]),
        post(ENGINEER, api + "compare/", constraints=[stated]),
        post(ENGINEER, api + "fit/", constraints=[stated], method="addnode"),
        ask(ENGINEER, api + "sheet/", name=t("study"), file=sheet),
    ]
