"""The Gymnasium environments, in which one learner plays against built-in bots."""

import secrets
from collections.abc import Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _spaces
from ._core import Batch, Error, Session
from ._types import Character, Maps, Name, Observation


def _terms(
    rules: Name, map: Maps | None, opponents: str | Sequence[str], character: Character | None, **more: int | None
) -> dict[str, object]:
    names = [opponents] if isinstance(opponents, str) else list(opponents)
    if not all(isinstance(name, str) for name in names) or isinstance(character, str):
        raise Error("`opponents` takes the names of built-in bots, and `character` a dict such as {'class': 'mage'}")
    return {"rules": rules, "map": map, "players": [character, *names], **more}


def _expect_no_options(options: dict[str, Any] | None) -> None:
    if options:
        raise Error(f"`reset` has no options, and so no {next(iter(options))!r}: give the terms to the constructor")


def _integers(actions: ArrayLike) -> NDArray[np.int64]:
    array = np.asarray(actions)
    if array.dtype.kind not in "iu" or array.ndim != 1:
        raise Error(f"an action is one whole number, and these are {array.dtype} in the shape {array.shape}")
    return array.astype(np.int64, copy=False)


class GymEnv(gymnasium.Env[Observation, SupportsIndex]):
    """One match at a time against built-in `opponents`. Each match draws its map, the seats and the turn order."""

    metadata = {"render_modes": _spaces.RENDER_MODES, "render_fps": 4}

    def __init__(
        self,
        rules: Name = "classic",
        map: Maps | None = None,
        opponents: str | Sequence[str] = "warrior",
        *,
        character: Character | None = None,
        rounds: int | None = None,
        generate: int = 0,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _spaces.checked_render_mode(render_mode)
        self._batch = Batch(_terms(rules, map, opponents, character, rounds=rounds, generate=generate), 1, 1, True)
        self._is_seeded = False
        self._is_playing = False
        self.layout = self._batch.layout
        self.observation_space = _spaces.observation_space(self.layout)
        self.action_space = spaces.Discrete(len(self.layout.actions))

    @property
    def session(self) -> Session:
        """A clone of the present match, to ask or to save."""
        return self._batch.session()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        _expect_no_options(options)
        super().reset(seed=seed)
        if seed is None and not self._is_seeded:
            seed = secrets.randbits(64)
        observations = self._batch.reset(None if seed is None else [seed])
        self._is_seeded = self._is_playing = True
        return {name: arrays[0] for name, arrays in observations.items()}, {}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("no match is being played: call `reset`")
        observations, rewards, over = self._batch.step(_integers(np.asarray([action])))
        self._is_playing = not over[0]
        return {name: arrays[0] for name, arrays in observations.items()}, float(rewards[0]), bool(over[0]), False, {}

    def render(self) -> Any:
        if not self.render_mode:
            return None
        session = self.session
        return _spaces.draw(self.layout, session.observe(session.players[0]))


class VectorEnv(gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """`num_envs` of `GymEnv`, stepped together in Rust on `threads` threads, by default one for each core.

    A match that has ended is replaced at the next step, whose action it ignores. The threads change no result.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        num_envs: int,
        rules: Name = "classic",
        map: Maps | None = None,
        opponents: str | Sequence[str] = "warrior",
        *,
        character: Character | None = None,
        rounds: int | None = None,
        generate: int = 0,
        threads: int | None = None,
    ) -> None:
        terms = _terms(rules, map, opponents, character, rounds=rounds, generate=generate)
        self._batch = Batch(terms, num_envs, threads, False)
        self._is_seeded = False
        self.num_envs = num_envs
        self.layout = self._batch.layout
        self.single_observation_space = _spaces.observation_space(self.layout)
        self.single_action_space = spaces.Discrete(len(self.layout.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With one `seed`, the environments get that seed and those after it."""
        _expect_no_options(options)
        if seed is None and not self._is_seeded:
            seed = secrets.randbits(63)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        observations = self._batch.reset(seed)
        self._is_seeded = True
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        observations, rewards, over = self._batch.step(_integers(actions))
        return observations, rewards, over, np.zeros(self.num_envs, np.bool_), {}
