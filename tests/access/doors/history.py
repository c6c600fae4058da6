import json

from tests.access.doors.door import (
    ENGINEER,
    VIEWER,
    File,
    get,
    post,
)
from tests.access.world import document


def doors(t, page, api):
    edited = document(t)
    edited["nodes"][-1]["table"] = [50, 0, 80, 100]
    file, cough = File("edited.json", json.dumps(edited)), t("cough")
    return [
        get(VIEWER, page + "history/"),
        get(VIEWER, page + "history/entry/", node=t("pollen"), row=0, version=2),
        get(VIEWER, page + "compare/", before=2, after=3),
        get(VIEWER, page + "compare/", before=1, after=3, htmx=True),
        get(VIEWER, page + "compare/1/3/tables/", node=t("pollen"), htmx=True),
        get(ENGINEER, page + "returned-file/"),
        post(ENGINEER, page + "returned-file/", file=file, number=1, htmx=True),
        get(VIEWER, page + "needless-arcs/"),
        get(VIEWER, page + "needless-arcs/", htmx=True),
        post(ENGINEER, page + "versions/3/revert/"),
        post(ENGINEER, page + "versions/2/restore/"),
        get(VIEWER, api + "compare/1/3/"),
        get(VIEWER, api + "compare/1/3/tables/"),
        get(VIEWER, api + "compare/1/3/rows/", node=t("pollen")),
        post(ENGINEER, api + "returned-file/", file=file, version=1),
        get(VIEWER, api + "needless-arcs/"),
        get(VIEWER, api + "versions/3/trace/", node=cough, row=1),
        post(ENGINEER, api + "versions/3/revert/"),
        post(ENGINEER, api + "versions/2/restore/"),
    ]
