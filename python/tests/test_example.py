import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Command

import scriptbot

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_bot_reads_from_its_files_what_training_reads_from_the_arrays(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(EXAMPLES)
    import duellist
    import train

    session, dice = scriptbot.Session(map="duel", players=[None, "random"], seed=1, rounds=20), random.Random(1)
    while not session.over:
        files, seen = session.files(), {name: array[None] for name, array in session.observe().items()}
        duel = duellist.read_duel(session.ep, files["map"], files["state"])
        assert train.read_duels(session.layout, seen) == [duel]
        options = [command for command, on in zip(duellist.COMMANDS, duellist.sense(duel)[1], strict=True) if on]
        assert set(options) <= set(session.legal())
        session.step(dice.choice(options))
    assert session.call > 20


def test_a_short_training_exports_a_bot_that_plays_without_a_fault(command: Command) -> None:
    subprocess.run([sys.executable, EXAMPLES / "train.py", "mybot", "--updates", "1"], check=True)
    played = json.loads(command("match mybot builtin:idle --map duel --rounds 2 --seed 1 --time-limit 20s --json"))
    assert played["calls"] > 4
    assert [player["faults"] for player in played["standings"]] == [0, 0]
