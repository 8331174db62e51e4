"""Built-in families: the same answers as the command line, as Python objects."""

import os
import pickle
from pathlib import Path
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest

import statewave as sw


def test_results_have_the_fields_of_the_json(same_as_command):
    klotski, pancakes = sw.load("klotski"), sw.load("pancake:6")
    same_as_command(
        klotski.enumerate(metric="step", top=2), "enumerate klotski --metric step --top 2"
    )
    same_as_command(klotski.solve(count=True, boards=True), "solve klotski --count --boards")
    same_as_command(klotski.hardest(), "hardest klotski")
    same_as_command(klotski.solve(max_depth=9, count=True), "solve klotski --max-depth 9 --count")
    same_as_command(klotski.census(goals=True, diameter=True), "census klotski --goals --diameter")
    same_as_command(pancakes.solve(start=[3, 1, 2, 6, 5, 4]), "solve pancake:6 --start 3,1,2,6,5,4")
    same_as_command(pancakes.table("file"), "table pancake:6 -o file")
    unsolvable = "2,1,3,4,5,6,7,8,0"
    same_as_command(
        sw.load("tiles:3x3", start=unsolvable).solve(), f"solve tiles:3x3 --start {unsolvable}"
    )
    Path("moves").write_text("h:R h:U")
    same_as_command(klotski.verify(["h:R", "h:U"]), "verify klotski moves")


def test_positions_are_puzzles():
    hardest = sw.load("simplicity").hardest(metric="step")
    solution = hardest.positions[0].solve(count=True, boards=True)
    assert solution.length == hardest.distance and solution.solutions >= 1
    assert solution.boards[-1].solve().length == 0
    assert hardest.positions[0].verify(solution.moves)


def test_a_census_of_a_universe():
    shapes = sw.census("shapes:3x3", min_distance=22)
    assert shapes.hardest_by_pieces == [1, 2, 5, 10, 14, 22, 18, 13]
    assert shapes.positions_by_pieces[5].solve().length == shapes.records[0].distance == 22
    assert sw.census("rush:4x4").minimal == 32
    varied = sw.load("simplicity").census(vary=True, min_empty=2, max_empty=3, shapes=["1"])
    assert sum(it["layouts"] for it in varied.sets) == varied.layouts
    stopped = sw.load("klotski").census(
        vary=True, min_empty=2, max_empty=2, max_depth=30, threads=1
    )
    assert stopped.distance is None
    assert stopped.best_so_far.position.solve().length == stopped.best_so_far.distance


def test_generators_are_taken_as_given():
    graph = sw.cayley(np.array([[1, 2, 0], [1, 0, 2]])).enumerate()
    assert (graph.layers, graph.directed) == ([1, 2, 3], True)
    coset = sw.cayley({"left": [1, 2, 3, 0], "swap": [1, 0, 2, 3]}, start=[1, 0, 0, 1])
    assert (coset.enumerate().states, coset.solve().moves) == (6, ["left"])
    assert sw.load("cube:3x3x3").state_count() == 43_252_003_274_489_856_000


def test_a_list_is_solved_in_order():
    levels = sw.load_all("bloxorz:all")
    assert [it.length for it in sw.solve_all(levels)][:3] == [7, 17, 19]
    assert levels[1] == sw.load("bloxorz:all", only=2)
    starts = sw.load("tiles:3x3").with_starts("1. 1 2 3 4 5 6 7 0 8\n2. 8 6 7 2 5 4 3 0 1\n")
    assert [it.length for it in sw.solve_all(starts, engine="ida")] == [1, 31]
    assert sw.cache() == [] and "klotski" in sw.catalogue()


