"""A user in the editor."""

from user import User

GRASS, STONE, FENCE, LAVA, GOAL, WATER, BREAK = "1234560"
MINE = '# mine\nmap = """\nS...G\n"""\n'


class Builder(User):
    """The Creeper is paused, so that it is where a test expects it."""

    def __init__(self, level, keys="e", **options):
        super().__init__(level, paused=True, **options)
        self.keys(keys)

    def keys(self, keys, shift=False):
        super().keys(keys, shift)
        self.hold(set())

    def use(self, key, x, z=0, y=1):
        self.keys(key)
        self.click((x, y, z))

    def change(self, edit, *arguments):
        history = self.document.history
        history.change(edit(history.level, *arguments))
        self.tick()

    def save_as(self, text):
        self.keys("ctrl+s", shift=True)
        self.keys("backspace")
        self.type(str(text))
        self.keys("enter")

    @property
    def start_value(self):
        return self.solution.values[self.world.mdp.start]

    @property
    def question(self):
        return self.text("question")
