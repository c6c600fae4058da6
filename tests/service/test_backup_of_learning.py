"""Records and what was learned from them survive a backup, and deleting them leaves only what was learned."""

import pytest

import bayeskeep as bk
from tests.support.records import as_csv, rows_of, simulated
from tests.support.rest_steps import checked, review_of
from tests.support.servers import Api

pytestmark = pytest.mark.service
SECRET = "Patient Zero"


def test_learned_records_are_restored_and_then_deleted_for_good(start_server, new_server, tmp_path):
    source = start_server()
    owner = source.user("owner")
    api = owner.api
    root = f"networks/{checked(api.post('networks/example/'))['id']}/"
    rows = rows_of([{"who": SECRET} | record for record in simulated(bk.example(), 300, missing=0.2)])
    upload = checked(api.post(root + "records/uploads/", files={"file": ("ward.csv", as_csv(rows))}))["id"]
    found = checked(api.post(root + "records/", json={"upload": upload, "chosen_by": None}))["id"]
    learning = {"operations": [{"op": "learn", "records": found}]}
    number = checked(api.post(root + "changes/", json=learning))["number"]
    change = f"{root}changes/{number}/"
    checked(api.post(change + "merge/", json={"digest": review_of(api, change)["digest"]}))
    scores, exported = checked(api.get(f"{root}records/{found}/validation/")), api.get(root + "download/?format=json")
    assert scores["is_learned"]
    assert source.run("backup", tmp_path / "backup.zip").returncode == 0

    restored = new_server()
    assert restored.run("restore", tmp_path / "backup.zip").returncode == 0
    restored.start()
    api = Api(restored.url, owner.token)
    assert checked(api.get(f"{root}records/{found}/validation/")) == scores
    assert "already learned" in api.post(root + "changes/", json=learning).text
    assert checked(api.get(f"{root}records/{found}/cross-validation/"))["change"] == number

    def has_records():
        return any(b"arr_1.npy" in path.read_bytes() for path in restored.home.rglob("*") if path.is_file())

    assert has_records()
    assert api.delete(f"{root}records/{found}/").status_code == 204
    assert not has_records()
    assert api.get(root + "download/?format=json").text == exported.text
    assert SECRET not in exported.text + source.output + restored.output
