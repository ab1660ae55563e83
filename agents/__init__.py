"""What to do: the Bellman backup and the planners built on it. They see only the MDP."""
