import json

from tests.access.doors.door import (
    ENGINEER,
    REVIEWER,
    VIEWER,
    get,
    post,
)


def doors(world, t, page, api):
    asking, failing, approved, fitted = (f"{world.changes[n]}/" for n in ("asking", "failing", "approved", "fitted"))
    seen, mergeable = {"digest": world.digests["failing"]}, {"digest": world.digests["approved"]}
    comment, decisions = {"comment": t("opinion")}, page + failing + "review/"
    row = {"node": t("cough"), "given": {t("virus"): t("present"), t("pollen"): t("high")}}
    return [
        post(ENGINEER, page + asking + "propose/"),
        get(VIEWER, decisions),
        get(VIEWER, page + fitted + "review/"),
        get(VIEWER, page + asking + "review/"),
        get(VIEWER, decisions + "tables/", node=t("cough"), htmx=True),
        post(ENGINEER, decisions, act="comment", **comment),
        post(REVIEWER, decisions, act="approve", **seen),
        post(ENGINEER, decisions, act="request_changes", rows=json.dumps(row), **seen, **comment),
        post(ENGINEER, decisions, act="waive", case=world.case, **seen, **comment),
        post(ENGINEER, page + approved + "review/", act="reject"),
        post(ENGINEER, page + approved + "review/", act="merge", **mergeable),
        post(ENGINEER, api + asking + "propose/"),
        get(VIEWER, api + failing + "review/"),
        get(VIEWER, api + fitted + "review/"),
        get(VIEWER, api + asking + "review/"),
        get(VIEWER, api + failing + "review/tables/"),
        get(VIEWER, api + failing + "review/rows/", node=t("cough")),
        get(VIEWER, api + failing + "timeline/"),
        post(ENGINEER, api + failing + "timeline/", **comment),
        post(REVIEWER, api + failing + "approve/", **seen),
        post(ENGINEER, api + failing + "request-changes/", rows=[row], **seen, **comment),
        post(ENGINEER, api + failing + "waive/", case=world.case, reason=t("excuse"), **seen),
        post(ENGINEER, api + failing + "reject/"),
        post(ENGINEER, api + approved + "merge/", **mergeable),
    ]
