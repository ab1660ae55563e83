"""Slow, plain versions of the rules and the solver. They share no code with the product."""

import numpy as np
from scipy.optimize import linprog

SOLID = ".XGHc"
PAYS = {"G": 1.0, "L": -1.0, "H": 0.0, "c": -0.25}
ENDS = "GLH"
LEGEND = '[legend]\nc = { block = "sand", reward = -0.25 }'
COMPASS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class SlowWorld:
    def __init__(self, layers, safe_drop, step_reward):
        self.layers, self.safe_drop, self.step_reward = layers, safe_drop, step_reward
        self.width, self.depth = len(layers[0][0]), len(layers[0])

    def at(self, x, y, z):
        return self.layers[y][z][x] if 0 <= y < len(self.layers) else "_"

    def free(self, x, y, z):
        return self.at(x, y, z) in "_SL" and self.at(x, y - 1, z) != "#"

    def wet(self, x, y, z):
        return self.at(x, y, z) == "L" and self.free(x, y, z)

    def drop(self, x, y, z):
        """Let go of the Creeper with its feet here: what stops it, and at which cell."""
        while y >= 0:
            for part in (y + 1, y):
                if self.wet(x, part, z):
                    while self.wet(x, part, z):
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
        return found - {None}

    def ends(self, cell):
        return self.at(cell[0], cell[1] - 1, cell[2]) in ENDS

    def move(self, cell, direction):
        """Where it ends up, or None for a fatal fall; and the reward."""
        x, y, z = cell
        to_x, to_z = x + COMPASS[direction][0], z + COMPASS[direction][1]
        blocked = cell, self.step_reward
        if not (0 <= to_x < self.width and 0 <= to_z < self.depth):
            return blocked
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
            return blocked
        if stop == "fence":
            return blocked
        if stop == "void" or (stop == "ground" and y - end[1] > self.safe_drop):
            return None, -1.0
        return end, PAYS.get(self.at(to_x, end[1] - 1, to_z), self.step_reward)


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
