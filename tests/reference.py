"""Slow, plain versions of the rules and the solver. They share no code with the product."""

import numpy as np
from scipy.optimize import linprog

SOLID = ".XGHceRTI"
PAYS = {"G": 1.0, "L": -1.0, "H": 0.0, "c": -0.25, "R": -7.0}
ENDS = "GLH"
EXITS = {"e": 3.0, "T": 2.0}
LEGEND = """[legend]
c = { block = "sand", reward = -0.25 }
e = { block = "goal", exit_reward = 3 }
R = { block = "stone", reward = -7, respawn = true }
T = { block = "stone", exit_reward = 2, teleport = "S" }
"""
ALL_SYMBOLS = "______XXX...#LGHceRTWWI"
SIDES = ["north", "east", "south", "west"]
THIN_LEGEND = (
    LEGEND
    + """D = "door"
N = "iron door"
h = "ladder"
v = { block = "vine", facing = "east" }
b = "trapdoor"
t = { block = "trapdoor", half = "top" }
"""
    + "".join(f'{n} = {{ block = "open trapdoor", facing = "{SIDES[n]}" }}\n' for n in range(4))
)
THIN_SYMBOLS = "DNhhhvbbtt0123"
OVER_ITS_LADDER = ("0h", "1v")  # an open trapdoor, and the ladder that faces as it does
PLATE_AT = {"0": (0, 1), "1": (-1, 0), "2": (0, -1), "3": (1, 0)}  # the side behind it
ROSE = {
    "north": (0, -1),
    "north-east": (1, -1),
    "east": (1, 0),
    "south-east": (1, 1),
    "south": (0, 1),
    "south-west": (-1, 1),
    "west": (-1, 0),
    "north-west": (-1, -1),
}


