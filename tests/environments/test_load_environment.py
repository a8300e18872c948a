"""`load_environment()` on whichever APIs the installed verifiers has."""

import asyncio
import inspect
import json
from importlib import import_module

import pytest

import bioreason_go_rl
import bioreward
import pubmedqa_yesno
from bioreward import _verifiers
from bioreward._registry import TASKS
from bioreward._verifiers import installed_apis
from bioreward._verifiers.scripted import chat_endpoint, chat_response, run_rollouts, scripted_model
from policy import varied_reply
from support import CC, PROFILES, close_to, reply_of, write_jsonl

pytestmark = pytest.mark.environment

STATUSES = ("ok", "loose_format", "no_terms", "no_answer", "unfinished_reasoning", "too_long")
GO = (bioreason_go_rl, bioreward.go, bioreward.GoScorer)
PUBMEDQA = (pubmedqa_yesno, bioreward.pubmedqa, bioreward.PubMedQAScorer)
SHORT = {"propagate": True, "ontology": "sample"}
only_v1 = pytest.mark.parametrize("api", ["v1"], indirect=True)
only_classic = pytest.mark.parametrize("api", ["classic"], indirect=True)


def served(env, part):
    """The system prompt and ID of each example that an environment serves."""
    if hasattr(env, "taskset"):
        return [(task.data.system_prompt, task.data.info["id"]) for task in env.taskset]
    rows = env.get_dataset() if part == "train" else env.get_eval_dataset()
    return [(row["prompt"][0]["content"], row["info"]["id"]) for row in rows]


def check_rollouts(api, entry, task, scorer_type, data=None, **options):
    env = entry.load_environment(dataset_name="sample", api=api, **options)
    with scripted_model(varied_reply) as url:
        rollouts = asyncio.run(run_rollouts(env, url, "scripted"))
    scorer = scorer_type(**options)
    examples = task.load_examples(dataset_name="sample", **data or {})
    for rollout, example in zip(rollouts, examples, strict=True):
        score = scorer.score(varied_reply("", example["prompt"][-1]["content"]), example["answer"])
        expected = score.metrics | {f"status_{name}": name == score.status for name in STATUSES}
        assert rollout.reward == close_to(score.reward)
        assert {name: rollout.metrics[name] for name in expected} == expected
    assert len({rollout.reward for rollout in rollouts}) > 1


@pytest.mark.parametrize("profile", PROFILES)
def test_go_rollouts(api, profile):
    check_rollouts(api, *GO, reward_profile=profile)


@pytest.mark.filterwarnings("ignore:gold has terms")
def test_go_rollouts_with_an_ontology(api, obo, ia):
    weights = {"go_cafa_f1": 1, "go_cafa_f1_weighted": 2, "go_unknown_term_rate": -0.5}
    check_rollouts(
        api, *GO, reward_weights=weights, ontology=obo, ia=ia, require_reasoning_end=True
    )


def test_go_rollouts_with_short_answers(api):
    check_rollouts(api, *GO, SHORT, **SHORT)


def test_go_rollouts_by_name(api):
    env = bioreason_go_rl.load_environment("sample", **SHORT, term_names=True, api=api)
    with scripted_model(lambda model, prompt: reply_of({CC: [model]})) as url:
        by_name, by_id = (asyncio.run(run_rollouts(env, url, n)) for n in ("cytosol", "GO:0005829"))
    assert [each.reward for each in by_name] == [each.reward for each in by_id]
    assert max(each.reward for each in by_name) > 0.3


@pytest.mark.parametrize("task", [GO, PUBMEDQA], ids=["go", "pubmedqa"])
def test_markers_of_the_users_own(api, task):
    markers = {"reasoning_markers": ("[draft]", "[end]"), "require_reasoning_end": True}
    env = task[0].load_environment(dataset_name="sample", num_examples=1, api=api, **markers)
    with scripted_model(lambda model, prompt: model) as url:
        statuses = [
            asyncio.run(run_rollouts(env, url, reply))[0].metrics for reply in ("[end]", "x")
        ]
    assert [metrics["status_unfinished_reasoning"] for metrics in statuses] == [0, 1]


