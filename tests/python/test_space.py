"""Puzzles that are given by NumPy functions, against a plain search."""

import functools
import subprocess
import sys

import numpy as np
import pytest

import statewave as sw


def lights_out(side, seen=None):
    cells = [(row, column) for row in range(side) for column in range(side)]
    masks = np.array(
        [
            sum(1 << side * r + c for r, c in cells if abs(r - row) + abs(c - column) <= 1)
            for row, column in cells
        ],
        np.uint64,
    )

    def press(keys):
        if seen is not None:
            seen.append(len(keys))
        return keys[:, None] ^ masks

    return press


def depths_from(sources, arcs):
    depths, queue = dict.fromkeys(sources, 0), list(sources)
    for node in queue:
        for target in arcs(node):
            if target not in depths:
                depths[target] = depths[node] + 1
                queue.append(target)
    return depths


@pytest.mark.parametrize("seed", range(12))
def test_random_directed_graphs(seed):
    random = np.random.default_rng(seed)
    size = [5, 60, 9000][seed % 3]
    arcs, goals = random.integers(size, size=(size, 2)), random.integers(size, size=2).tolist()
    depths = depths_from([0], lambda node: arcs[node].tolist())
    parents = {node: [] for node in depths}
    for node in depths:
        for target in arcs[node].tolist():
            parents[target].append(node)
    distances = depths_from({*goals} & {*depths}, parents.get)

    goal = {"goals": goals} if seed % 2 else {"is_goal": lambda keys: np.isin(keys, goals)}
    space = sw.space(0, lambda keys: arcs[keys], **goal)
    assert space.enumerate(threads=2).layers == np.bincount([*depths.values()]).tolist()
    hardest, solution = space.hardest(threads=2), space.solve(threads=2)
    assert hardest.histogram == np.bincount(np.array([*distances.values()], int)).tolist()
    assert [distances[it] for it in hardest.positions] == hardest.position_distances
    assert solution.length == distances.get(0)
    if solution.solvable:
        assert arcs[solution.path[:-1], solution.moves].tolist() == solution.path[1:]


def test_lights_out_is_expanded_in_large_batches():
    sizes = []
    graph = sw.space(0, lights_out(5, sizes), kind="reversible").enumerate()
    assert (graph.states, graph.radius, graph.layers[-1]) == (8_388_608, 15, 7350)
    assert sum(sizes) / len(sizes) > 2000


def test_keys_use_all_64_bits():
    space = sw.space(2**64 - 1, lambda keys: np.stack([keys >> np.uint64(1)], axis=1), goals=[0])
    assert space.solve().path[:2] == [2**64 - 1, 2**63 - 1]


def test_an_exception_surfaces_and_spoils_no_checkpoint():
    press, expanded = lights_out(4), []

    def step(keys):
        expanded.append(len(keys))
        if fails and sum(expanded) > 3000:
            raise KeyError("mine")
        return press(keys)

    space, fails = sw.space(0, step, name="lights"), True
    with pytest.raises(KeyError, match="mine") as error:
        space.enumerate(work_dir="work", checkpoint_every=0, threads=2)
    assert error.traceback[-1].name == "step"
    fails = False
    resumed = space.enumerate(work_dir="work")
    assert resumed.resumed_from > 0 and resumed.layers == space.enumerate().layers


def test_a_work_directory_refuses_another_goal():
    press = lights_out(3)
    sw.space(0, press, lambda keys: keys == 511).solve(work_dir="work", max_depth=1)
    with pytest.raises(ValueError, match="work directory"):
        sw.space(0, press, lambda keys: keys == 510).solve(work_dir="work")


def is_key(wanted, keys):
    return keys == wanted


class IsKey:
    def __init__(self, wanted):
        self.wanted, self.calls = wanted, 0

    def __call__(self, keys):
        self.calls += 1
        return keys == self.wanted


def global_goal(wanted):
    return eval(
        "lambda keys: np.array([key == WANTED for key in keys])", {"np": np, "WANTED": wanted}
    )


@pytest.mark.parametrize(
    "goal",
    [
        lambda wanted: lambda keys: keys == wanted,
        lambda wanted: lambda keys, own=wanted: keys == own,
        lambda wanted: functools.partial(is_key, np.uint64(wanted)),
        lambda wanted: np.vectorize(lambda key: key == wanted),
        lambda wanted: eval(f"np.vectorize(lambda key: key in {{{wanted}, 9999}})"),
        IsKey,
        global_goal,
    ],
)
def test_a_work_directory_tells_functions_apart_by_what_they_use(goal):
    def step(keys):
        return np.minimum(keys + np.uint64(1), np.uint64(5000))[:, None]

    space = sw.space(0, step, goal(4500))
    space.solve(work_dir="work", max_depth=9)
    assert space.solve(work_dir="work", max_depth=20).resumed_from == 9
    assert sw.space(0, step, goal(4500)).solve(work_dir="work").length == 4500
    with pytest.raises(ValueError, match="work directory"):
        sw.space(0, step, goal(4000)).solve(work_dir="work")


def test_the_interpreter_exits_while_another_thread_searches():
    script = """
import threading, time, numpy, statewave
began = threading.Semaphore(0)
def step(keys):
    began.release()
    time.sleep(0.001)
    return keys[:, None] + numpy.uint64(1)
threading.Thread(target=statewave.space(0, step).enumerate, daemon=True).start()
for _ in range(20):
    began.acquire()
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_the_memory_cap_holds():
    space = sw.space(0, lights_out(5), kind="reversible")
    assert space.enumerate(memory="12MiB", threads=1).stopped_by == "memory"
    spilled = space.enumerate(memory="12MiB", threads=1, work_dir="work", max_depth=7)
    assert spilled.spilled_bytes > 0 and spilled.layers == space.enumerate(max_depth=7).layers


@pytest.mark.parametrize(
    ("successors", "is_goal", "cause"),
    [
        (lambda keys: keys, None, "shape"),
        (lambda keys: np.zeros((len(keys) + 1, 2), int), None, "shape"),
        (lambda keys: None, None, "shape"),
        (lambda keys: keys[:, None] + np.arange(2), None, "float64"),
        (lambda keys: np.full((len(keys), 2), -1), None, "negative"),
        (lights_out(2), lambda keys: True, "one bool for each"),
        (lights_out(2), lambda keys: keys, "one bool for each"),
    ],
)
def test_a_wrong_array_is_a_value_error(successors, is_goal, cause):
    with pytest.raises(ValueError, match=cause):
        sw.space(0, successors, is_goal).enumerate()


@pytest.mark.parametrize(
    ("kind", "steps"),
    [("reversible", [1]), ("bipartite", [1, 4]), ("graded", [1, 2]), ("round", [1])],
)
def test_a_broken_promise_is_refused(kind, steps):
    space = sw.space(
        0, lambda keys: (keys[:, None] + np.array(steps, np.uint64)) % np.uint64(5), kind=kind
    )
    with pytest.raises(ValueError, match=kind):
        space.enumerate()
