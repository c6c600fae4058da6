import json

from tests.access.doors.door import (
    AUTHOR,
    ENGINEER,
    EXPERT,
    VIEWER,
    ask,
    csv_file,
    get,
    post,
    put,
)


def doors(world, t, page, secret):
    api, own, question = "/api/v1" + page, f"assignments/{world.own.id}/", world.question
    sheet = csv_file([t("virus"), t("pollen"), t("chronic")], [t("present"), t("high"), "0.2"])

    def form(who, path, seat):
        return [
            get(who, path),
            get(who, path + "confirm/", step=seat.step),
            post(who, path + "confirm/", {"step": seat.step}, **{f"reply-{seat.step}": f"{seat.shown}:"}),
            get(who, path + "questions/", id=question),
            get(who, path + "cards/", edition=seat.edition, htmx=True),
            get(who, path + "grid/"),
            get(who, path + "sheet/"),
            ask(who, path + "sheet/", file=sheet, unit="probabilities"),
            post(who, path + "sheet/", answers=json.dumps({question: [0.2]}), edition=seat.edition),
            get(who, path + "empty-sheet/"),
            get(who, path + "summary/"),
            post(who, path + "summary/"),
        ]

    def endpoints(readers, who, path):
        return [
            get(readers, path + "confirmations/"),
            put(who, path + "confirmations/", confirmations=[]),
            get(readers, path + "questions/"),
            post(who, path + "answers/", answers=[{"question": question, "typed": ["1 in 5", ""]}]),
            get(readers, path + "sheet/", question=question),
            ask(who, path + "sheet/", question=question, file=sheet),
            get(readers, path + "implications/"),
            post(who, path + "submit/"),
        ]

    return [
        *form(EXPERT, f"/answer/{secret}/", world.expert),
        *form(AUTHOR, page + own, world.own),
        get(ENGINEER, page + "answers/settle/"),
        post(ENGINEER, page + "answers/settle/", **{f"reply-{world.own.step}": f"{world.own.shown}:{world.own.step}"}),
        get(VIEWER, api + "panel/confirmations/"),
        put(ENGINEER, api + "panel/confirmations/", confirmations=[], tables=[t("cough")], accept_losses=True),
        get(EXPERT, "/api/v1/assignment/"),
        *endpoints(EXPERT, EXPERT, "/api/v1/assignment/"),
        *endpoints(VIEWER, AUTHOR, api + own),
    ]
