"""The activities that a user can turn to. Keys, menus and the help all follow from here."""

from valuecraft.viewer.sim.activities.activity import Activity
from valuecraft.viewer.sim.activities.chase import Chase
from valuecraft.viewer.sim.activities.edit import Edit
from valuecraft.viewer.sim.activities.lab import Lab
from valuecraft.viewer.sim.activities.learn import Learn
from valuecraft.viewer.sim.activities.race import Race
from valuecraft.viewer.sim.activities.watch import Watch

ACTIVITIES: list[type[Activity]] = [Watch, Edit, Learn, Lab, Race, Chase]
