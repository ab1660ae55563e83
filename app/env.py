"""Any level as a Gymnasium environment.

env = gymnasium.make("valuecraft.env:Valuecraft-v0", level="cliff")
"""

import os
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from numbers import Integral
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import WrapperSpec
from gymnasium.wrappers import TimeLimit

from valuecraft.api import load
from valuecraft.levels.catalog import DEFAULT_LEVEL
from valuecraft.world.errors import InputError
from valuecraft.world.facts.naming import name_of
from valuecraft.world.facts.unfolding import CAUGHT_REWARD
from valuecraft.world.mdp import MDP
from valuecraft.world.text import one_line
from valuecraft.world.world import World

if TYPE_CHECKING:
    from valuecraft.viewer.flat.letters import LetterMap
    from valuecraft.viewer.shell.gym_render import InPictures, InWindow

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated

SHORTEST_LIMIT, STEPS_A_STATE = 1000, 10
BY_LEVEL = 2**31 - 2  # the registered time limit, which stands in until the level is known


class ValuecraftEnv(gymnasium.Env[int, int]):
    """An observation is a state's number, and `world.actions` says what each action is.

    In most levels 0 to 3 are north, east, south and west. Up and down, away from a ladder, are
    blocked moves; a level that has them gives `info["action_mask"]`, as Taxi does.
    With keys, coins, cats or a horizon, a state holds those too, and `info["context"]` names them.
    So running out of time is `terminated`, and not `truncated`.
    """

    metadata = {"render_modes": ["ansi", "rgb_array", "human"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        level: str | os.PathLike[str] | World = DEFAULT_LEVEL,
        render_mode: str | None = None,
        **rules: float | None,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            modes = ", ".join(self.metadata["render_modes"])
            raise InputError(f"render_mode can't be {render_mode!r}. Give one of: {modes}.")
        self.world, self.render_mode = load(level, **rules), render_mode
        self.mdp = self.world.mdp
        self.observation_space = gymnasium.spaces.Discrete(self.mdp.n_states)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(self.mdp.n_actions)  # type: ignore[assignment]
        self.initial_state_distrib = self.mdp.start_chances
        self._has_ladders = any(action.climbs for action in self.world.actions)
        self._state = self._standing = self.mdp.start
        self.lastaction: int | None = None
        self._known: dict[tuple[int, int], tuple[list[float], list[Outcome]]] = {}
        self._context_names: dict[int, str] = {}
        self._view: InPictures | InWindow | None = None
        self._has_no_display = False

    def __getstate__(self) -> dict[str, Any]:
        """A program has one window, which a copy takes only when it is reset."""
        return vars(self) | ({"_view": None} if self.render_mode == "human" else {})

    @property
    def s(self) -> int:
        """The state, under the toy-text environments' name for it. Setting it moves the Creeper."""
        return self._state

    @s.setter
    def s(self, state: int) -> None:
        if not isinstance(state, Integral) or not 0 <= state < self.mdp.n_states:
            raise InputError(f"There is no state {state!r}. Give 0 to {self.mdp.n_states - 1}.")
        self._state, self.lastaction = int(state), None
        if self._state < len(self.world.cells):
            self._standing = self._state
        if self.render_mode:
            self._show_the_start()

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """P[state][action], as the toy-text environments have it."""
        return {
            state: {
                action: [outcome for outcome in self._outcomes(state, action) if outcome[0]]
                for action in range(self.mdp.n_actions)
            }
            for state in range(self.mdp.n_states)
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """`options={"start": state}` begins there, and not at the level's own start."""
        super().reset(seed=seed)
        self.s = (options or {}).get("start", self.mdp.start)
        return self.s, self._info(1.0)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        state = self._state
        try:
            thresholds, outcomes = self._known[state, action]
        except (KeyError, TypeError):
            action = self._checked(action)
            outcomes = self._outcomes(state, action)
            totals = list(accumulate(outcome[0] for outcome in outcomes))
            thresholds = [total / totals[-1] for total in totals]
            self._known[state, action] = thresholds, outcomes
        drawn = bisect_right(thresholds, self.np_random.random())
        probability, self._state, reward, terminated = outcomes[drawn]
        self.lastaction = action
        if self._state < len(self.world.cells):
            self._standing = self._state
        if self.render_mode and self.mdp.valid[state, action]:
            self._show_the_move(state, int(action), drawn)
        elif self.render_mode and self._state != state:  # it was blocked, but time has passed
            self._show_the_start()
        return self._state, reward, terminated, False, self._info(probability)

    def render(self) -> Any:
        if self.render_mode == "ansi":
            return self._text()
        if self.render_mode == "rgb_array" and self._view:
            return self._view.picture()  # type: ignore[union-attr]
        return None

    def close(self) -> None:
        if self._view:
            self._view.close()
        self._view = None

    def _info(self, probability: float) -> dict[str, Any]:
        info: dict[str, Any] = {"prob": probability}
        if self._has_ladders:
            info["action_mask"] = self.mdp.valid[self._state].astype(np.int8)
        if self.world.without_facts:
            context = self.world.context(self._standing)
            if context not in self._context_names:
                self._context_names[context] = name_of(self.world.contexts, context)
            info["context"] = self._context_names[context]
        return info

    def _checked(self, action: Any) -> int:
        if np.shape(action) or action not in range(self.mdp.n_actions):
            names = [each.name for each in self.world.actions]
            numbers = f"0 to {len(names) - 1} are" if len(names) > 1 else "0 is"
            raise InputError(f"There is no action {action!r}. {numbers} {', '.join(names)}.")
        return int(action)

    def _outcomes(self, state: int, action: int) -> list[Outcome]:
        mdp = self.mdp
        if mdp.terminal[state]:
            return [(1.0, state, 0.0, True)]
        if not mdp.valid[state, action]:
            return [self._blocked(state, action)]
        to = mdp.next_state[state, action]
        columns = mdp.probability[state, action], to, mdp.reward[state, action], mdp.terminal[to]
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def _blocked(self, state: int, action: int) -> Outcome:
        """Up or down with no ladder. The Creeper stays, but the cats and the time go on."""
        world, rules = self.world, self.world.level.rules
        to = int(world.routes.leads_to[state, action]) if world.without_facts else state
        if to >= len(world.cells):
            return 1.0, to, CAUGHT_REWARD, True
        reward = rules.step_reward if rules.bump_reward is None else rules.bump_reward
        return 1.0, to, float(reward), bool(self.mdp.terminal[to])

    def _show_the_start(self) -> None:
        if self._view is None and self.render_mode != "ansi" and not self._has_no_display:
            from valuecraft.viewer.shell import engine, gym_render

            try:
                kind = gym_render.InWindow if self.render_mode == "human" else gym_render.InPictures
                self._view = kind(self.world)
            except engine.NoDisplayError as error:
                print(f"{error} The moves are printed instead.")
                self._has_no_display = True
        if self._view:
            self._view.begin(self._standing)
        elif self._has_no_display:
            print(self._text())

    def _show_the_move(self, state: int, action: int, outcome: int) -> None:
        if self._view:
            self._view.make(self.world.move(state, action, outcome))
        elif self._has_no_display:
            print(self._text())

    @cached_property
    def _letters(self) -> "LetterMap":
        from valuecraft.viewer.flat.letters import LetterMap

        return LetterMap(self.world)

    def _text(self) -> str:
        did = "" if self.lastaction is None else f"  ({self.world.actions[self.lastaction].name})"
        text = f"{did}\n{self._letters.with_creeper(self._standing)}\n"
        words = one_line(self.world.contexts.words(self.world.context(self._standing)))
        return f"{text}{words}\n" if words else text


def time_limit(mdp: MDP) -> int:
    """Long enough to pass through every state many times, even on the most slippery block."""
    goes_as_meant = mdp.probability[:, :, 0][mdp.valid].min(initial=1)
    return max(SHORTEST_LIMIT, round(STEPS_A_STATE * mdp.n_states / max(goes_as_meant, 0.01)))


def with_time_limit(env: gymnasium.Env[int, int]) -> gymnasium.Env[int, int]:
    """The last step of `gymnasium.make`. A `max_episode_steps` that it was given stays."""
    if isinstance(env, TimeLimit) and env._max_episode_steps == BY_LEVEL:
        return TimeLimit(env.env, time_limit(env.get_wrapper_attr("mdp")))
    return env


gymnasium.register(
    "Valuecraft-v0",
    "valuecraft.env:ValuecraftEnv",
    max_episode_steps=BY_LEVEL,
    additional_wrappers=(WrapperSpec("with_time_limit", "valuecraft.env:with_time_limit", {}),),
)
