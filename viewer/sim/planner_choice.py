"""What the user has chosen in the lab: a method, its first values, and a policy."""

from dataclasses import dataclass, replace

import numpy as np

from valuecraft.agents.planners.options import SolverOptions
from valuecraft.levels.policies import NAMED_POLICIES, load_policy, named_policies, write_policy
from valuecraft.viewer.sim.solved import carry_policy
from valuecraft.world.moves import CLOCKWISE, DOWN, UP, WAIT
from valuecraft.world.world import World

TURNING = (*CLOCKWISE, WAIT, UP, DOWN)


@dataclass(frozen=True, eq=False)
class PlannerChoice:
    options: SolverOptions
    world: World  # whose states the options' policy is for
    policy_name: str = ""  # unless it is the method's usual one

    def moved_to(self, world: World) -> "PlannerChoice":
        """An edit may have changed the states or the actions since the policy was chosen."""
        policy, name = self.options.policy, self.policy_name
        if name in named_policies(world):
            policy = load_policy(world, name)
        elif name in NAMED_POLICIES:
            policy, name = None, ""
        elif policy is not None and self.world.cells is not world.cells:
            policy = carry_policy(policy, self.world, world)
        return PlannerChoice(replace(self.options, policy=policy), world, name)

    def options_for(self, world: World) -> SolverOptions:
        return self.moved_to(world).options

    @property
    def policy_label(self) -> str:
        if self.policy_name:
            return self.policy_name
        if self.options.policy is not None:
            return "given"
        if self.options.planner.improves_policy and self.options.init == "random":
            return "drawn"
        usual = self.options.planner.usual_policy
        return self.world.actions[0].name if usual == "north" else usual

    def with_method(self, method: str) -> "PlannerChoice":
        """Each method begins with its usual policy: none at all, random, or always north."""
        return PlannerChoice(replace(self.options, method=method, policy=None), self.world)

    def with_other_init(self) -> "PlannerChoice":
        """Each random start is a new one."""
        options = self.options
        if options.init == "random":
            return replace(self, options=replace(options, init="zero", seed=options.seed + 1))
        return replace(self, options=replace(options, init="random"))

    def with_next_policy(self) -> "PlannerChoice":
        names = named_policies(self.world)
        if self.options.planner.usual_policy == "best":
            names.insert(0, "best")
        place = names.index(self.policy_label) + 1 if self.policy_label in names else 0
        options = replace(self.options, policy=None)
        return PlannerChoice(options, self.world, names[place % len(names)])

    def with_arrow_turned(self, world: World, state: int) -> "PlannerChoice | None":
        """Clockwise, or to the first if it had several. None if no policy is being evaluated."""
        evaluated = self.options_for(world).evaluated(world.mdp)
        if evaluated is None or world.mdp.terminal[state]:
            return None
        policy, chances = evaluated.copy(), evaluated[state]
        order = sorted(world.mdp.actions(state), key=lambda a: TURNING.index(world.actions[a]))
        place = order.index(int(chances.argmax())) + 1 if chances.max() == 1 else 0
        policy[state] = np.arange(len(chances)) == order[place % len(order)]
        return PlannerChoice(replace(self.options, policy=policy), world, "painted")

    def lesson_keys(self, world: World) -> dict[str, object]:
        options = self.options_for(world)
        keys: dict[str, object] = {"method": options.method}
        if options.init != "zero" or options.seed:
            keys |= {"init": options.init, "seed": options.seed}
        if self.policy_name in named_policies(world):
            keys["policy"] = self.policy_name
        elif options.policy is not None:
            keys["policy"] = write_policy(world, options.policy)
        return keys
