"""A network with everything in it, so that every page has something to show and every action something to do.

`populate(text)` passes each name, title, reason and comment through `text`, and returns the ids as plain values.
The engineer opened every request and started every job. The experts are simulated.
"""

from dataclasses import dataclass
from uuid import UUID

from accounts.models import User
from accounts.services import invitations, passwords, tokens
from analysis.decisions.services import support_for
from elicitation.assignments.services import confirmations
from elicitation.assignments.services.statements import fingerprint
from elicitation.assignments.services.wording import Words, set_wording
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.open_change import open_change
from elicitation.learning.services import cross_validation_of
from elicitation.panels.services import links
from elicitation.panels.services.assignments import assign, assign_self
from elicitation.panels.services.own_answers import under_own_answers
from elicitation.report.services.downloads import Wanted, start
from elicitation.review.services.decisions import add_comment, approve
from elicitation.review.services.places import place_named
from elicitation.review.services.reviewers import ask_for_review
from elicitation.workbench.services.type_rows import latest_tables
from integration import tasks
from integration.services.entered_constraints import enter, entered_by, stated_by
from networks.core.constraint_json import read_constraints
from networks.core.formats.bayeskeep_json.network import read_json
from networks.core.noisy_max import NoisyMax
from networks.core.saved_cases import Case
from networks.models import Role
from networks.services import downloads, members, uploads
from networks.services.load_version import load
from networks.services.network_details import edit_details
from networks.services.saved_cases import save_case
from tests.support.experts import afresh, answer, left_for, special_cases
from tests.support.jobs import run_pending
from tests.support.people import make_user
from tests.support.records import attached, uploaded
from tests.support.review import in_review, merged, proposed

USERS = ("outsider", "administrator", "viewer", "engineer", "owner")
PRIVATE = "classified"
COUGH = NoisyMax(
    strengths=((0, 1), (0, 1)),
    effects=(((0.5, 0.25, 0.25), (0, 0, 1)), ((0, 0.5, 0.5), (0, 0, 1))),
    leak=(0, 0.125, 0.875),
)


def private(word):
    """Marks all that belongs to the network, which people's names do not."""
    return word if word in USERS else f"{PRIVATE}_{word}"


@dataclass
class Seat:
    id: int
    edition: int
    step: str
    shown: str
    secret: str = ""


@dataclass
class World:
    network: UUID
    users: dict[str, int]
    token: UUID
    case: int
    entered: int
    records: UUID
    record_upload: UUID
    invitation: UUID
    account_invitation: UUID
    join_secret: str
    reset_secret: str
    jobs: dict[str, UUID]
    changes: dict[str, int]
    digests: dict[str, str]
    question: str
    virus_table: str
    expert: Seat
    rival: Seat
    own: Seat


def document(text, nodes=5):
    """virus → cough ← pollen, cough → treatment → comfort ← virus. Nobody has assessed pollen."""

    def node(name, outcomes, parents, **keys):
        outcomes, parents = ([text(word) for word in words.split()] for words in (outcomes, parents))
        return {"name": text(name), "outcomes": outcomes, "parents": parents, **keys}

    titles = {"title": text("title"), "outcome_titles": [text("caught"), ""], "description": text("description")}
    further = [
        node(f"sign{i}", "high low", "cough", table=[0.9, 0.1, 0.5, 0.5, 0.2, 0.8])
        if i < 15
        else node(f"sign{i}", "high low", f"sign{i - 15}", table=[0.9, 0.1, 0.2, 0.8])
        for i in range(nodes - 5)
    ]
    core = [
        node("virus", "present missing", "", table=[0.25, 0.75], **titles),
        node("pollen", "high low", ""),
        node(
            "cough", "severe mild absent", "virus pollen", table=COUGH.table().ravel().tolist(), noisy_max=vars(COUGH)
        ),
        node("treatment", "tablets rest", "cough", kind="decision"),
        node("comfort", "", "virus treatment", kind="utility", table=[60, 0, 80, 100]),
    ]
    return {"format": "bayeskeep/1", "name": text("clinic"), "description": text("purpose"), "nodes": core + further}