@only_v1
@pytest.mark.parametrize("data", [SHORT, {"propagate": True}, {"ontology": "sample"}, {}], ids=str)
def test_v1_takes_short_answers_from_the_taskset_or_its_task(api, data):
    import verifiers.v1 as vf

    scoring = {name: value for name, value in SHORT.items() if name not in data}
    taskset = {"id": "bioreason-go-rl", "dataset_name": "sample", **data, "task": scoring}
    config = vf.resolve_env_config({"taskset": taskset})
    # A worker is sent the config as JSON.
    config = vf.resolve_env_config(json.loads(config.model_dump_json()))
    first = next(iter(vf.load_environment(config).taskset))
    assert first.data.info["propagate"] is first.config.propagate is True
    assert asyncio.run(first.validate(None))


@only_v1
def test_v1_refuses_a_mismatch(api):
    import verifiers.v1 as vf

    taskset = {"id": "bioreason-go-rl", **SHORT, "task": {"propagate": False}}
    with pytest.raises(ValueError, match="taskset has propagate=True and its task has"):
        vf.resolve_env_config({"taskset": taskset})
    # As when a saved run is replayed under another config.
    short, long = (
        next(iter(bioreason_go_rl.load_environment("sample", api=api, **options).taskset))
        for options in (SHORT, {})
    )
    with pytest.raises(ValueError, match="made with propagate=True"):
        asyncio.run(type(long)(short.data, long.config).bioreward(None))


@only_classic
def test_the_classic_rubric_refuses_a_mismatch(api):
    row = bioreward.go.load_examples(dataset_name="sample", **SHORT)[0]
    rubric = bioreason_go_rl.load_environment("sample", api=api).rubric
    [native] = [each for each in getattr(rubric, "rubrics", [rubric]) if hasattr(each, "scorer")]
    with pytest.raises(ValueError, match="made with propagate=True"):
        asyncio.run(native.score_rollout(row | {"completion": []}))


def test_pubmedqa_rollouts(api):
    check_rollouts(api, *PUBMEDQA)


@pytest.mark.parametrize(("entry", "task"), [GO[:2], PUBMEDQA[:2]])
@pytest.mark.parametrize("part", ["train", "eval"])
def test_parts_and_the_system_prompt(api, entry, task, part):
    arguments = {"dataset_name": "sample", "num_examples": 3}
    env = entry.load_environment(**arguments, part=part, system_prompt="Be brief.", api=api)
    infos = task.load_examples(part, **arguments)["info"]
    assert served(env, part) == [("Be brief.", info["id"]) for info in infos]


@pytest.mark.parametrize(("entry", "task"), [GO[:2], PUBMEDQA[:2]])
@pytest.mark.parametrize("system_prompt", [None, "Be brief.", ""])
def test_the_model_is_sent_the_whole_prompt(api, entry, task, system_prompt):
    received = []

    async def complete(request):
        messages = (await request.json())["messages"]
        received.append([{"role": m["role"], "content": m["content"]} for m in messages])
        return chat_response("scripted", "No idea.")

    arguments = {"dataset_name": "sample", "num_examples": 1, "system_prompt": system_prompt}
    with chat_endpoint(complete) as url:
        asyncio.run(run_rollouts(entry.load_environment(**arguments, api=api), url, "scripted"))
    assert received == task.load_examples(**arguments)[:]["prompt"]
    *instructions, _ = [message["content"] for message in received[0]]
    if system_prompt is None:
        assert [text[:5] for text in instructions] == ["You a"]
    else:
        assert instructions == [system_prompt][: bool(system_prompt)]


@pytest.mark.parametrize(
    ("entry", "sizes"), [(bioreason_go_rl, (100, 100)), (pubmedqa_yesno, (180, 20))]
)
def test_the_default_data(hub, entry, sizes):
    train, held_out = (
        served(entry.load_environment(), "train"),
        served(entry.load_environment(part="eval"), "eval"),
    )
    assert (len(train), len(held_out)) == sizes
    assert train != held_out


