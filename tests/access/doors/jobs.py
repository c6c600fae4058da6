from tests.access.doors.door import AUTHOR, SIGNED_IN, VIEWER, get, post


def doors(world):
    check, queued, export = (f"/jobs/{world.jobs[name]}/" for name in ("check", "queued", "export"))
    return [
        get(SIGNED_IN, "/jobs/"),
        get(AUTHOR, check),
        get(VIEWER, export),
        get(AUTHOR, queued + "progress/", htmx=True),
        post(AUTHOR, queued + "cancel/"),
        get(SIGNED_IN, "/api/v1/jobs/"),
        get(AUTHOR, "/api/v1" + check),
        get(VIEWER, "/api/v1" + export),
        post(AUTHOR, f"/api/v1{queued}cancel/"),
    ]
