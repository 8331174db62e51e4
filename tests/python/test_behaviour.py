"""Threads, signals, progress, and the command that the wheel installs."""

import inspect
import json
import multiprocessing
import signal
import threading
from pathlib import Path

import pytest

import statewave as sw

ENDLESS = {"engine": "table", "memory": "1GiB", "time_limit": 300}


def test_progress_comes_for_every_layer_on_the_calling_thread():
    seen = []
    graph = sw.load("klotski").enumerate(
        progress=lambda it: seen.append((it, threading.get_ident()))
    )
    assert {it.depth for it, _ in seen} == set(range(graph.radius + 1))
    assert {thread for _, thread in seen} == {threading.get_ident()}


def test_a_bar_is_shown_only_where_it_is_wanted(capsys):
    sw.load("klotski").enumerate()
    assert capsys.readouterr().err == ""
    sw.load("klotski").enumerate(progress=True)
    assert "states" in capsys.readouterr().err


def test_an_exception_in_the_callback_stops_the_search():
    with pytest.raises(ZeroDivisionError):
        sw.load("hanoi:30").enumerate(progress=lambda it: 1 / 0, **ENDLESS)


def test_another_thread_runs_during_a_search_and_ctrl_c_leaves_a_checkpoint():
    begun = threading.Event()

    def interrupt():
        begun.wait()
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        sw.load("hanoi:30").enumerate(progress=lambda it: begun.set(), work_dir="work", **ENDLESS)
    resumed = sw.load("hanoi:30").enumerate(work_dir="work", time_limit=0)
    assert resumed.resumed_from is not None


def count_states(puzzle):
    return puzzle.enumerate(engine="table")


def test_searches_run_after_a_fork():
    puzzle = sw.load("pancake:8")
    expected = count_states(puzzle).layers
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_states, [puzzle]).get(300).layers == expected


def test_the_command_keeps_its_exit_codes(command):
    assert command("--version").stdout == f"statewave {sw.__version__}\n"
    words = [
        "solve klotski",
        "solve blocks:Ab.,..A",
        "solve klotsky",
        "solve klotski --max-depth 3",
    ]
    assert [command(*it.split()).returncode for it in words] == [0, 1, 2, 3]
    assert "Usage: statewave solve" in command("solve", "--help").stdout


def test_the_benchmark_starts_its_own_processes():
    assert (
        sw.bench("klotski", threads=[1, 2], repeats=1, no_bounds=True)["runs"][1]["states"]
        == 25_955
    )
    with pytest.raises(ValueError, match="klotski"):
        sw.bench("klotsky")


def test_everything_public_has_a_docstring():
    for name in set(sw.__all__) - {"DEAD", "ABSENT"}:
        item = getattr(sw, name)
        methods = [it for own, it in vars(item).items() if inspect.isfunction(it) and own[0] != "_"]
        assert all(it.__doc__ for it in [item, *methods]), name


@pytest.mark.parametrize("question", ["enumerate", "hardest"])
def test_a_graph_that_is_far_too_large_stops_at_once_with_its_size(question):
    cube = sw.load("cube:3x3x3")
    with pytest.warns(RuntimeWarning, match="43,252,003,274,489,856,000 states") as caught:
        stopped = getattr(cube, question)(progress=lambda it: it.depth and pytest.fail("it began"))
    assert (stopped.stopped_by, caught[0].filename) == ("memory", __file__)
    assert cube.enumerate(max_depth=2).layers == [1, 18, 243]


def test_benchmarks_are_compared():
    saved = json.dumps(sw.bench("klotski", threads=[1], repeats=1, no_bounds=True))
    for name in ["a", "-b"]:
        Path(name).write_text(saved)
    assert " 1.00\n" in sw.compare_benchmarks("a", "-b", svg="plot.svg")
    assert Path("plot.svg").read_text().startswith("<svg")