def test_eval_data_is_not_read_until_it_is_asked_for(api):
    env = bioreason_go_rl.load_environment("sample", eval_dataset_name="absent.csv", api=api)
    assert len(served(env, "train")) == 16


@pytest.mark.parametrize(("entry", "task", "scorer_type"), [GO, PUBMEDQA], ids=["go", "pubmedqa"])
def test_an_environment_shows_its_rows_and_scorer(api, entry, task, scorer_type):
    data = {"dataset_name": "sample", "num_examples": 7, "system_prompt": "Be brief."}
    env = entry.load_environment(**data, reward_weights={scorer_type().metric_names[0]: 2}, api=api)
    for part, rows in [("train", env.get_dataset()), ("eval", env.get_eval_dataset())]:
        expected = task.load_examples(part, **data)
        assert rows.select_columns(expected.column_names).to_list() == expected.to_list()
        assert f"{part}: {len(expected)} rows of sample" in repr(env)
    assert isinstance(env.scorer, scorer_type)
    assert env.scorer.weights == {scorer_type().metric_names[0]: 2}
    assert f"reward: 2 x {scorer_type().metric_names[0]}>" in repr(env)
    assert len(env.get_dataset(3)) == 3


@pytest.mark.parametrize(("entry", "task", "scorer_type"), [GO, PUBMEDQA], ids=["go", "pubmedqa"])
def test_ready_made_examples_are_served_as_they_are(api, tmp_path, entry, task, scorer_type):
    rows = task.load_examples(dataset_name="sample").to_list()[::-2]
    for row in rows:
        row["prompt"][-1]["content"] += "\nThink first."
    path = write_jsonl(tmp_path / "edited.jsonl", rows)
    env = entry.load_environment(dataset_name=path, api=api)
    with scripted_model(varied_reply) as url:
        rollouts = asyncio.run(run_rollouts(env, url, "scripted"))
    replies = [varied_reply("", row["prompt"][-1]["content"]) for row in rows]
    expected = scorer_type().reward_batch(replies, [row["answer"] for row in rows])
    assert [rollout.reward for rollout in rollouts] == close_to(expected)
    assert any(expected)
    assert "eval: none" in repr(env)
    if api == "v1":
        with pytest.raises(ValueError, match="has no eval part"):
            env.get_eval_dataset()


def test_configuration_is_checked_before_data(api):
    with pytest.raises(ValueError, match="unknown reward_profile"):
        bioreason_go_rl.load_environment("absent.csv", reward_profile="best", api=api)
    with pytest.raises(ValueError, match="no eval part: set eval_dataset_name"):
        bioreason_go_rl.load_environment("absent.csv", exclude_eval_overlap=True, api=api)
    with pytest.raises(ValueError, match="num_eval_examples must be 1 or more"):
        bioreason_go_rl.load_environment("absent.csv", num_eval_examples=0, api=api)
    with pytest.raises(FileNotFoundError):
        bioreason_go_rl.load_environment("absent.csv", api=api)
    with pytest.raises(ValueError, match="no labels"):
        pubmedqa_yesno.load_environment(config="pqa_unlabeled", api=api)


@pytest.mark.parametrize("missing", sorted({"classic", "v1"} - set(installed_apis())))
def test_a_missing_api_names_the_release_it_needs(missing):
    with pytest.raises(ValueError, match=r"needs verifiers(<0\.4|>=0\.3)"):
        pubmedqa_yesno.load_environment(dataset_name="sample", api=missing)


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_an_entry_point_takes_and_explains_every_argument(task):
    load = import_module(task.id.replace("-", "_")).load_environment
    entry = inspect.signature(load).parameters
    for name, field in (task.data_type.model_fields | task.scoring_type.model_fields).items():
        assert entry[name].default == field.default
    assert [name for name in entry if f"\n    {name}: " not in inspect.getdoc(load)] == []


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_an_entry_point_passes_every_argument_on(task, monkeypatch):
    kinds = (task.data_type, task.scoring_type)
    for options in kinds:
        monkeypatch.setattr(options, "checked", dict)
    monkeypatch.setattr(_verifiers, "load", lambda task, *options, **_: options)
    passed = import_module(task.id.replace("-", "_")).load_environment(
        **{name: name for options in kinds for name in options.model_fields}
    )
    assert list(passed) == [{name: name for name in options.model_fields} for options in kinds]


