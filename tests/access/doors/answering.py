import json

from tests.access.doors.door import (
    AUTHOR,
    ENGINEER,
    EXPERT,
    VIEWER,
    ask,
    csv_file,
    delete,
    get,
    patch,
    post,
    put,
)


def doors(world, t, page, secret):
    api, panel, cough, question = "/api/v1" + page, page + "answers/", t("cough"), world.question
    expert, own = f"assignments/{world.expert.id}/", f"assignments/{world.own.id}/"
    sheet = csv_file([t("virus"), t("pollen"), t("chronic")], [t("present"), t("high"), "0.2"])

    def form(who, path, seat):
        return [
            get(who, path),
            get(who, path + "confirm/", step=seat.step),
            post(who, path + "confirm/", {"step": seat.step}, offer=""),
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
        get(ENGINEER, page + expert + "edit/"),
        post(ENGINEER, page + expert + "edit/", name=t("newcomer"), weight=2, tables=[cough], revision=1),
        post(ENGINEER, page + expert + "renew/"),
        post(ENGINEER, page + expert + "remind/"),
        post(ENGINEER, page + expert + "revoke/"),
        get(VIEWER, panel),
        get(VIEWER, panel + "given/"),
        get(VIEWER, panel + "given/", only="differing"),
        post(ENGINEER, panel + "invite/", name=t("newcomer"), email="new@example.org", weight=1),
        post(ENGINEER, panel + "myself/"),
        post(ENGINEER, panel + "decide/", table=cough, follow=world.expert.id),
        post(ENGINEER, panel + "stop/", tolerance=0.01),
        post(ENGINEER, panel + "resume/"),
        post(ENGINEER, panel + "fillers/"),
        post(ENGINEER, panel + "second-round/", question=question, comment=t("note")),
        post(ENGINEER, panel + "close-round/"),
        get(ENGINEER, panel + "wording/", node=t("pollen")),
        post(ENGINEER, panel + "wording/", {"node": cough}, subject="cases", title=t("retitled")),
        get(EXPERT, "/api/v1/assignment/"),
        *endpoints(EXPERT, EXPERT, "/api/v1/assignment/"),
        *endpoints(VIEWER, AUTHOR, api + own),
        get(VIEWER, api + "assignments/"),
        post(ENGINEER, api + "assignments/", name=t("newcomer"), email="new@example.org", tables=[cough]),
        post(ENGINEER, api + "assignments/mine/"),
        get(VIEWER, api + expert),
        patch(ENGINEER, api + expert, weight=2),
        post(ENGINEER, api + expert + "link/"),
        delete(ENGINEER, api + expert + "link/"),
        post(ENGINEER, api + expert + "reminders/"),
        get(VIEWER, api + "panel/"),
        get(VIEWER, api + "panel/answers/"),
        post(ENGINEER, api + "panel/decisions/", table=cough, follow=world.expert.id),
        put(ENGINEER, api + "panel/stop/"),
        delete(ENGINEER, api + "panel/stop/"),
        put(ENGINEER, api + "panel/fillers/", questions=[]),
        post(ENGINEER, api + "panel/round/", questions=[question]),
        delete(ENGINEER, api + "panel/round/"),
        get(VIEWER, api + "wording/"),
        post(ENGINEER, api + "wording/", node=cough, phrases={t("mild"): t("phrase")}),
    ]
