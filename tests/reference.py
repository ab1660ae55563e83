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
COMPASS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class SlowWorld:
    def __init__(self, layers, safe_drop, step_reward, bump_reward=None, wind=None, downwind=0):
        self.layers, self.safe_drop, self.step_reward = layers, safe_drop, step_reward
        self.bump_reward, self.wind, self.downwind = bump_reward, wind, downwind
        self.width, self.depth = len(layers[0][0]), len(layers[0])

    def at(self, x, y, z):
        return self.layers[y][z][x] if 0 <= y < len(self.layers) else "_"

    def free(self, x, y, z):
        return self.at(x, y, z) in "_SLW" and self.at(x, y - 1, z) != "#"

    def wet(self, x, y, z):
        return self.at(x, y, z) in "LW" and self.free(x, y, z)

    def drop(self, x, y, z):
        """Let go of the Creeper with its feet here: what stops it, and at which cell."""
        while y >= 0:
            touched = [part for part in (y, y + 1) if self.wet(x, part, z)]
            if touched:
                part = touched[0]
                while self.wet(x, part, z) and self.at(x, part, z) == "W":
                    part += 1
                while self.wet(x, part, z) and self.at(x, part, z) == "L":
                    part += 1
                return "liquid", (x, part, z)
            if self.at(x, y - 1, z) in SOLID:
                return "ground", (x, y, z)
            if not self.free(x, y - 1, z):
                return "fence", None
            y -= 1
        return "void", None

    def cells(self):
        found = set()
        for x, y, z in np.ndindex(self.width, len(self.layers) + 2, self.depth):
            if self.free(x, y, z) and self.free(x, y + 1, z):
                found.add(self.drop(x, y, z)[1])
        return {cell for cell in found if cell and self.under(cell) != "R"}

    def under(self, cell):
        return self.at(cell[0], cell[1] - 1, cell[2])

    def start(self):
        return next(cell for cell in self.cells() if self.at(*cell) == "S")

    def step(self, cell, direction):
        """The cell where it ends up, or "blocked", or "dead"."""
        x, y, z = cell
        to_x, to_z = x + COMPASS[direction][0], z + COMPASS[direction][1]
        if not (0 <= to_x < self.width and 0 <= to_z < self.depth):
            return "blocked"
        if self.free(to_x, y, to_z) and self.free(to_x, y + 1, to_z):
            stop, end = self.drop(to_x, y, to_z)
        elif (
            self.at(to_x, y, to_z) in SOLID
            and self.free(to_x, y + 1, to_z)
            and self.free(to_x, y + 2, to_z)
            and self.free(x, y + 2, z)
        ):
            stop, end = self.drop(to_x, y + 1, to_z)
        else:
            return "blocked"
        if stop == "fence":
            return "blocked"
        if stop == "void" or (stop == "ground" and y - end[1] > self.safe_drop):
            return "dead"
        return end

    def move(self, cell, direction):
        """Where it comes to rest, which may be "dead" or "won"; and the reward."""
        if self.under(cell) in EXITS:
            return "won" if self.under(cell) == "e" else self.start(), EXITS[self.under(cell)]
        gusts = self.wind[cell[2]][cell[0]] if self.wind else 0
        here, results = cell, []
        for way in [direction] + [self.downwind] * gusts:
            if here != "dead":
                results.append(self.step(here, way))
                here = here if results[-1] == "blocked" else results[-1]
        if results[0] == "blocked" and self.bump_reward is not None:
            reward = self.bump_reward
        elif here == "dead":
            reward = -1.0
        elif set(results) == {"blocked"}:
            reward = self.step_reward
        else:
            reward = PAYS.get(self.under(here), self.step_reward)
        return self.start() if here != "dead" and self.under(here) == "R" else here, reward

    def outcomes(self, cell, action, slip):
        if self.under(cell) in EXITS:
            slip = 0
        if self.under(cell) == "I":
            slip = 2 / 3
        ways = [(1 - slip, action), (slip / 2, (action - 1) % 4), (slip / 2, (action + 1) % 4)]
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
