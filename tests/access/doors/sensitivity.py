from tests.access.doors.door import ENGINEER, VIEWER, ask, get, post, put


def doors(world, t, page, api):
    cough, evidence = t("cough"), {t("virus"): t("present")}
    question = {"node": cough, "evidence": evidence}
    return [
        get(VIEWER, page + "sensitivity/"),
        get(VIEWER, page + "sensitivity/", target=cough, add=t("pollen"), **{f"evidence.{t('virus')}": t("present")}),
        get(VIEWER, page + "sensitivity/", target=cough, bars="tables"),
        get(VIEWER, page + "sensitivity/", case=world.case),
        get(VIEWER, page + "targets/"),
        post(ENGINEER, page + "targets/", step="add", node=cough, version=3),
        get(VIEWER, f"{page}cases/{world.case}/mends/"),
        ask(VIEWER, api + "sensitivity/", outcome=t("severe"), **question),
        ask(VIEWER, api + "tornado/", outcome=t("severe"), **question),
        ask(VIEWER, api + "table-tornado/", outcome=t("severe"), **question),
        ask(VIEWER, api + "mutual-information/", **question),
        get(VIEWER, f"{api}cases/{world.case}/mends/"),
        get(VIEWER, api + "targets/"),
        put(ENGINEER, api + "targets/", targets=[cough]),
    ]
