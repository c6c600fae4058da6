from tests.access.doors.door import ENGINEER, VIEWER, ask, csv_file, delete, get, patch, post, put


def doors(world, t, page, api):
    virus, cough = t("virus"), t("cough")
    file = csv_file([virus, cough], [t("present"), t("unheard")])
    one, upload = f"{world.records}/", f"uploads/{world.record_upload}/"
    return [
        get(VIEWER, page),
        post(ENGINEER, page + "uploads/", file=file),
        get(ENGINEER, page + upload),
        ask(ENGINEER, page + upload),
        post(ENGINEER, page + upload, **{"node-0": "", "node-1": cough, "text-1-0": "missing", "weight": ""}),
        post(ENGINEER, page + upload, name=t("ward"), targets=cough, design="sample", attach=""),
        post(ENGINEER, page + upload + "discard/"),
        get(VIEWER, page + one, target=cough),
        get(VIEWER, page + one, version=1),
        get(ENGINEER, page + one + "scores/", format="csv"),
        get(ENGINEER, page + one + "scores/", format="xlsx", target=cough),
        post(ENGINEER, page + one + "edit/", name=t("ward"), targets=virus, revision=1),
        post(ENGINEER, page + one + "delete/"),
        get(VIEWER, page + "comparison/", version=3, htmx=True),
        get(VIEWER, api),
        post(ENGINEER, api, upload=str(world.record_upload), name=t("ward"), targets=[cough], chosen_by=None),
        get(ENGINEER, api + "uploads/"),
        post(ENGINEER, api + "uploads/", file=file),
        get(ENGINEER, api + upload),
        put(ENGINEER, api + upload, columns={virus: None}, values={cough: {t("absent"): None}}),
        delete(ENGINEER, api + upload),
        get(VIEWER, api + one),
        patch(ENGINEER, api + one, name=t("ward"), targets=[virus]),
        delete(ENGINEER, api + one),
        get(VIEWER, api + one + "validation/", target=cough),
        get(ENGINEER, api + one + "surprises/"),
        get(ENGINEER, api + one + "scores/"),
        get(VIEWER, api + "comparison/", version=3),
    ]
