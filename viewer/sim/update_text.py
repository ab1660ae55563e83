"""A learner's update written out, and what it believes of a block."""

from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.learners.table import Learner
from valuecraft.agents.learners.td import UNDECIDED
from valuecraft.agents.learners.train import Learned
from valuecraft.viewer.sim.equation_text import LINE, SIZE, Working, figure, maths, operand
from valuecraft.viewer.sim.practice import LearnedMove
from valuecraft.viewer.sim.state_text import in_full, is_out_of_time, result_of, short
from valuecraft.viewer.view.panels import (
    BLUE,
    FAINT,
    PINK,
    WHITE,
    YELLOW,
    Column,
    Either,
    Phrase,
    Run,
    Table,
    Text,
    Widget,
    phrase,
)
from valuecraft.world.moves import ACTIONS, WAIT
from valuecraft.world.text import counted
from valuecraft.world.world import World


def beliefs(world: World, card: Scorecard, state: int) -> Working:
    learned, exact, name = card.guess, card.exact, in_full(world, state)
    assert isinstance(learned, Learned)
    if learned.mdp.terminal[state]:
        why = "It is out of time" if is_out_of_time(world, state) else "The episode is over here"
        return _working(_with_room_kept(world, _line(phrase(f"V({name}) = 0. {why}."))), (state,))
    actions = learned.mdp.actions(state)
    rows = tuple(
        (
            phrase(world.actions[action].name, YELLOW if learned.arrows[state, action] else WHITE),
            (Run("Q ", FAINT), Run(figure(learned.q[state, action]))),
            (
                Run("exact ", FAINT),
                Run(figure(exact.q[state, action]), BLUE if exact.best[state, action] else WHITE),
            ),
            phrase(f"tried {int(learned.visits[state, action]):,}×", FAINT),
        )
        for action in actions
    )
    verdict = "; its arrow is wrong" if card.wrong[state] else ""
    title = (
        Run(f"V({name}) = "),
        *maths(f"max_{{a}} Q(s, a) = {figure(learned.values[state])}"),
        Run(f"    exact {figure(exact.values[state])}{verdict}", FAINT),
    )
    table = Table(rows, SIZE, banded=tuple(learned.arrows[state, actions].nonzero()[0].tolist()))
    return _working(_with_room_kept(world, _line(title), table), (state,))


def latest(
    world: World, learner: Learner, update: LearnedMove | None, otherwise: str, sees: str
) -> Working:
    rule = phrase(f"Q(s, a) ← Q(s, a) + α [{learner.target} − Q(s, a)]")
    if update is None:
        advice = "Point at a block to compare what it believes with the exact answer."
        return _working(
            _with_room_kept(
                world, *map(_line, (rule, phrase(otherwise, FAINT), phrase(advice, FAINT)))
            )
        )
    move = update.move
    why = "Exploring" if move.exploring else "Greedy"
    if update.steered:
        why = "You steered"
    led, taken = "led to", ACTIONS[move.direction]
    if move.slipped:
        led = "slipped on the spot, to" if taken == WAIT else f"slipped {taken.name} to"
    here, there = in_full(world, move.state), result_of(world, move)
    if sees == "position":  # its s is no more than that
        here = short(world.name(move.state))
        there = there if world.mdp.terminal[move.next_state] else short(world.name(move.next_state))
    elif world.contexts.facts:
        here, there = f"({here})", f"({there})"
    told = (
        Run(f"{why}: {_equals('a', ACTIONS[move.meant].name)}", PINK if move.exploring else YELLOW),
        Run(f" from {_equals('s', here)} {led} "),
        Run(_equals("s′", there), BLUE),
        Run(f", and paid {_equals('r', figure(move.reward))}."),
    )
    rest = _monte_carlo(update) if learner.waits_for_the_end else _one_step(world, learner, update)
    successors = (move.next_state,) if move.next_state < len(world.cells) else ()
    return _working(
        _with_room_kept(world, *map(_line, (rule, told, *rest))), (move.state,), successors
    )


def _one_step(world: World, learner: Learner, update: LearnedMove) -> list[Phrase]:
    numbers, mdp = update.numbers, world.mdp
    ahead = phrase("The episode is over, so s′ is worth 0.", FAINT)
    if not mdp.terminal[update.move.next_state]:
        actions = mdp.actions(update.move.next_state)
        names = [f"{way.name} " for way in world.actions]
        if len(actions) > 4:
            names = [f"{way.glyph}\N{NO-BREAK SPACE}" for way in world.actions]
        each = ", ".join(names[action] + figure(update.next_q[action]) for action in actions)
        how = learner.ahead
        if update.next_action != UNDECIDED:
            how = f"It has already chosen a′ = {world.actions[update.next_action].name}:"
        ahead = Run(f"Q(s′, ·): {each}. {how} ", FAINT), Run(figure(numbers.ahead), BLUE)
    target = f"{figure(update.move.reward)} + {figure(mdp.gamma)} × {operand(numbers.ahead)}"
    rows = [ahead, _arithmetic(update, target)]
    if learner.plans:
        again = counted(update.planning_steps, "remembered step")
        rows.append(phrase(f"Then it did the same for {again}.", FAINT))
    return rows


def _monte_carlo(update: LearnedMove) -> list[Phrase]:
    if not update.is_last:
        return [
            phrase("Nothing changes until the episode is over, and its return G is known.", FAINT)
        ]
    words = "Each step is moved towards the return that followed it. For the first, G = "
    target = figure(update.numbers.target)
    return [(Run(words, FAINT), Run(target, BLUE)), _arithmetic(update, target)]


def _arithmetic(update: LearnedMove, target: str) -> Phrase:
    old = update.numbers.old
    sum_ = f"Q(s, a) ← {figure(old)} + {figure(update.alpha)} [{target} − {operand(old)}] = "
    return Run(sum_), Run(figure(update.numbers.new), YELLOW)


def _equals(symbol: str, text: str) -> str:
    """No line is broken inside it."""
    return f"{symbol}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{text}"


def _line(words: Phrase) -> Text:
    return Text(words, SIZE, most_lines=6)


def _with_room_kept(world: World, *lines: Widget) -> Either:
    """For the most that is ever said, so that the level stays still."""
    rows, facts = max(4, len(world.actions)), len(world.contexts.facts)
    wide, narrow = (1 + rows + bool(facts)) * LINE, (11 + rows // 2 + min(facts, 2)) * LINE
    return Either(Column(lines, height=wide), Column(lines, height=narrow), 900)


def _working(
    contents: Widget, states: tuple[int, ...] = (), successors: tuple[int, ...] = ()
) -> Working:
    return Working(contents, states, successors, width=350)
