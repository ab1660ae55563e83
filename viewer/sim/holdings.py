"""What the Creeper holds, and its time left, in letters for the back row."""

from valuecraft.viewer.sim.game import Game
from valuecraft.viewer.view.panels import FAINT, RED, WHITE, YELLOW, Column, Ink, Text, phrase
from valuecraft.world.facts.coins import Coins
from valuecraft.world.facts.horizon import Horizon
from valuecraft.world.facts.keys import Keys

MOST_LETTERS = 16  # of the keys' names; past that, they are counted
LAST_MOVES = 3  # which are in red


def holdings(game: Game) -> list[Column]:
    """A hundred Creepers share only their time."""
    contexts, crowd = game.world.contexts, game.crowd
    values = contexts.values(game.world.context(game.playback.standing))
    shown = []
    if (keys := contexts.fact(Keys)) and not crowd:
        held, words = len(keys.taken(values[keys])), keys.words(values[keys])
        if len(words) > MOST_LETTERS:
            words = f"{held} of {keys.cause}"
        shown.append(_large("holds", words, YELLOW if held else WHITE))
    if (coins := contexts.fact(Coins)) and not crowd:
        held, room = len(coins.taken(values[coins])), 104 if len(coins.bits) < 10 else 136
        shown.append(
            _large("coins", f"{held} of {len(coins.bits)}", YELLOW if held else WHITE, room)
        )
    if horizon := contexts.fact(Horizon):
        left = values[horizon] - (crowd.moves if crowd else 0)
        shown.append(_large("moves left", f"{left:,}", RED if left <= LAST_MOVES else WHITE, 84))
    return shown


def _large(label: str, words: str, ink: Ink, width: float = 0) -> Column:
    lines = (
        Text(phrase(label, FAINT), 14, align=0.5, height=14),
        Text(phrase(words, ink), 28, align=0.5, height=30),
    )
    return Column(lines, width=width)