def test_a_table_takes_lines_and_arrays():
    table = sw.load("tiles:3x3").table("eight.table")
    lines = ["8 6 7 2 5 4 3 0 1", "1 2 3 4 5 6 7 8 0", "2 1 3 4 5 6 7 8 0"]
    rows = np.array([line.split() for line in lines], np.uint8)
    for positions in (lines, np.array(lines), rows, rows.reshape(3, 3, 3), rows.tolist()):
        assert table.distances(positions).tolist() == [31, 0, sw.ABSENT]
    assert table.distances(rows[:0]).shape == (0,)
    assert sw.open_table("eight.table").query(rows[0], path=True).moves == (
        table.to_puzzle().solve(start=lines[0]).moves
    )
    sample = table.list_states(distance=20, sample=7, seed=3)
    assert list(sample) == list(sw.load("tiles:3x3").states(distance=20, sample=7, seed=3))
    assert table.distances(sample).tolist() == sample.distances == [20] * 7

    with pytest.raises(sw.PuzzleError) as error:
        table.distances(lines[:1] * 20_000 + ["1 2 3"])
    assert error.value.line == 20_001
    for wrong in (rows[0], rows.astype(float)):
        with pytest.raises(ValueError, match="a row for each"):
            table.distances(wrong)


def test_numbers_of_the_wrong_shape_or_in_no_order_are_refused():
    pancakes, tray = sw.load("pancake:4").table("pancakes"), sw.load("tiles:3x2")
    tiles, upright = tray.table("tiles"), np.array([[1, 2], [0, 4], [3, 5]])
    assert tiles.distances(np.array([[[1, 2, 3], [4, 0, 5]]])).tolist() == [1]
    assert tray.with_start(np.array([[1, 2, 3], [4, 0, 5]])).position == "1 2 3 4 0 5"
    for misread in [
        lambda: pancakes.distances(np.array([[0, 1, 2, 3, 4]])),
        lambda: pancakes.query([0, 1, 2, 3, 4]),
        lambda: tiles.distances(upright[None]),
        lambda: tray.with_start(upright),
    ]:
        with pytest.raises(sw.PuzzleError):
            misread()
    for second in [pancakes.distances, sw.load("pancake:4").with_starts]:
        with pytest.raises(sw.PuzzleError, match=r"^line 2"):
            second([range(1, 5), range(5)])
    with pytest.raises(TypeError, match="set"):
        pancakes.query({1, 2, 3, 4})
    with pytest.raises(TypeError, match="dict"):
        sw.cayley([{0: 1, 1: 0}])


def test_an_opened_table_keeps_its_metric_and_is_never_another():
    shifts = sw.cayley([[1, 2, 3, 0], [1, 0, 2, 3]])
    pickled = pickle.dumps(shifts.table("file", metric="quarter"))
    opened = sw.open_table("file")
    assert (opened.directed, opened.to_puzzle().metric) == (False, "quarter")
    assert pickle.loads(pickled).query([3, 0, 1, 2]).distance == 1
    shifts.table("file")
    with pytest.raises(OSError, match="another table"):
        pickle.loads(pickled).query([3, 0, 1, 2])


def test_a_pipe_is_not_replaced_and_a_file_keeps_its_permissions():
    puzzle = sw.load("hanoi:2")
    Path("edges.csv").touch(0o600)
    puzzle.export("edges.csv")
    assert Path("edges.csv").stat().st_mode & 0o777 == 0o600
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        puzzle.export("pipe", format="csv")
        assert reader.read() == Path("edges.csv").read_text()
    with pytest.raises(OSError, match="not a plain file"):
        puzzle.table("pipe")
    assert Path("pipe").is_fifo()


def test_a_stopped_census_has_every_field(same_as_command):
    stopped = sw.load("klotski").census(goals=True, diameter=True, time_limit=0)
    assert {"goals", "diameter", "diameter_puzzle"} <= stopped.to_dict().keys()
    assert "minimal" in sw.census("rush:4x4", time_limit=0).to_dict()
    same_as_command(sw.census("shapes:3x2"), "census shapes:3x2")


