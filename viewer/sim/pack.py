"""The Creepers of a chase. Each plays its own episode, and all read the one solution."""

import numpy as np

from valuecraft.viewer.sim.animation import creeper_place, creeper_pose, ending_of
from valuecraft.viewer.sim.arena import FEW_LAIRS, Approaches
from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.sim.playback import Episode, Playback
from valuecraft.viewer.space.motion import Pose
from valuecraft.world.arrays import Floats
from valuecraft.world.blocks import Cell

LEAST_WARNING = 5  # steps; no Creeper joins from nearer
LEFT_BEHIND = 26  # blocks away, at which one sets out afresh


class Pack:
    def __init__(self, game: Game) -> None:
        self.game, self.rng = game, np.random.default_rng(game.seed)
        self.others: list[Playback] = []  # beside the game's own
        self._last_seen: dict[Playback, tuple[Episode, Cell]] = {}

    @property
    def creepers(self) -> list[Playback]:
        return [self.game.playback, *self.others]

    def begin(self, ways: Approaches) -> None:
        self.others, self._last_seen = [], {}
        fairest = ways._replace(lairs=ways.lairs[:1]) if len(ways.lairs) <= FEW_LAIRS else ways
        if not self._send_in(self.game.playback, fairest, least_warning=1):
            self.game.restart()

    def grow(self, ways: Approaches) -> bool:
        """Returns whether there was a fair place for one more."""
        shown = self.game.shown
        creeper = Playback(shown.world, shown.solution, int(self.rng.integers(2**31)))
        if has_joined := self._send_in(creeper, ways):
            self.others.append(creeper)
        return has_joined

    def advance(self, seconds: float, pace: float, ways: Approaches) -> None:
        first, shown = self.game.playback, self.game.shown
        first.advance(seconds * (pace - 1))  # on top of what the game gives it
        for creeper in self.others:
            if creeper.solution is not shown.solution:
                creeper.follow(shown.world, shown.solution)
            creeper.speed = first.speed
            creeper.advance(seconds * pace)
        for creeper in self.creepers:
            episode, cell = self._last_seen.get(creeper, (creeper.episode, None))
            is_reborn = creeper.episode is not episode and _cell_of(creeper) != cell
            is_lost = max(map(abs, np.subtract(_cell_of(creeper), ways.player))) > LEFT_BEHIND
            if is_reborn and cell == ways.player:  # an edit does not shake it off
                creeper.restart(int(creeper.world.mdp.goal.argmax()), at_once=True)
            elif is_reborn or is_lost:
                self._send_in(creeper, ways)
            self._last_seen[creeper] = creeper.episode, _cell_of(creeper)

    def pounce(self, is_up_to_date: bool) -> bool:
        """Whether one has reached the player. That one becomes the game's own, to blow up.

        On a large level the values lag, and one that comes to where the player was has to wait.
        """
        creepers = self.creepers
        for place, creeper in enumerate(creepers):
            if ending_of(creeper) != "explodes":
                continue
            if is_up_to_date and creeper.world is self.game.world:
                self.game.playback = creepers.pop(place)
                self.others = creepers
                return True
            creeper.restart(creeper.standing, at_once=True)
        return False

    def distance_to(self, place: Floats) -> float:
        """Of the nearest that is still on its feet."""
        alive = (each for each in self.creepers if ending_of(each) in (None, "explodes"))
        gaps = (float(np.linalg.norm(creeper_place(each) - place)) for each in alive)
        return min(gaps, default=np.inf)

    def has_a_way(self, ways: Approaches) -> bool:
        return any(
            ending_of(creeper) or (ways.lead_from(_cell_of(creeper)) and not _hides(creeper))
            for creeper in self.creepers
        )

    def poses(self, facing_camera: float) -> list[Pose]:
        """Of the others."""
        poses = (creeper_pose(each, creeper_place(each), facing_camera) for each in self.others)
        return [pose for pose in poses if pose]

    def _send_in(
        self, creeper: Playback, ways: Approaches, least_warning: int = LEAST_WARNING
    ) -> bool:
        if not len(ways.lairs) or ways.head_start < least_warning:
            return False
        if len(ways.lairs) > FEW_LAIRS:
            x, y, z = self.rng.choice(ways.lairs).tolist()
        else:  # behind the first, since one from each side would leave no way out
            gaps = np.abs(ways.lairs - _cell_of(self.game.playback)).sum(axis=1)
            x, y, z = ways.lairs[gaps.argmin()].tolist()
        state = creeper.world.nearest_state((x, y, z))
        if state is None or creeper.world.ends[state]:  # the values are behind an edit
            return False
        creeper.restart(state)
        return True


def _hides(creeper: Playback) -> bool:
    """Where moves are free, it comes only if the player is worth the risk."""
    is_free = creeper.world.level.rules.step_reward == 0
    return is_free and bool(creeper.solution.values[creeper.standing] <= 0)


def _cell_of(creeper: Playback) -> Cell:
    return creeper.world.cell(creeper.standing)
