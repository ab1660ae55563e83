"""What the inspector says: a state's Bellman equation, a learner's update, or what it believes."""

from valuecraft.agents.analysis.scorecard import Scorecard
from valuecraft.agents.learners.td import UNDECIDED
from valuecraft.viewer.hud.inspector import Phrase, Working
from valuecraft.viewer.hud.panel import ACCENT, FAINT, TEXT, Ink
from valuecraft.viewer.sim.equation import Equation, Row, equation
from valuecraft.viewer.sim.practice import LearnedMove, Practice
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.movement import DIRECTIONS
from valuecraft.world.text import counted, number

LIT: Ink = (110, 225, 255, 255)  # the names of successors, like their frames on the ground
EXPLORING: Ink = (255, 140, 235, 255)


def working_on_show(viewer: Viewer) -> Working | None:
    state, practice = viewer.inspected, viewer.practice
    if viewer.keeps_the_answer_back and viewer.pinned is None:
        return None
    if viewer.handed_in and state is not None:
        yours, right = (
            _number(each.values[state], 6) for each in (viewer.solution, viewer.scorecard.exact)
        )
        rows = ((("yours", FAINT),), ((yours, TEXT),)), ((("right", FAINT),), ((right, ACCENT),))
        return Working(f"V({_short(viewer.world.name(state))})", rows=rows, states=(state,))
    if practice and state is not None:
        return _beliefs(practice, viewer.scorecard, state)
    if practice:
        return _latest(practice) if viewer.writes_out else None
    return None if state is None else _bellman(equation(viewer.lab, state), state)


def _bellman(equation: Equation, state: int) -> Working:
    rule = "Σ π(a) × Σ p × (r + γ × V)" if equation.is_of_a_policy else "max Σ p × (r + γ × V)"
    steps = [f"V({_short(equation.name)})", *[rule] * bool(equation.rows), _number(equation.result)]
    return Working(
        " = ".join(steps),
        equation.remark,
        tuple(_cells(row, equation.gamma) for row in equation.rows),
        tuple(n for n, row in enumerate(equation.rows) if row.counts and row.chance is None),
        (state,),
        equation.successors,
    )


def _cells(row: Row, gamma: float) -> tuple[Phrase, ...]:
    is_best = row.counts and row.chance is None
    ink = ACCENT if is_best else TEXT
    cells: list[Phrase] = [((row.action, ink),)]
    cells.append((("" if row.chance is None else f"π = {_number(row.chance)}:", FAINT),))
    for place, term in enumerate(row.terms):
        arithmetic = f"{_number(term.probability, 3)}×({_number(term.reward)} + {_number(gamma)}×"
        product = "+ " * (place > 0) + arithmetic + _operand(term.value)
        cells.append(((product, TEXT), (f" [{_short(term.name)}]", LIT), (")", TEXT)))
    return (*cells, ((f"= {_number(row.q)}", ink),), (("best" * is_best, ACCENT),))


def _beliefs(practice: Practice, card: Scorecard, state: int) -> Working:
    learned, exact, name = practice.shown, card.exact, _short(practice.solved.world.name(state))
    if learned.mdp.terminal[state]:
        return Working(f"V({name}) = 0", "The episode is over here.", states=(state,))
    rows = tuple(
        (
            ((direction, ACCENT if learned.arrows[state, action] else TEXT),),
            (("   learned Q ", FAINT), (_number(learned.q[state, action]), TEXT)),
            (("   exact ", FAINT), (_number(exact.q[state, action]), TEXT)),
            ((f"   tried {counted(int(learned.visits[state, action]), 'time')}", FAINT),),
            (("   optimal" * bool(exact.best[state, action]), LIT),),
        )
        for action, direction in enumerate(DIRECTIONS)
    )
    return Working(
        f"V({name}) = max Q = {_number(learned.values[state])}",
        f"exact {_number(exact.values[state])}" + "; its arrow is wrong" * bool(card.wrong[state]),
        rows,
        tuple(learned.arrows[state].nonzero()[0].tolist()),
        (state,),
    )


def _latest(practice: Practice) -> Working:
    update, learner, world = practice.update, practice.learner, practice.solved.world
    rule = f"Q(s, a) becomes Q + α × ({learner.target} − Q)"
    if update is None:
        if practice.pace.hurries:
            lines = [
                "It is learning out of sight.",
                "The Creeper on show follows the greedy policy.",
            ]
        elif practice.steering:
            lines = ["Steer with the arrow keys. It learns from your moves."]
        else:
            lines = ["It can't see the level. It knows only the steps that it has tried."]
        lines.append("Point at a block to compare what it believes with the exact answer.")
        return Working(rule, rows=tuple((((line, FAINT),),) for line in lines))

    move = update.move
    why = "You steered" if update.steered else "Exploring" if move.exploring else "Greedy"
    slip = f"slipped {DIRECTIONS[move.direction]} to " if move.slipped else "led to "
    told: Phrase = (
        (f"{why}: {DIRECTIONS[move.action]}", EXPLORING if move.exploring else ACCENT),
        (f" from {_short(world.name(move.state))} {slip}", TEXT),
        (f"s' = {_short(world.name(move.next_state))}", LIT),
        (f", and paid r = {_number(move.reward)}.", TEXT),
    )
    rest = (
        _monte_carlo(practice, update) if learner.waits_for_the_end else _one_step(practice, update)
    )
    successors = (move.next_state,) * (move.next_state < len(world.cells))
    return Working(rule, "", tuple((row,) for row in (told, *rest)), (), (move.state,), successors)


def _one_step(practice: Practice, update: LearnedMove) -> list[Phrase]:
    numbers, mdp = update.numbers, practice.solved.world.mdp
    ahead: Phrase = (("The episode is over, so s' is worth 0.", FAINT),)
    if not mdp.terminal[update.move.next_state]:
        each = ", ".join(
            f"{d} {_number(q)}" for d, q in zip(DIRECTIONS, update.next_q, strict=True)
        )
        how = practice.learner.ahead
        if update.next_action != UNDECIDED:
            how = f"It has already chosen a' = {DIRECTIONS[update.next_action]}:"
        ahead = ((f"Q(s'): {each}. {how} ", FAINT), (_number(numbers.ahead), LIT))
    target = f"{_number(update.move.reward)} + {_number(mdp.gamma)} × {_operand(numbers.ahead)}"
    rows = [ahead, _arithmetic(update, target)]
    if practice.learner.plans:
        again = counted(int(practice.dials["planning_steps"]), "remembered step")
        rows.append(((f"Then it did the same for {again}.", FAINT),))
    return rows


def _monte_carlo(practice: Practice, update: LearnedMove) -> list[Phrase]:
    if not update.is_last:
        return [(("Nothing changes until the episode is over, and its return G is known.", FAINT),)]
    words = "Each step is nudged towards the return that followed it. For the first, G = "
    target = _number(update.numbers.target)
    return [((words, FAINT), (target, LIT)), _arithmetic(update, target)]


def _arithmetic(update: LearnedMove, target: str) -> Phrase:
    old = update.numbers.old
    sum_ = f"Q = {_number(old)} + {_number(update.alpha)} × ({target} − {_operand(old)}) = "
    return (sum_, TEXT), (_number(update.numbers.new), ACCENT)


def _short(name: str) -> str:
    return name if len(name) <= 12 else name[:11] + "…"


def _operand(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _number(value: float, digits: int = 4) -> str:
    return number(value, digits).replace("-", "−", bool(value < 0))