def test_a_graph_goes_to_networkx_and_to_files():
    puzzle = sw.load("simplicity")
    graph = puzzle.graph().to_networkx()
    assert (len(graph), graph.number_of_edges()) == (161, puzzle.enumerate().arcs)
    assert networkx.shortest_path_length(graph, 0) == dict(graph.nodes(data="depth"))
    puzzle.export("graph.graphml")
    exported = networkx.read_graphml("graph.graphml", node_type=lambda name: int(name.lstrip("n")))
    assert sorted(exported.edges(data="move")) == sorted(graph.edges(data="move"))
    puzzle.report("report.html")
    assert "18 moves" in Path("report.html").read_text()


def test_a_limit_is_reported_and_never_taken_for_an_answer():
    klotski = sw.load("klotski")
    stopped = klotski.solve(max_depth=20, work_dir="work")
    assert (stopped.complete, stopped.stopped_by, stopped.solvable) == (False, "depth", None)
    assert "stopped" in repr(stopped) and klotski.solve(work_dir="work").resumed_from > 0
    assert sw.load("hanoi:16").enumerate(memory="32MiB").stopped_by == "memory"
    table = klotski.table("table", time_limit=0)
    assert table.stopped_by == "time" and not Path("table").exists()
    Path("kept.dot").write_text("kept")
    for work in (
        lambda: table.distances([]),
        lambda: table.query(""),
        lambda: klotski.export("kept.dot", max_depth=3),
    ):
        with pytest.raises(sw.StoppedError):
            work()
    assert Path("kept.dot").read_text() == "kept" and not list(Path().glob(".kept*"))


def test_bad_text_names_its_place_and_cause():
    with pytest.raises(ValueError, match=r"line 3, column 3: the label `a`") as error:
        sw.parse("kind: blocks\n\na.a\n...\n")
    copy = pickle.loads(pickle.dumps(error.value))
    assert (copy.line, copy.column, copy.cause) == (3, 3, error.value.cause)
    with pytest.raises(sw.PuzzleError, match="klotski"):
        sw.load("klotsky")
    with pytest.raises(sw.PuzzleError, match="33 puzzles"):
        sw.load("bloxorz:all")
    with pytest.raises(sw.PuzzleError):
        sw.cayley([[0, 0, 1]])
    for opener in (sw.load, sw.open_table):
        with pytest.raises(FileNotFoundError):
            opener("missing.txt")


@pytest.mark.parametrize(
    "keywords",
    [
        {"metric": "quarter"},
        {"metric": "yard"},
        {"threads": 0},
        {"threads": -1},
        {"engine": "steam"},
        {"symmetry": "full"},
        {"memory": "lots"},
        {"memory": 1},
        {"max_depth": -1},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"top": -1},
        {"start": "a"},
        {"after": "A:D"},
    ],
)
def test_a_bad_keyword_is_a_value_error(keywords):
    with pytest.raises(ValueError):
        sw.load("klotski").hardest(**keywords)


def test_a_wrong_type_or_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError):
        sw.load(1)
    with pytest.raises(TypeError, match="max_deph"):
        sw.load("klotski").solve(max_deph=3)


def test_everything_pickles_and_draws_with_its_text_as_text():
    puzzle = sw.parse("name: <b>&\n" + sw.load("simplicity").to_text().replace("name:", "#"))
    found = [puzzle.enumerate(), puzzle.solve(boards=True), puzzle.hardest(), puzzle.census()]
    for result in [*found, puzzle.table("table"), puzzle.states(depth=1), puzzle.verify("")]:
        copy = pickle.loads(pickle.dumps(result))
        assert (copy.to_dict(), copy._repr_html_()) == (result.to_dict(), result._repr_html_())
        assert "<b>&lt;b&gt;&amp;</b>" in result._repr_html_()
        assert ("<svg" in result._repr_html_()) == any(result is it for it in found)
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle
    assert pickle.loads(pickle.dumps(puzzle.graph())) == puzzle.graph()
    assert pickle.loads(pickle.dumps(sw.open_table("table"))).query(puzzle.position).distance == 18
    assert "<b>&" in ElementTree.fromstring(puzzle._repr_svg_()).itertext()
