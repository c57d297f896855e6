import json
from pathlib import Path

import imath
import numpy as np
from alembic3d import Abc, AbcGeom
from pxr import Usd, UsdGeom
from readers import at, read_pc2, vectors
from writers import imath_array, open_archive


def write_groom(path, strands):
    top, sampling = open_archive(path)
    curves = AbcGeom.OCurves(top, "tuft", sampling)
    sample = AbcGeom.OCurvesSchemaSample()
    sample.setPositions(imath_array(imath.V3fArray, np.concatenate(strands), lambda p: imath.V3f(*map(float, p))))
    sample.setCurvesNumVertices(imath_array(imath.IntArray, [len(strand) for strand in strands]))
    curves.getSchema().set(sample)


def test_a_groom_keeps_its_shape_at_rest_blows_in_keyed_wind_and_is_written_as_curves(sinew):
    sinew("bake", "arm", "-o", "rest.pc2")
    skin = read_pc2("rest.pc2")[1][0]
    roots = skin[np.argsort(skin[:, 2])[-6:]]
    strands = roots[:, None] + np.linspace(0, 15, 7)[:, None] * (0, 0, 1)
    write_groom("hair.abc", strands)
    shot = ["arm", "--groom", "hair.abc", "--frames", "1-24", "--set=wind.speed=6:0 12:9", "--set=wind.direction=90"]
    sinew("bake", *shot, "-o", "shot.abc", "-o", "shot.usda", "--report", "report.json")
    assert json.loads(Path("report.json").read_text())["garment_ms_per_frame"] > 0

    tuft = Abc.IArchive("shot.abc").getTop().getChild("tuft")
    schema = AbcGeom.ICurves(tuft, tuft.getChild(0).getName()).getSchema()
    still, blown = (vectors(schema.getValue(at(schema, i)).getPositions()).reshape(strands.shape) for i in (4, 23))
    assert np.abs(still - strands).max() < 0.02
    assert np.abs(blown - strands)[:, 0].max() < 0.02
    assert (blown - strands)[:, -1, 0].max() < -1
    assert np.allclose(np.linalg.norm(np.diff(blown, axis=1), axis=2).sum(axis=1), 15, rtol=0.03)

    stage = Usd.Stage.Open("shot.usda")
    (curves,) = (UsdGeom.BasisCurves(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.BasisCurves))
    assert list(curves.GetCurveVertexCountsAttr().Get()) == [7] * 6
    assert np.allclose(curves.GetPointsAttr().Get(24), blown.reshape(-1, 3), atol=1e-3)
    sinew("render", *shot[:3], "--size", "64x64", "-o", "shot.png")
    assert "groom's curves" in sinew("bake", *shot[:3], "--frames", 1, "-o", "shot.glb").stderr

    write_groom("far.abc", strands * 100)
    assert "far.abc" in sinew("bake", "arm", "--groom", "far.abc", "-o", "a.abc", fails=True).stderr
