"""Who gets through: every page and endpoint, with each of its methods and a request that it should carry out.

A new URL or method needs a line here, or `test_roles` fails. Every other test in this package then covers it too.
"""

import json
from dataclasses import dataclass
from functools import partial

from django.urls import resolve

from tests.access.world import USERS, document, private
from tests.support.people import PASSWORD

EXPERT = frozenset({"expert"})  # has a link, and no account
SIGNED_IN = frozenset(USERS)
ANYONE = SIGNED_IN | EXPERT | {"anonymous"}
ADMINISTRATOR = frozenset({"administrator"})  # of the instance, and no member of the network
OWNER = frozenset({"owner"})
ENGINEER = OWNER | {"engineer"}
VIEWER = ENGINEER | {"viewer"}
AUTHOR = frozenset({"engineer"})  # of the request, assignment, job or token in the address
REVIEWER = ENGINEER - AUTHOR

NEW_PASSWORD = "another long test password"


@dataclass(frozen=True)
class File:
    name: str
    content: str


@dataclass(frozen=True)
class Door:
    method: str
    writes: bool
    who: frozenset[str]
    path: str
    data: dict
    query: dict
    htmx: bool

    @property
    def match(self):
        return resolve(self.path)

    @property
    def is_api(self):
        return self.path.startswith("/api/")

    def __str__(self):
        return f"{self.method} /{self.match.route}"


def _door(method, writes, who, path, query=None, /, htmx=False, **data):
    """The keywords are the body, or the query string of a method that has no body."""
    data, query = ({}, data) if method in ("GET", "DELETE") else (data, query or {})
    return Door(method, writes, who, path, data, query, htmx)


get = partial(_door, "GET", False)
ask = partial(_door, "POST", False)
post, put, patch, delete = (partial(_door, method, True) for method in ("POST", "PUT", "PATCH", "DELETE"))


def doors(world, t=private, secret=None):
    """`t` is what the world was populated with. `secret` takes the place of that of the expert's link."""
    network = f"/networks/{world.network}/"
    return [
        *_accounts(world),
        *_jobs(world),
        *_networks(world, t, network, "/api/v1" + network),
        *_constraints(world, t, network + "constraints/", f"/api/v1{network}constraints/"),
        *_history(t, network, "/api/v1" + network),
        *_drafting(world, t, network + "changes/", f"/api/v1{network}changes/"),
        *_review(world, t, network + "changes/", f"/api/v1{network}changes/"),
        *_answering(world, t, f"{network}changes/{world.changes['asking']}/", secret or world.expert.secret),
    ]


