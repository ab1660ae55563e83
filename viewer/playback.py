"""The Creeper's episodes, played out in time. Every move is drawn from the MDP."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from valuecraft.world.arrays import Ints
from valuecraft.world.world import Move, World

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
WAIT_SECONDS = 0.9
STEP_SECONDS = 0.5
ENDING_SECONDS = 2.4
VOID_DROP = 8  # how far a fall out of the world is followed


@dataclass
class Episode:
    start: int
    gamma: float
    moves: list[Move] = field(default_factory=list)
    discounted_return: float = 0.0

    @property
    def state(self) -> int:
        return self.moves[-1].next_state if self.moves else self.start

    def record(self, move: Move) -> None:
        self.discounted_return += self.gamma ** len(self.moves) * move.reward
        self.moves.append(move)


class Act(Enum):
    WAITING = auto()
    MOVING = auto()
    ENDING = auto()


def drop_of(move: Move) -> int:
    """How many blocks a move goes down; −1 for a jump."""
    return move.origin[1] - (move.landing[1] if move.landing[1] >= 0 else -VOID_DROP)


def slipped(move: Move) -> bool:
    return move.direction != move.action


class Playback:
    def __init__(self, world: World, policy: Ints, seed: int | None = None) -> None:
        self.world, self.policy = world, policy
        self.rng = np.random.default_rng(seed)
        self.speed = 1.0
        self.paused = False
        self.finished_episodes = 0
        self.restart(world.mdp.start)

    def restart(self, state: int) -> None:
        self.episode = Episode(state, self.world.mdp.gamma)
        self.move: Move | None = None  # the one being made, or the last one made
        self.steps_owed = 0
        self.since_arrival = np.inf  # seconds, for what pops up
        self._begin(Act.WAITING, WAIT_SECONDS)

    @property
    def progress(self) -> float:
        """From 0 to 1 through the current act."""
        return min(self.clock / self.duration, 1.0)

    def step(self) -> None:
        """Make one move, and pause. A move under way counts as that one."""
        if self.paused or self.act is not Act.MOVING:
            self.steps_owed += 1
        self.paused = True
        if self.act is Act.WAITING:
            self.clock = self.duration

    def advance(self, seconds: float) -> None:
        """A pause takes effect between moves, so the Creeper always stops on a block."""
        self.clock += seconds * self.speed
        self.since_arrival += seconds * self.speed
        while self.clock >= self.duration:
            left_over = self.clock - self.duration
            if not self._next_act():
                self.clock = self.duration
                return
            self.clock = left_over

    def _next_act(self) -> bool:
        mdp = self.world.mdp
        if self.act is Act.MOVING:
            assert self.move is not None
            self.episode.record(self.move)
            self.since_arrival = 0.0
            self._begin(Act.WAITING, 1e-9)
        elif self.act is Act.WAITING and mdp.terminal[self.episode.state]:
            self._begin(Act.ENDING, ENDING_SECONDS)
        elif self.paused and not self.steps_owed:
            return False
        elif self.act is Act.ENDING:
            self.finished_episodes += 1
            self.restart(self.episode.start)
        else:
            self.steps_owed = max(0, self.steps_owed - 1)
            state = self.episode.state
            action = int(self.policy[state])
            self.move = self.world.move(state, action, mdp.sample(state, action, self.rng))
            slowness = 1 + 0.8 * slipped(self.move) + 0.4 * min(abs(drop_of(self.move)), 16) ** 0.5
            self._begin(Act.MOVING, STEP_SECONDS * slowness)
        return True

    def _begin(self, act: Act, duration: float) -> None:
        self.act, self.duration, self.clock = act, duration, 0.0