class SlowWorld:
    def __init__(self, layers, safe_drop, step_reward, bump_reward=None, wind=None, downwind=0):
        self.layers, self.safe_drop, self.step_reward = layers, safe_drop, step_reward
        self.bump_reward, self.wind, self.downwind = bump_reward, wind, SIDES[downwind]
        self.width, self.depth = len(layers[0][0]), len(layers[0])
        self.set_moves()

    def set_moves(self, moves=4, diagonal_cost=2**0.5, wait=False, slip_to="sides"):
        self.moves = SIDES if moves == 4 else list(ROSE) if moves == 8 else moves
        self.diagonal_cost, self.wait, self.slip_to = diagonal_cost, wait, slip_to

    def at(self, x, y, z):
        return self.layers[y][z][x] if 0 <= y < len(self.layers) else "_"

    def free(self, x, y, z):
        return self.at(x, y, z) in "_SLWDhvbt0123" and self.at(x, y - 1, z) not in "#N"

    def wet(self, x, y, z):
        return self.at(x, y, z) in "LW" and self.free(x, y, z)

    def lid_under(self, x, y, z):
        return self.at(x, y, z) == "b" or self.at(x, y - 1, z) == "t"

    def floor_under(self, x, y, z):
        return self.at(x, y - 1, z) in SOLID or self.lid_under(x, y, z)

    def fits(self, x, y, z):
        """By measure: a trapdoor is 3/16 thick, and the Creeper is 1.7 tall."""
        feet = y + 3 / 16 * (self.at(x, y, z) == "b")
        plates = [(part, self.at(x, part, z)) for part in (y, y + 1)]
        bottoms = [part + 13 / 16 * (kind == "t") for part, kind in plates if kind in "bt"]
        in_the_way = any(feet < bottom < feet + 1.7 for bottom in bottoms)
        return self.free(x, y, z) and self.free(x, y + 1, z) and not in_the_way

    def on_ladder(self, x, y, z):
        pair = self.at(x, y, z) + self.at(x, y - 1, z)
        has_room = self.fits(x, y, z) and not self.wet(x, y + 1, z)
        return (pair[0] in "hv" or pair in OVER_ITS_LADDER) and has_room

    def drop(self, x, y, z):
        """Let go of the Creeper with its feet here: what stops it, and at which cell."""
        while y >= 0:
            touched = [part for part in (y, y + 1) if self.wet(x, part, z)]
            if touched:
                return self.surface(x, touched[0], z)
            if self.on_ladder(x, y, z):
                return "ladder", (x, y, z)
            if self.floor_under(x, y, z):
                return "ground", (x, y, z)
            if not self.free(x, y - 1, z):
                return "fence", None
            y -= 1
        return "void", None

    def surface(self, x, y, z):
        while self.wet(x, y, z) and self.at(x, y, z) == "W":
            y += 1
        while self.wet(x, y, z) and self.at(x, y, z) == "L":
            y += 1
        if self.at(x, y, z) not in "hvb":
            return "liquid", (x, y, z)
        if self.at(x, y - 1, z) == "L":
            return "void", None
        return ("ladder", (x, y, z)) if self.on_ladder(x, y, z) else ("fence", None)

    def cells(self):
        found = set()
        for x, y, z in np.ndindex(self.width, len(self.layers) + 2, self.depth):
            if self.fits(x, y, z):
                found.add(self.drop(x, y, z)[1])
        return {cell for cell in found if cell and self.under(cell) != "R"}

    def under(self, cell):
        """What holds the Creeper."""
        feet = self.at(*cell)
        if feet == "b" or (feet in "hv" and not self.floor_under(*cell)):
            return feet
        return self.at(cell[0], cell[1] - 1, cell[2])

    def start(self):
        return next(cell for cell in self.cells() if self.at(*cell) == "S")

    def plate_between(self, a, b, y):
        """Whether an open trapdoor lies between two columns, for a body with its feet at y."""
        return any(
            PLATE_AT.get(self.at(here[0], part, here[1]))
            == (there[0] - here[0], there[1] - here[1])
            for here, there in ((a, b), (b, a))
            for part in (y, y + 1)
        )

    def entered(self, cell, way):
        """The cell that the body gets into, before any fall; None if there is none."""
        x, y, z = cell
        if way == "up":
            return (x, y + 1, z) if self.on_ladder(x, y + 1, z) else None
        if way == "down":
            return (x, y - 1, z) if self.fits(x, y - 1, z) else None
        to_x, to_z = x + ROSE[way][0], z + ROSE[way][1]
        if not (0 <= to_x < self.width and 0 <= to_z < self.depth):
            return None
        crossings = [((x, z), (to_x, to_z))]
        if "-" in way:
            if not (self.fits(to_x, y, z) and self.fits(x, y, to_z)):
                return None
            crossings = [(a, b) for a in crossings[0] for b in ((to_x, z), (x, to_z))]
        if not self.fits(to_x, y, to_z):
            has_room = self.free(x, y + 2, z) and not self.lid_under(x, y + 2, z)
            y += 1
            if not (has_room and self.floor_under(to_x, y, to_z) and self.fits(to_x, y, to_z)):
                return None
        return None if any(self.plate_between(*pair, y) for pair in crossings) else (to_x, y, to_z)

    def step(self, cell, way):
        """The cell where it ends up, or "blocked", "waited" or "dead"."""
        if way == "wait":
            return "waited"
        entered = self.entered(cell, way)
        stop, end = self.drop(*entered) if entered else ("fence", None)
        if stop == "fence":
            return "blocked"
        if stop == "void" or (stop == "ground" and cell[1] - end[1] > self.safe_drop):
            return "dead"
        return end

    def move(self, cell, way):
        """Where it comes to rest, which may be "dead" or "won"; and the reward."""
        if self.under(cell) in EXITS:
            return "won" if self.under(cell) == "e" else self.start(), EXITS[self.under(cell)]
        gusts = self.wind[cell[2]][cell[0]] if self.wind else 0
        step_reward = self.step_reward * (self.diagonal_cost if "-" in way else 1)
        here, results = cell, []
        for push in [way] + [self.downwind] * gusts:
            if here != "dead":
                results.append(self.step(here, push))
                here = here if results[-1] in ("blocked", "waited") else results[-1]
        if results[0] == "blocked" and self.bump_reward is not None:
            reward = self.bump_reward
        elif here == "dead":
            reward = -1.0
        elif set(results) <= {"blocked", "waited"}:
            reward = step_reward
        else:
            reward = PAYS.get(self.under(here), step_reward)
        return self.start() if here != "dead" and self.under(here) == "R" else here, reward

    def actions(self, cell):
        if self.under(cell) in ENDS:
            return set()
        return {*self.moves, *["wait"] * self.wait, *["up", "down"] * self.on_ladder(*cell)}

    def slips(self, action):
        """Where a slip may go, each as likely as the next."""
        if self.slip_to == "sides":
            turn, place = 1 if len(self.moves) == 8 else 2, list(ROSE).index(action)
            return [list(ROSE)[(place + side) % 8] for side in (-turn, turn)]
        others = [way for way in self.moves if way != action]
        return others if self.slip_to == "any" and others else ["wait"]

    def outcomes(self, cell, action, slip):
        if self.under(cell) == "I":
            slip = 2 / 3
        if self.under(cell) in EXITS or action not in ROSE:
            return [(1, *self.move(cell, action))]
        slips = self.slips(action)
        ways = [(1 - slip, action), *((slip / len(slips), way) for way in slips)]
        return [(p, *self.move(cell, way)) for p, way in ways if p]


def optimal_values(mdp, gamma=None):
    """By linear programming: the least values that satisfy V ≥ Σ p·(r + γ·V) for every action."""
    gamma = mdp.gamma if gamma is None else gamma
    rows, limits = [np.zeros(mdp.n_states)], [0.0]
    for state in range(mdp.n_states):
        for action in mdp.actions(state):
            rows.append(-np.eye(mdp.n_states)[state])
            limits.append(0.0)
            for p, after, reward in mdp.outcomes(state, action):
                rows[-1][after] += gamma * p
                limits[-1] -= p * reward
    bounds = [(0, 0) if ends else (None, None) for ends in mdp.terminal]
    exact = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    return linprog(np.ones(mdp.n_states), rows, limits, bounds=bounds, options=exact).x


def policy_values(mdp, policy, gamma=None):
    """By a direct linear solve."""
    gamma = mdp.gamma if gamma is None else gamma
    matrix, rewards = np.eye(mdp.n_states), np.zeros(mdp.n_states)
    for state in np.flatnonzero(~mdp.terminal):
        for p, after, reward in mdp.outcomes(state, policy[state]):
            matrix[state, after] -= gamma * p
            rewards[state] += p * reward
    return np.linalg.solve(matrix, rewards)