def _accounts(world):
    api, person, invitation = "/api/v1/", f"people/{world.users['viewer']}/", world.account_invitation
    passwords = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    joining = {"username": "newcomer", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    return [
        get(ANYONE, "/healthz"),
        get(ANYONE, "/api/schema/"),
        get(ANYONE, "/api/docs/"),
        get(ANYONE, "/sign-in/"),
        post(ANYONE, "/sign-in/", username="outsider", password=PASSWORD),
        post(SIGNED_IN, "/sign-out/"),
        get(ANYONE, f"/join/{world.join_secret}/"),
        post(ANYONE, f"/join/{world.join_secret}/", **joining),
        get(ANYONE, "/reset/"),
        post(ANYONE, "/reset/", email="viewer@example.org"),
        get(ANYONE, f"/reset/{world.reset_secret}/"),
        post(ANYONE, f"/reset/{world.reset_secret}/", **passwords),
        get(SIGNED_IN, "/account/"),
        post(SIGNED_IN, "/account/", display_name="A name"),
        get(SIGNED_IN, "/account/password/"),
        post(SIGNED_IN, "/account/password/", old_password=PASSWORD, **passwords),
        get(SIGNED_IN, "/account/tokens/"),
        post(SIGNED_IN, "/account/tokens/", name="A token"),
        post(AUTHOR, f"/account/tokens/{world.token}/revoke/"),
        get(SIGNED_IN, "/account/audit/"),
        get(ADMINISTRATOR, "/people/"),
        post(ADMINISTRATOR, "/people/", email="new@example.org"),
        post(ADMINISTRATOR, f"/{person}", is_active="false"),
        post(ADMINISTRATOR, f"/{person}reset/"),
        post(ADMINISTRATOR, f"/people/invitations/{invitation}/withdraw/"),
        post(ANYONE, api + "sign-in/", username="outsider", password=PASSWORD, name="A token"),
        get(SIGNED_IN, api + "account/"),
        patch(SIGNED_IN, api + "account/", display_name="A name"),
        post(SIGNED_IN, api + "account/password/", old_password=PASSWORD, new_password=NEW_PASSWORD),
        get(SIGNED_IN, api + "account/tokens/"),
        post(SIGNED_IN, api + "account/tokens/", name="A token"),
        delete(AUTHOR, f"{api}account/tokens/{world.token}/"),
        get(SIGNED_IN, api + "account/audit/"),
        get(ADMINISTRATOR, api + "people/"),
        patch(ADMINISTRATOR, api + person, is_active=False),
        post(ADMINISTRATOR, f"{api}{person}reset/"),
        get(ADMINISTRATOR, api + "people/invitations/"),
        post(ADMINISTRATOR, api + "people/invitations/", email="new@example.org"),
        delete(ADMINISTRATOR, f"{api}people/invitations/{invitation}/"),
    ]


def _jobs(world):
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


def _networks(world, t, page, api):
    virus, cough, case, invitation = t("virus"), t("cough"), f"cases/{world.case}/", world.invitation
    file, finding = File("new.json", json.dumps(document(t))), {f"evidence.{virus}": t("present")}
    details = {"name": t("renamed"), "description": t("purpose"), "subject": "cases"}
    expectation = {"name": t("second"), "target": cough, "outcomes": [t("mild")]}
    return [
        get(SIGNED_IN, "/"),
        get(SIGNED_IN, "/networks/new/"),
        post(SIGNED_IN, "/networks/new/", **details),
        post(SIGNED_IN, "/networks/example/"),
        get(SIGNED_IN, "/networks/upload/"),
        post(SIGNED_IN, "/networks/upload/", file=file),
        get(AUTHOR, f"/networks/upload/{world.jobs['import']}/"),
        get(VIEWER, page, node=cough),
        get(VIEWER, page + "graph/structure/"),
        get(VIEWER, page + "graph/beliefs/", **finding),
        get(VIEWER, page + "graph/node/", node=cough, htmx=True),
        get(VIEWER, page + "graph/arc/", parent=virus, child=cough, htmx=True),
        get(VIEWER, page + "imported/", version=1),
        get(VIEWER, page + "table/", node=cough, **{f"given.{virus}": t("present")}),
        get(VIEWER, page + "unassessed/", version=1),
        get(VIEWER, page + "policy/"),
        get(VIEWER, page + "cases/"),
        get(ENGINEER, page + "cases/new/", target=cough, **finding),
        post(ENGINEER, page + "cases/new/", expect="range", low=10, **expectation, **finding),
        get(ENGINEER, page + case),
        post(ENGINEER, page + case, expect="likeliest", revision=1, **expectation),
        post(ENGINEER, page + case + "delete/"),
        get(VIEWER, page + "files/", job=world.jobs["export"]),
        get(VIEWER, page + "download/", format="csv", node=cough),
        get(VIEWER, page + "download/", job=world.jobs["export"]),
        get(VIEWER, page + "settings/"),
        post(ENGINEER, page + "settings/edit/", revision=2, **details),
        post(OWNER, page + "settings/delete/", confirmation=t("clinic")),
        post(OWNER, page + "members/add/", username="outsider", role="viewer"),
        post(OWNER, page + "members/role/", username="viewer", role="owner"),
        post(OWNER | {"viewer"}, page + "members/remove/", username="viewer"),
        post(OWNER, page + "invitations/", email="new@example.org", role="viewer"),
        post(OWNER, f"{page}invitations/{invitation}/withdraw/"),
        get(ENGINEER, page + "audit/"),
        get(ENGINEER, page + "audit/", format="csv"),
        get(SIGNED_IN, "/api/v1/networks/"),
        post(SIGNED_IN, "/api/v1/networks/", **document(t)),
        post(SIGNED_IN, "/api/v1/networks/", file=file),
        post(SIGNED_IN, "/api/v1/networks/example/"),
        get(VIEWER, api),
        patch(ENGINEER, api, **details),
        delete(OWNER, api, confirm=t("clinic")),
        get(VIEWER, api + "versions/"),
        get(VIEWER, api + "versions/1/"),
        get(VIEWER, api + "versions/3/network/"),
        get(VIEWER, api + "nodes/"),
        get(VIEWER, api + "rows/", node=cough, given=json.dumps({virus: t("present")})),
        get(VIEWER, api + "unassessed/", version=1),
        get(VIEWER, api + "download/", format="xlsx"),
        ask(VIEWER, api + "query/", evidence={virus: t("present")}, nodes=[cough]),
        ask(VIEWER, api + "solve/"),
        get(VIEWER, api + "cases/"),
        post(ENGINEER, api + "cases/", evidence={virus: t("present")}, **expectation),
        get(VIEWER, api + case),
        put(ENGINEER, api + case, range=[0.1, 0.9], **expectation),
        delete(ENGINEER, api + case),
        get(VIEWER, api + "members/"),
        post(OWNER, api + "members/", username="outsider", role="viewer"),
        get(VIEWER, api + "members/viewer/"),
        put(OWNER, api + "members/viewer/", role="owner"),
        delete(OWNER | {"viewer"}, api + "members/viewer/"),
        get(OWNER, api + "invitations/"),
        post(OWNER, api + "invitations/", email="new@example.org", role="viewer"),
        delete(OWNER, f"{api}invitations/{invitation}/"),
        get(ENGINEER, api + "audit/"),
        get(ENGINEER, api + "audit/download/", format="xlsx"),
    ]


def _constraints(world, t, page, api):
    stated = {"name": t("study"), "variables": [t("pollen")], "table": [0.4, 0.6]}
    axes, cells = {"variables": t("pollen")}, {"name": t("study"), "per": 100, "cell": ["40", "60"]}
    sheet = _sheet([t("pollen"), "probability"], [t("high"), "0.4"], [t("low"), "0.6"])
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


def _history(t, page, api):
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


def _drafting(world, t, page, api):
    asking, behind = (f"{world.changes[name]}/" for name in ("asking", "behind"))
    operations = [{"op": "add_outcomes", "node": t("virus"), "outcomes": [t("past")]}]
    splitting, parts = {"op": "split_outcome", "node": t("cough")}, [t("early"), t("late")]
    return [
        get(SIGNED_IN, "/inbox/"),
        get(VIEWER, page),
        get(ENGINEER, page + "new/"),
        get(ENGINEER, page + "new/", op="reassess", node=t("cough")),
        get(ENGINEER, page + "new/", op="add_node"),
        post(ENGINEER, page + "new/", splitting, outcome=t("mild"), into=parts),
        ask(ENGINEER, page + "new/", splitting, outcome=t("mild"), into=parts, htmx=True),
        post(ENGINEER, page + "open/", operations=json.dumps(operations)),
        post(ENGINEER, page + "integrate/", method="addnode"),
        get(VIEWER, page + asking),
        post(AUTHOR, page + asking, title=t("retitled"), revision=1),
        get(AUTHOR, page + asking + "operations/new/", op="edit_node", node=t("virus")),
        post(AUTHOR, page + asking + "operations/new/", splitting, outcome=t("mild"), into=parts),
        post(AUTHOR, page + asking + "operations/0/remove/", revision=1),
        get(ENGINEER, page + behind + "rebase/"),
        post(ENGINEER, page + behind + "rebase/"),
        post(AUTHOR, page + asking + "withdraw/"),
        get(SIGNED_IN, "/api/v1/inbox/"),
        ask(ENGINEER, api.replace("changes/", "cost/"), operations=operations),
        get(VIEWER, api),
        post(ENGINEER, api, title=t("second"), operations=operations),
        get(VIEWER, api + asking),
        patch(AUTHOR, api + asking, title=t("retitled")),
        post(ENGINEER, api + behind + "rebase/"),
        post(AUTHOR, api + asking + "withdraw/"),
    ]


def _review(world, t, page, api):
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
        post(ENGINEER, decisions, act="reject"),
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


def _answering(world, t, page, secret):
    api, panel, cough, question = "/api/v1" + page, page + "answers/", t("cough"), world.question
    expert, own = f"assignments/{world.expert.id}/", f"assignments/{world.own.id}/"
    sheet = _sheet([t("virus"), t("pollen"), t("chronic")], [t("present"), t("high"), "0.2"])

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
        post(ENGINEER, page + expert + "edit/", weight=2, tables=[cough], revision=1),
        post(ENGINEER, page + expert + "renew/"),
        post(ENGINEER, page + expert + "remind/"),
        post(ENGINEER, page + expert + "revoke/"),
        get(VIEWER, panel),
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
        post(ENGINEER, api + "panel/decisions/", table=cough, follow=world.expert.id),
        put(ENGINEER, api + "panel/stop/"),
        delete(ENGINEER, api + "panel/stop/"),
        put(ENGINEER, api + "panel/fillers/", questions=[]),
        post(ENGINEER, api + "panel/round/", questions=[question]),
        delete(ENGINEER, api + "panel/round/"),
        get(VIEWER, api + "wording/"),
        post(ENGINEER, api + "wording/", node=cough, phrases={t("mild"): t("phrase")}),
    ]


def _sheet(*rows):
    return File(
        "sheet.csv", "\n".join(",".join('"{}"'.format(cell.replace('"', '""')) for cell in row) for row in rows)
    )
