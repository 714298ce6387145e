import json
import re
import struct
import subprocess

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.multitest import multipletests

from syntaxbert.cli import main
from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.comparison import compare_outcomes
from syntaxbert.evaluation.comparison_figures import pictures
from syntaxbert.evaluation.comparison_report import conclusions, write_reports
from syntaxbert.evaluation.outcomes import read_outcomes
from syntaxbert.evaluation.statistics import ALPHA, difference, holm, mcnemar
from tests.helpers import pairs, write


def right_answers(generator, gain=0.0, seeds=3, rows=400, seed_spread=0.2, own_rows=0.5):
    """`[system, seed, row]`. Both share the rows' difficulty, and each has rows that suit it."""
    difficulty, right = generator.normal(1, 1.5, rows), np.zeros((2, seeds, rows), int)
    for system, shift in enumerate((0, gain)):
        skill = difficulty + shift + generator.normal(0, own_rows, rows)
        for seed in range(seeds):
            luck = generator.normal(0, seed_spread) + generator.logistic(size=rows)
            right[system, seed] = skill + luck > 0
    return right


def simulate(generator, *settings, **named):
    """The records of those runs."""
    runs, both = [], right_answers(generator, *settings, **named)
    for system, by_seed in zip(("bert", "dc"), both, strict=True):
        for seed, right in enumerate(by_seed):
            outcomes = {"ids": list(map(str, range(len(right)))), "digest": "", "two_way": False}
            outcomes["correct"] = outcomes["predicted"] = "".join(map(str, right))
            run = {"system": system, "seed": seed, "parameters": 1, "train_runtime": 1}
            runs.append(run | {"folder": f"{system}/{seed}", "sets": {"test": outcomes}})
    return runs


def test_mcnemar_and_holm_agree_with_statsmodels():
    generator = np.random.default_rng(0)
    first, second = generator.random((2, 300)) < [[0.7], [0.6]]
    theirs = their_mcnemar(stats.contingency.crosstab(first, second).count, False, False)
    assert mcnemar(first, second) == pytest.approx((theirs.statistic, theirs.pvalue))
    p_values = generator.random(9) ** 3
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_interval_is_welchs_or_the_paired_one_when_only_seeds_or_only_rows_vary():
    generator = np.random.default_rng(0)
    by_seed = [np.tile(generator.random((count, 1)), 50) for count in (3, 4)]
    by_row = [np.tile(generator.random(50), (3, 1)) for _ in range(2)]
    for runs, theirs in (
        (by_seed, stats.ttest_ind(*(each[:, 0] for each in by_seed), equal_var=False)),
        (by_row, stats.ttest_rel(*(each[0] for each in by_row))),
    ):
        ours = difference(*runs)
        assert (*ours.interval, ours.p) == pytest.approx(
            (*theirs.confidence_interval(), theirs.pvalue)
        )


@pytest.mark.parametrize(("seed_spread", "own_rows"), [(0.4, 0), (0.15, 0.5), (0, 1.5)])
def test_with_no_true_difference_about_one_report_in_twenty_claims_one(seed_spread, own_rows):
    generator = np.random.default_rng(0)
    trials = (right_answers(generator, 0, 3, 400, seed_spread, own_rows) for _ in range(1000))
    share = np.mean([difference(*both).p < ALPHA for both in trials])
    print(f"false claims: {share:.1%}")
    assert 0.025 < share < 0.07


def test_a_large_gain_is_claimed_but_never_from_one_seed():
    generator = np.random.default_rng(0)
    assert "better on test" in conclusions(compare_outcomes(simulate(generator, 3)))[0]
    assert "one seed cannot" in conclusions(compare_outcomes(simulate(generator, 3, seeds=1)))[0]


def test_runs_on_different_rows_and_repeated_seeds_are_refused():
    runs = simulate(np.random.default_rng(0))
    with pytest.raises(InputError, match="not independent"):
        compare_outcomes([*runs, runs[0]])
    runs[-1]["sets"]["test"]["digest"] = "other"
    with pytest.raises(InputError, match="not the text or labels"):
        compare_outcomes(runs)
    runs[-1]["sets"]["test"]["ids"][0] = "stray"
    with pytest.raises(InputError, match=r"different rows of test.*stray"):
        compare_outcomes(runs)


def test_a_given_baseline_meets_every_seed_and_many_sets_wrap():
    runs = simulate(np.random.default_rng(0))[2:]
    runs[0]["is_given"] = True
    for run in runs:
        run["sets"] = dict.fromkeys("abcdefghi", run["sets"]["test"])
    comparison = compare_outcomes(runs)
    assert len(comparison["contrasts"][0]["mcnemar"]) == 3
    width, height = struct.unpack(">II", pictures(comparison, ["png"])["png"][16:24])
    assert width < 2 * height


def test_names_stay_text_in_every_report(tmp_path):
    runs = simulate(np.random.default_rng(0))
    for run in runs[3:]:
        run["system"] = r"<b>\input{x} 5% $a_$"
    write_reports(compare_outcomes(runs), tmp_path)
    html = (tmp_path / "report.html").read_text()
    assert "<b>" not in html + (tmp_path / "report.md").read_text()
    assert r"&lt;b&gt;\input{x}" in html
    assert r"\textbackslash{}input\{x\} 5\% \$a\_\$" in (tmp_path / "report.tex").read_text()


def test_compare_trains_what_is_missing_and_resumes(encoder, cli, tmp_path, monkeypatch):
    started = []

    def in_this_process(command, **_):
        started.append(command)
        main(command[3:])
        if len(started) == 5:  # As a kill in mid-save would leave it.
            (tmp_path / "out/dc/seed-43/outcomes.json.gz").rename(tmp_path / "outcomes.json.gz")
            (tmp_path / "out/dc/seed-43/checkpoint-3/trainer_state.json").write_text("{")
            return subprocess.CompletedProcess(command, -9)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr("subprocess.run", in_this_process)
    files = {"train_file": pairs(16), "validation_file": pairs(20, seed=1)}
    recipe = {key: str(write(tmp_path / f"{key}.jsonl", rows)) for key, rows in files.items()}
    recipe |= {"model_name_or_path": str(encoder), "save_steps": 2}
    command = ["compare", write(tmp_path / "r.json", [recipe]), "--architectures", "bert", "dc"]
    command += ["--seeds", 2, "--controls", "no-graph", "dc:test-chain"]
    command += ["--output_dir", tmp_path / "out"]
    assert "Run this again to resume" in cli(*command, status=2).err
    result = cli(*command)
    assert "within noise" in result.out
    assert "Run 5 of 8. Resuming" in result.err
    assert re.search(r"Run 8 of 8, about 0:\d\d:\d\d left. Starting", result.err)
    assert started[5][-1].endswith("dc/seed-43/checkpoint-2")
    assert not list((tmp_path / "out").rglob("checkpoint-*"))
    first = json.loads((tmp_path / "out/report.json").read_text())
    assert list(first["systems"]) == ["bert", "dc", "dc+no-graph", "dc+test-chain"]
    resumed = read_outcomes(tmp_path / "out/dc/seed-43")
    assert resumed["sets"] == read_outcomes(tmp_path)["sets"]

    cli(*command)
    assert len(started) == 9
    again = json.loads(cli("compare", tmp_path / "out", "--json", "--output_dir", tmp_path).out)
    assert again["systems"]["dc"]["scores"] == first["systems"]["dc"]["scores"]
    assert "was run with learning_rate" in cli(*command, "--learning_rate", 1, status=2).err
