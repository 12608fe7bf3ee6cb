import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import evaluate
import numpy as np
import pytest

import stance_eval

WORKER = """
import json, sys
import evaluate, numpy as np
path, cache, job, rank, seed = sys.argv[1:]
metric = evaluate.load(path, cache_dir=cache, num_process=2, process_id=int(rank), experiment_id=job or None)
print("ready", flush=True)
sys.stdin.readline()
for turn in range(2):
    rows = np.random.default_rng(int(seed) + turn).integers(0, [[3], [3], [50]], (3, 101))
    guess, gold, groups = rows[:, int(rank)::2]
    metric.add_batch(predictions=guess, references=gold, groups=groups)
    print(json.dumps(metric.compute(confidence=0.9)), flush=True)
"""


@pytest.fixture
def start(tmp_path):
    workers = []

    def begin(job, rank, seed):
        command = [sys.executable, "-c", WORKER, stance_eval.METRIC, str(tmp_path), job, str(rank), str(seed)]
        env = os.environ | {"SLURM_JOB_ID": str(len(workers)) if job else "1"}  # a named job spans launchers
        workers.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env))
        assert workers[-1].stdout.readline() == "ready\n"
        return workers[-1]

    yield begin
    for worker in workers:
        worker.kill()
        worker.communicate()


def go(*workers):
    for worker in workers:
        worker.stdin.write("\n")
        worker.stdin.flush()


@pytest.mark.slow
def test_parallel_jobs_each_get_their_own_rows_twice_over(start, metric):
    jobs = {seed: [start(job, rank, seed) for rank in range(2)] for job, seed in (("", 0), ("other", 10))}
    go(*jobs[0], *jobs[10])
    for seed, (main, helper) in jobs.items():
        for turn in range(2):
            guess, gold, groups = np.random.default_rng(seed + turn).integers(0, [[3], [3], [50]], (3, 101))
            expected = metric.compute(predictions=guess, references=gold, groups=groups, confidence=0.9)
            assert json.loads(main.stdout.readline()) == pytest.approx(expected)
            assert helper.stdout.readline() == "null\n"


@pytest.mark.slow
def test_lookalike_jobs_are_refused_and_killed_ones_ignored(start, tmp_path):
    one, other = start("job", 1, 0), start("job", 1, 0)
    main = evaluate.load(stance_eval.METRIC, cache_dir=str(tmp_path), num_process=2, experiment_id="job", timeout=0.3)
    main.add_batch(predictions=[0], references=[0])
    go(one, other)
    while len(list(tmp_path.rglob("*.counts"))) < 2:
        assert one.poll() is None
    with pytest.raises(ValueError, match="two jobs look alike"):
        main.compute()
    for worker in (one, other):
        worker.kill()
        worker.wait()
    with pytest.raises(ValueError, match="An earlier compute failed"):
        main.compute()
    assert len(main) == 1


@pytest.mark.slow
def test_a_restarted_job_takes_in_neither_the_killed_nor_the_orphaned(start, tmp_path):
    def kill_when_waiting(job, rank):
        workers = [start(job, own, 0) for own in range(2)]
        go(workers[1])
        while not list(tmp_path.rglob("*.counts")):
            assert workers[1].poll() is None
        for worker in workers[: rank + 1]:
            worker.kill()
            worker.wait()
        return evaluate.load(stance_eval.METRIC, cache_dir=str(tmp_path), num_process=2, experiment_id=job, timeout=0.3)

    with pytest.raises(ValueError, match=r"waited 0\.3 s"):
        kill_when_waiting("killed", 1).compute(predictions=[0], references=[0])
    with pytest.raises(ValueError, match="an earlier job is still running"):
        kill_when_waiting("orphaned", 0).compute(predictions=[0], references=[0])


def test_processes_out_of_step_give_no_score(tmp_path):
    def load(job, rank):
        where = {"cache_dir": str(tmp_path), "experiment_id": job, "timeout": 1}
        return evaluate.load(stance_eval.METRIC, num_process=2, process_id=rank, **where)

    rows = {"predictions": [1], "references": [1]}
    main, _, _, second = load("a", 0), load("a", 0), load("a", 1), load("a", 1)
    with ThreadPoolExecutor(1) as thread, pytest.raises(ValueError, match="on different metrics"):
        thread.submit(second.compute, **rows)
        main.compute(**rows)
    with pytest.raises(ValueError, match="predictions"):
        load("b", 1).compute(predictions=[7], references=[1])
    with pytest.raises(ValueError, match="An earlier compute failed"):
        load("b", 1).compute(**rows)


def test_lock_files_stay_and_are_used_again_and_even_shares_are_questioned(tmp_path):
    metrics = [
        evaluate.load(stance_eval.METRIC, cache_dir=str(tmp_path), num_process=2, process_id=rank) for rank in range(2)
    ]
    with ThreadPoolExecutor(2) as threads, pytest.warns(UserWarning, match="scored twice") as said:
        for ids in (None, [7], [7]):
            scores = threads.map(lambda own, ids=ids: own.compute(predictions=[1], references=[1], ids=ids), metrics)
            assert [own and own["accuracy"] for own in scores] == [100, None]
    assert len(said) == 1
    assert {path.name for path in tmp_path.rglob("*.*")} <= {"door.lock", "0-0.lock", "1-0.lock"}
