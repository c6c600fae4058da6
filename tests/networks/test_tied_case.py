from networks.core.network import Network
from tests.support.networks import node


def test_the_case_form_states_the_rule_by_which_a_tie_passes(client, api, keep, engineer):
    network = keep(Network.of("coin", [node("toss", "heads tails", [0.5, 0.5])]))
    url = f"/networks/{network.pk}/cases/"
    client.force_login(engineer)
    assert "at least as high as any other" in client.get(url + "new/", {"target": "toss"}).text
    case = {"name": "A tie", "target": "toss", "outcomes": ["heads"], "expect": "likeliest"}
    assert "at least as likely as any other" in client.post(url + "new/", case, follow=True).text
    assert api(engineer).get("/api/v1" + url).json()["results"][0]["passed"]
