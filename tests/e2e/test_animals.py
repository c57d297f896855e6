"""Quadrupeds through the command line."""

import json
from pathlib import Path


def joints_of(sinew, file):
    info = json.loads(sinew("info", file, "--json").stdout)
    assert info["quadruped"], file
    return {joint["as"]: joint["name"] for joint in info["recognised_joints"]}


def test_clips_of_every_format_are_read_by_structure(sinew, data, program):
    for gait in ("walk", "trot", "gallop", "jump"):
        joints = joints_of(sinew, data / f"animals/labrador_{gait}.bvh")
        assert (joints["left elbow"], joints["right stifle"]) == ("b_LeftForeArm", "b_RightLeg"), gait
    assert joints_of(sinew, program.parent / "examples/trot.bvh")["left hock"] == "LeftHind3"
    # This rig's left joints are on its right.
    assert joints_of(sinew, data / "animals/bull_walk.glb")["left carpus"] == "Bovidae_FrontCalf_right"


def test_an_edited_anatomy_moves_to_another_animal_and_a_persons_clip_is_refused(sinew, data):
    edits = [{"name": "gracilis_l", "removed": True}, {"name": "second_l", "copy_of": "triceps_long_l"}]
    scene = {"sinew_scene": 2, "character": str(data / "animals/horse.glb"), "muscle_edits": edits}
    Path("horse.json").write_text(json.dumps(scene))
    sinew("rig", "horse.json", "--save-species", "mine.json", "-o", "horse.json")
    clip = data / "animals/horse_walk.glb"
    sinew("rig", data / "real/characters/Fox.glb", "--species", "mine.json", "--motion", clip, "-o", "fox.json")
    info = json.loads(sinew("info", "fox.json", "--json").stdout)
    assert info["motion_plays"] == "retargeted"
    assert "second_l" in info["muscles"]
    assert "gracilis_l" not in info["muscles"]
    assert "is not one" in sinew("rig", "arm", "--species", "mine.json", "-o", "a.json", fails=True).stderr
    refusal = sinew("rig", "fox.json", "--motion", data / "motion/cmu_walk.bvh", "-o", "b.json", fails=True)
    assert "no animal on four legs" in refusal.stderr
