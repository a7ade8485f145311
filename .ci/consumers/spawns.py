"""Checks what a spawner printed for an export's first level. Usage: spawns.py EXPORT EARLY <PRINTED

The spawner's driver abandons one try with enemies on the field, and starts another. In that one each enemy lasts 300
frames of 1/60 s and, if EARLY is "early", each wave is called as soon as it can be. It prints each event with its frame,
and stops after wave 30.
"""

import json
import sys

LIFETIME = 300
# A spawner acts on whole frames, so each wave may add this many to its lateness.
SLACK = 3

Event = tuple[str, int]


def expected(level: dict, is_early: bool) -> list[tuple[Event, int]]:
    events: list[tuple[Event, int]] = []
    wait_from = end = 0
    for wave in level["waves"]:
        number, start = wave["number"], wait_from + round(wave["delay"] * 60)
        if is_early and level["can_call_early"] and number > 1:
            events.append(((f"called {round(level['early_bonus'] * wave['delay'])}", wait_from), number))
            start = wait_from
        frames = [start + round(spawn["time"] * 60) for spawn in wave["spawns"]]
        for spawn, frame in zip(wave["spawns"], frames):
            given = f"{wave['hp_scale'] * spawn['group_hp_scale']:.3f} ({spawn['status']})"
            what = f"spawn {number} {spawn['enemy']} {spawn['path']} {int(spawn['hp'])} {given}"
            events.append(((what, frame), number))
        end = max(end, frames[-1] + LIFETIME)
        wait_from = {"clear": end, "last_spawn": frames[-1], "first_spawn": start}[level["delay_from"]]
    return sorted([*events, (("finished", end), len(level["waves"]))])


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        wanted = expected(json.load(file)["levels"][0], sys.argv[2] == "early")
    lines = [line.split() for line in sys.stdin if line.startswith(("spawn ", "called ", "finished "))]
    printed = sorted((" ".join([words[0], *words[2:]]), int(words[1])) for words in lines)
    assert len(printed) == len(wanted), f"{len(printed)} events, not {len(wanted)}"
    for (what, frame), ((wanted_what, wanted_frame), number) in zip(printed, wanted):
        assert what == wanted_what and abs(frame - wanted_frame) <= SLACK * number, (what, frame, wanted_frame)


main()