def populate(text=private, nodes=5):
    outsider, administrator, _, engineer, owner = users = [
        User.objects.filter(username=name).first()
        or make_user(name, display_name=text(name), is_administrator=name == "administrator")
        for name in USERS
    ]
    network = uploads.import_reading(owner, read_json(document(text, nodes)), text("file"))
    edit_details(owner, network, subject=text("patients")[:60])
    members.add_member(owner, network, "engineer", Role.ENGINEER)
    members.add_member(owner, network, "viewer", Role.VIEWER)
    virus, pollen, cough = text("virus"), text("pollen"), text("cough")

    def opened(word, *operations):
        network.refresh_from_db()
        return open_change(engineer, network, text(word), operations, text("reason"))

    def answered(assignment, word, first):
        confirmations.set_confirmations(assignment, special_cases(assignment.change))
        answer(assignment, lambda q: [first] + [0.125] * (len(q.outcomes) - 1), comment=text(word), confidence="fair")
        return afresh(assignment)

    def discussed(word, operation, first):
        change = opened(word, operation)
        answered(assign(engineer, change, text("assessor")), "grounds", first)
        add_comment(owner, change, text("comment"))
        return proposed(change)

    merged(discussed("assessing", {"op": "reassess", "node": pollen}, 0.375), owner)
    behind = opened("retitling", {"op": "edit_node", "node": virus, "description": text("retitled")})
    survey = {"name": text("survey"), "variables": [virus, pollen], "table": [0.2, 0.1, 0.2, 0.5]}
    integration = {"op": "integrate", "constraints": [survey | {"source": text("source")}]}
    fitted = merged(in_review(engineer, network, integration, title=text("integrating")), owner)
    network.refresh_from_db()

    likely = Case(text("case"), {virus: (text("present"),)}, cough, (text("severe"),), (0.4, 0.6))
    case = save_case(engineer, network, likely)
    failing = discussed("lowering", {"op": "reassess", "node": cough}, 0.0625)
    ask_for_review(engineer, failing, "owner")
    for place in ({"parent": virus}, {"given": {virus: text("present"), pollen: text("high")}}):
        add_comment(owner, failing, text("doubt"), place_named(failing, cough, **place))
    renaming = {"op": "rename_outcome", "node": cough, "outcome": text("mild"), "to": text("slight")}
    approved = in_review(engineer, network, renaming, title=text("renaming"))
    approve(owner, approved, approved.proposal.digest, comment=text("approval"))

    asking = opened("grading", {"op": "add_outcomes", "node": cough, "outcomes": [text("chronic")]})
    set_wording(engineer, asking, pollen, text("wording"), "", {text("high"): text("phrase")})
    expert = assign(engineer, asking, text("expert"), "expert@example.org")
    confirmations.set_confirmations(expert, special_cases(asking))
    question = left_for(expert)[0].id

    def seat(assignment, word, first):
        assignment = answered(assignment, word, first)
        secret = "" if assignment.user else links.renew(engineer, assignment).secret
        step, plan = confirmations.Outline(assignment).steps[0], confirmations.own_plan(assignment)
        shown = fingerprint(Words(assignment.change, plan), plan, step.offers)
        return Seat(assignment.pk, assignment.edition_id, step.id, shown, secret)

    seats = {
        "expert": seat(expert, "remark", 0.125),
        "rival": seat(assign(engineer, asking, text("rival_name"), "rival@example.org"), "rival_remark", 0.3137),
        "own": seat(assign_self(engineer, asking), "own_remark", 0.25),
    }

    study = {"op": "integrate", "constraints": [survey | {"n": 900}]}
    counted = in_review(engineer, network, study, title=text("counting"))

    clashing = {"name": text("census"), "variables": [virus], "table": [0.5, 0.5], "source": text("source")}
    enter(engineer, network, read_constraints(load(network.latest), [clashing]))
    jobs = {
        "check": tasks.start(tasks.CHECK, engineer, network, stated_by(engineer, network)),
        "export": downloads.prepare(network.latest, downloads.Wanted("xlsx")),
        "answers": start(engineer, network.latest, Wanted("csv")),
        "import": uploads.start_import(engineer, b"network {", "cut off.bif"),
    }
    under_own_answers(ChangeRequest.objects.get(pk=asking.pk))
    visits = [[virus, cough], *([text(a), text(b)] for a, b in [("present", "severe"), ("missing", "absent")])]
    records = attached(engineer, network, visits + visits[1:] * 5, text("visits"))
    for for_engineer in (True, False):
        cross_validation_of(records, network.latest, for_engineer=for_engineer)
    support_for(network.latest)
    run_pending()
    jobs["queued"] = tasks.start(tasks.COMPARE, engineer, network, stated_by(engineer, network))

    invited = invitations.invite_to(network.pk, network.name, Role.VIEWER, owner, "invited@example.org")
    changes = {"behind": behind, "fitted": fitted, "failing": failing, "approved": approved, "asking": asking}
    changes["counted"] = counted
    tables = latest_tables(network)
    return World(
        network=network.pk,
        users={user.username: user.pk for user in users},
        token=tokens.create(engineer, "spare")[0].pk,
        case=case.pk,
        entered=entered_by(engineer, network)[0].id,
        records=records.pk,
        record_upload=uploaded(engineer, network, visits).pk,
        invitation=invited.invitation.pk,
        account_invitation=invitations.invite(administrator).invitation.pk,
        join_secret=_secret_in(invited.link),
        reset_secret=_secret_in(passwords.reset_link(outsider)),
        jobs={name: job.pk for name, job in jobs.items()},
        changes={name: change.number for name, change in changes.items()},
        digests={name: change.proposal.digest for name, change in changes.items() if change.proposal},
        question=question,
        virus_table=tables.digest_of(tables.source[virus]),
        **seats,
    )


def _secret_in(link):
    return link.split("/")[-2]
