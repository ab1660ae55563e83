"""Task 3: policy iteration. README.txt describes `mdp`.

Here policy[s] is one action. Starting from the policy that you are given, repeat:

1. Evaluate it: sweep until no value changes by more than 1e-9, or solve the linear equations.
2. Improve it: in each state, take the action with the highest sum, over its outcomes, of
   probability * (reward + gamma * V(next_state))

Stop when no action changes. Change an action only for one that is better by more than 1e-6, or two
that tie may swap for ever. gamma is always less than 1.

Check it with:  valuecraft grade policy_iteration.py
"""


def policy_iteration(mdp, policy):
    """Return only the policy: an optimal action for each state. In a terminal one, any will do."""
    raise NotImplementedError
