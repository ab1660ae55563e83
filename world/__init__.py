"""What is true: blocks, levels, the movement rules and the MDP that they make."""
