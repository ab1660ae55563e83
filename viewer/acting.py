"""How each moment of a playback looks. Nothing here decides where the Creeper goes."""

from dataclasses import replace
from typing import Literal

import numpy as np

from valuecraft.viewer import mesh
from valuecraft.viewer.figures import Pose
from valuecraft.viewer.playback import Act, Playback, drop_of, slipped
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.blocks import Matter
from valuecraft.world.movement import OFFSETS
from valuecraft.world.world import Move

FUSE = 0.38  # the part of an ending that passes before the bang
HEADINGS = np.arctan2(OFFSETS[:, 0], OFFSETS[:, 2])

Ending = Literal["explodes", "burns", "sinks", "crashes"]


def ending_of(playback: Playback) -> Ending | None:
    if playback.act is not Act.ENDING:
        return None
    if playback.move and playback.move.fatal:
        return "crashes"
    block = playback.world.block(playback.episode.state)
    return "explodes" if block.goal else "burns" if block.matter == Matter.LIQUID else "sinks"


def place_during(move: Move, progress: Floats | float) -> Floats:
    """Where the Creeper's feet are, so far through a move."""
    t = np.asarray(progress)[..., None]
    origin, way, up = mesh.centres_of(move.origin), OFFSETS[move.direction], np.array([0, 1, 0])
    drop = drop_of(move)
    place: Floats
    if move.blocked:
        place = origin + way * 0.28 * np.sin(np.pi * t) ** 2
    elif drop < 0:
        place = origin + way * _ease(t) + up * (-drop * t + 2.6 * t * (1 - t))
    elif drop > 0:
        falling = np.clip((t - 0.35) / 0.65, 0, 1)
        place = origin + way * np.minimum(t / 0.55, 1) - up * drop * falling**2
    else:
        place = origin + way * (_ease((t - 0.25) / 0.75) if slipped(move) else t)
    return place


def creeper_place(playback: Playback) -> Floats:
    if playback.move is None:
        return mesh.centres_of(playback.world.cell(playback.episode.start))
    return place_during(playback.move, playback.progress if playback.act is Act.MOVING else 1.0)


def creeper_pose(playback: Playback, facing_camera: float) -> Pose | None:
    """None once there is nothing left of it. Walking across the view, it shows us its face."""
    pose = _body_pose(playback, facing_camera)
    return pose and replace(pose, glance=1.05 * np.sin(facing_camera - pose.heading))


def _body_pose(playback: Playback, facing_camera: float) -> Pose | None:
    move, t = playback.move, playback.progress
    pose = Pose(creeper_place(playback), facing_camera if move is None else HEADINGS[move.action])
    if playback.act is Act.WAITING:
        return pose if move else replace(pose, scale=0.3 + 0.7 * float(_ease(t * 4)))
    if playback.act is Act.MOVING and move is not None:
        before = playback.episode.moves[-1:]
        heading = _turned(
            HEADINGS[before[0].action] if before else facing_camera, pose.heading, t * 3
        )
        if not slipped(move):
            return replace(pose, heading=heading, stride=0.75 * np.sin(2 * np.pi * t))
        # It still faces the way that it meant to go, with its legs scrabbling.
        side = 1 if (move.direction - move.action) % 4 == 1 else -1
        lean = -side * 0.55 * np.sin(np.pi * t)
        return replace(pose, heading=heading, stride=np.sin(8 * np.pi * t), lean=lean)

    pose = replace(pose, heading=_turned(pose.heading, facing_camera, t * 8))
    down = np.array([0, -1, 0])
    match ending_of(playback):
        case "explodes" if t < FUSE:
            fuse = t / FUSE
            return replace(pose, scale=1 + 0.45 * fuse**2, flash=int(fuse**1.5 * 7) % 2 == 1)
        case "burns" if t < 0.8:
            tint = (1 - 0.8 * t, 0.55 * (1 - t), 0.3 * (1 - t), 1.0)
            place = pose.place + down * (0.15 + 2.2 * t**2)
            return replace(pose, place=place, tint=tint, lean=0.15 * np.sin(50 * t))
        case "sinks" if t < 0.5:
            return replace(pose, place=pose.place + down * 6 * t**2, scale=1 - t)
        case "crashes" if t < 0.5 and move and move.landing[1] >= 0:
            return replace(pose, lean=1.5 * float(_ease(t * 5)), tint=(1.0, 0.35, 0.35, 1.0))
    return None


def player_poses(playback: Playback, goals: Ints, facing_camera: float, time: float) -> list[Pose]:
    """A player waves on each goal, backs away from the Creeper, and is thrown by the blast."""
    creeper, poses = creeper_place(playback), []
    aside = np.array([np.cos(facing_camera), 0, -np.sin(facing_camera)])
    for goal in goals:
        place = mesh.centres_of(playback.world.cells[goal])
        fright = float(np.clip(1.2 - np.linalg.norm(place - creeper), 0, 1))
        side = -1 if playback.move and OFFSETS[playback.move.direction] @ aside < 0 else 1
        pose = Pose(place, facing_camera, wave=2.5 + 0.35 * np.sin(5 * time))
        flight = 0.0
        if ending_of(playback) == "explodes" and goal == playback.episode.state:
            flight = float(np.clip((playback.progress - FUSE) / 0.5, 0, 1))
        place = (
            place + aside * side * 0.48 * fright * (1 - flight) + (0, 9 * flight * (1 - flight), 0)
        )
        stride = 0.5 * fright * (1 - flight) * np.sin(22 * time)
        poses.append(replace(pose, place=place, stride=stride, lean=-side * 2 * np.pi * flight))
    return poses


def _ease(t: Floats | float) -> Floats:
    clipped = np.clip(t, 0, 1)
    return clipped * clipped * (3 - 2 * clipped)


def _turned(start: float, end: float, progress: float) -> float:
    return start + ((end - start + np.pi) % (2 * np.pi) - np.pi) * float(_ease(progress))
