import json
from pathlib import Path

import pytest


def roles_in(sinew, *arguments):
    info = json.loads(sinew("info", *arguments, "--json").stdout)
    return {item["name"]: item["role"] for item in info["meshes"] + info["pieces"]}


def test_the_example_humans_eyes_and_teeth_are_not_skin(sinew, program):
    if not (program.parent / "examples/human.fbx").exists():
        pytest.skip("the example human has not been downloaded")
    roles = roles_in(sinew, "human")
    assert [name for name, role in roles.items() if role == "skin"] == ["body"]
    assert roles["eye_l"] == roles["eye_r"] == roles["teeth"] == "rigid"


def test_a_role_is_saved_listed_and_overridden_and_every_mesh_is_exported(sinew, data):
    sinew("rig", data / "figures/dressed.fbx", "--role", "sh*=ignore", "--role", "shorts=cloth", "-o", "scene.json")
    assert json.loads(Path("scene.json").read_text())["roles"] == {"sh*": "ignore", "shorts": "cloth"}
    roles = roles_in(sinew, "scene.json", "--role", "armband=rigid")
    assert roles == {"body_geo": "skin", "shirt": "ignore", "shorts": "cloth", "armband": "rigid"}
    sinew("bake", "scene.json", "-o", "shot.abc")
    meshes = json.loads(sinew("info", "shot.abc", "--json").stdout)["meshes"]
    assert {mesh["name"].split("/")[1] for mesh in meshes} == set(roles)


def test_a_mistaken_role_says_what_to_write(sinew):
    assert "MESH=ROLE" in sinew("bake", "arm", "--role", "skin", "-o", "a.abc", fails=True).stderr
    assert "rigid, cloth" in sinew("bake", "arm", "--role", "*=silk", "-o", "a.abc", fails=True).stderr
    assert "no mesh or piece" in sinew("bake", "arm", "--role", "cape=follow", "-o", "a.abc", fails=True).stderr
    assert not Path("a.abc").exists()