@pytest.mark.parametrize(
    ("release", "apis"),
    [
        ("0.1.11", ("classic",)),
        ("0.3.1", ("classic", "v1")),
        ("0.4.0", ("v1",)),
        ("0.0.0", ("v1",)),
    ],
)
def test_the_apis_of_each_release(monkeypatch, release, apis):
    monkeypatch.setattr(_verifiers, "version", lambda _: release)
    assert installed_apis.__wrapped__() == apis


@only_v1
@pytest.mark.parametrize("env_id", TASKS)
def test_validate_fails_unless_the_perfect_reply_gets_full_marks(api, env_id, monkeypatch):
    env = import_module(env_id.replace("-", "_")).load_environment(dataset_name="sample", api=api)
    first, *_, last = env.taskset
    assert first.data.answer != last.data.answer
    assert asyncio.run(first.validate(None))
    task, perfect = TASKS[env_id], TASKS[env_id].perfect_reply
    monkeypatch.setattr(
        task, "perfect_reply", lambda _, scoring: perfect(last.data.answer, scoring)
    )
    assert not asyncio.run(first.validate(None))


@only_v1
@pytest.mark.parametrize("env_id", TASKS)
def test_v1_defaults_stay_in_this_process(api, env_id):
    import verifiers.v1 as vf

    config = vf.resolve_env_config({"taskset": {"id": env_id}})
    assert isinstance(config.agent.runtime, vf.SubprocessConfig)
    assert type(vf.load_harness(config.agent_harnesses()["agent"])).__name__ == "OneRequestHarness"
    assert isinstance(vf.load_environment(config), vf.SingleAgentEnv)


@only_v1
def test_v1_refuses_a_bad_scorer_when_the_config_is_read(api):
    import verifiers.v1 as vf

    with pytest.raises(ValueError, match="unknown metric"):
        vf.resolve_env_config(
            {"taskset": {"id": "pubmedqa-yesno", "task": {"reward_weights": {"x": 1}}}}
        )


@only_classic
@pytest.mark.parametrize("together", [True, False], ids=["group", "rollout"])
def test_the_classic_rubric_does_what_the_stock_one_would(api, together):
    import verifiers as vf

    from bioreward._verifiers.classic import NativeRubric

    def length(completion):
        return len(completion)

    def rank(completions):
        return list(range(len(completions)))

    rubric = NativeRubric(bioreward.PubMedQAScorer())
    rubric.weights[0] = 3.0
    rubric.add_reward_func(length, 0.5)
    if together:
        rubric.add_reward_func(rank, 0.25)

    def scored_by(rubric):
        contents = [["<answer>yes</answer>"], ["<answer>no</answer>"], [None], []]
        states = [
            {
                "prompt": [],
                "completion": [vf.AssistantMessage(content=content) for content in messages],
                "answer": "yes",
                "task": "default",
                "trajectory": [{"reward": None, "advantage": None}, {"reward": 9, "advantage": 9}],
                "timing": {"total_ms": 0},
            }
            for messages in contents
        ]
        for call in [rubric.score_group(states)] if together else map(rubric.score_rollout, states):
            asyncio.run(call)
        return [
            state["metrics"]
            | {"total": state["reward"], "gain": state.get("advantage")}
            | {
                f"{key}{i}": value
                for i, step in enumerate(state["trajectory"])
                for key, value in step.items()
            }
            for state in states
        ]

    stock = scored_by(vf.Rubric(funcs=rubric.funcs, weights=rubric.weights))
    assert stock[0]["total"] == close_to(3.7)
    assert scored_by(rubric) == [pytest.approx(state, abs=1e-12) for state in stock]
