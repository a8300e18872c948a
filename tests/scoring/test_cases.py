import pytest

from support import PROFILES, ROOT, agreed_score, close_to, read_jsonl


def cases(name):
    rows = read_jsonl(ROOT / "tests" / "cases" / name)
    return pytest.mark.parametrize("case", rows, ids=[case["name"] for case in rows])


@cases("go.jsonl")
@pytest.mark.parametrize("profile", PROFILES)
def test_go(case, profile):
    score = agreed_score(
        case["reply"], case["gold"], reward_profile=profile, **case.get("options", {})
    )
    assert score.status == case["status"]
    assert score.metrics == close_to(case["metrics"])
    assert score.reward == close_to(case["rewards"][profile])


@cases("pubmedqa.jsonl")
def test_pubmedqa(case):
    score = agreed_score(case["reply"], case["gold"], "PubMedQAScorer", **case.get("options", {}))
    assert score.status == case["status"]
    assert score.metrics == case["metrics"]
    assert score.reward == close_to(case["reward"])
