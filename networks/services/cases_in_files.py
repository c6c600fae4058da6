"""Saved cases on their way into and out of JSON files.

Cases belong to no version, so an export's tag also has a fingerprint of each. When the file comes back, those tell a
case that was edited in the file from one that somebody has edited here since, which the file must not undo.
"""

from collections.abc import Iterator
from dataclasses import replace
from json import dumps

from accounts.models import User
from groundwork.errors import Error
from groundwork.secrets import digest
from networks.core.carried_cases import carried_case
from networks.core.case_json import case_to_json
from networks.core.formats import Note, Reading, Topic, write_chunks
from networks.core.formats.registry import NATIVE, format_named
from networks.core.formats.version_tag import VersionTag
from networks.core.lineage import Lineage
from networks.core.network import Network as NetworkValue
from networks.core.outcome_references import OutcomeReference
from networks.core.saved_cases import Case, check_case
from networks.models import SavedCase, Version
from networks.services.load_version import load
from networks.services.saved_cases import case_on, save_case
from networks.services.version_tags import tag_of


def export_chunks(version: Version, format: str, unfolded: bool = False) -> Iterator[bytes]:
    """A version's file, which records that version. JSON also has the network's saved cases."""
    is_json = format_named(format) is NATIVE
    cases = tuple(_exported(version, saved) for saved in version.network.cases.all()) if is_json else ()
    network = replace(load(version), cases=cases) if cases else load(version)
    return write_chunks(network, format, tag_of(version, map(_fingerprint, cases)), unfolded=unfolded)


def with_usable_cases(reading: Reading) -> Reading:
    """The reading without the cases that its network cannot run, each of which gets a note in its report."""
    usable, notes = [], []
    for case in reading.network.cases:
        try:
            check_case(case, reading.network)
            usable.append(case)
        except Error as error:
            notes.append(Note(Topic.NOT_KEPT, f'The saved case "{case.name}". {error}'))
    if not notes:
        return reading
    return replace(reading, network=replace(reading.network, cases=tuple(usable)), report=(*reading.report, *notes))


def take_cases(user: User, exported: Version, file: NetworkValue, tag: str, lineage: Lineage) -> list[str]:
    """Save the cases that were added or edited in an export, and say in sentences what was done with each.

    The nodes of `file` have the keys of the `exported` version, and `lineage` leads from that to the latest one.
    """
    network, as_exported, said = exported.network, set(VersionTag.read(tag).cases), []
    stored = {saved.name: saved for saved in network.cases.all()}
    for case in (case for case in file.cases if _fingerprint(case) not in as_exported):
        saved = stored.get(case.name)
        try:
            wanted = _on_latest(case, file, network.latest, lineage)
            if saved and _exported(network.latest, saved) == wanted:
                continue
            if saved and _fingerprint(_exported(exported, saved)) not in as_exported:
                raise Error("It has been saved differently since the export. Export again, and repeat your edit.")
            save_case(user, network, wanted, saved, saved.revision if saved else None)
            said.append(f'The case "{case.name}" is {"updated" if saved else "added"}.')
        except Error as error:
            said.append(f'The case "{case.name}" is not saved. {error}')
    named = {case.name for case in file.cases}
    left_out = (saved for saved in stored.values() if saved.name not in named)
    return said + [
        f'The case "{saved.name}" is not in the file, and stays. A file never deletes one.'
        for saved in left_out
        if as_exported and _fingerprint(_exported(exported, saved)) in as_exported
    ]


def _on_latest(case: Case, file: NetworkValue, latest: Version, lineage: Lineage) -> Case:
    check_case(case, file)
    try:
        return carried_case(case, file, load(latest), lineage)
    except Error:
        raise Error(
            f"It needs a node or an outcome that version {latest.number} lacks. If the file adds that, bring the file "
            "again after the merge."
        ) from None


def _exported(version: Version, saved: SavedCase) -> Case:
    """The case in the version's names. If the version lacks something, it keeps its old ones and fails there too."""
    if isinstance(case := case_on(version, saved), Case):
        return case
    (target, outcomes), *evidence = map(_as_last_named, (saved.target, *saved.evidence))
    return Case(saved.name, dict(evidence), target, tuple(outcomes), saved.range)


def _as_last_named(stored: object) -> tuple[str, tuple[str, ...] | dict[str, float]]:
    reference = OutcomeReference.model_validate(stored)
    meaning = next(meaning for meaning in reference.meanings if meaning.chosen)
    likelihoods = {meaning.chosen[key]: weight for key, weight in meaning.likelihoods.items()}
    return reference.name, likelihoods or tuple(meaning.chosen.values())


def _fingerprint(case: Case) -> str:
    return digest(dumps(case_to_json(case), sort_keys=True))[:8]
