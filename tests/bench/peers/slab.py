"""slab.py mujoco|newton STEPS ITERATIONS: a slab of flesh, glued to a wall by one broad face, sags for half a second.

compare.py gives each the quickest steps and iterations that were found to end within 10% of the closed form.
"""

import json
import sys
from collections.abc import Callable

from figures import FPS, GRAVITY, best_ms

POINTS, CELL = (3, 30, 30), 0.01  # [m]
SHEAR, POISSON, DENSITY = 3000, 0.45, 1000  # [Pa], [1], [kg/m^3]
FRAMES = FPS // 2
MIDDLE = (2, 15, 15)

Run = Callable[[], float]  # from rest; returns the sag [m]


def mujoco_run(steps: int, iterations: int) -> tuple[Run, str, str]:
    import mujoco

    mujoco.set_mju_user_warning(lambda text: print(text, file=sys.stderr))  # and not into a file
    mass = DENSITY * CELL**3 * (POINTS[0] - 1) * (POINTS[1] - 1) * (POINTS[2] - 1)
    model = mujoco.MjModel.from_xml_string(f"""
<mujoco>
  <size memory="500M"/>
  <option timestep="{1 / FPS / steps}" gravity="0 0 {-GRAVITY}" integrator="discrete" solver="CG"
      iterations="{iterations}" tolerance="1e-12">
    <flag contact="disable" island="disable" autoreset="disable"/>
  </option>
  <worldbody>
    <flexcomp name="S" type="grid" dim="3" count="{" ".join(map(str, POINTS))}" spacing="{CELL} {CELL} {CELL}"
        radius="0" mass="{mass}">
      <pin gridrange="0 0 0 0 {POINTS[1] - 1} {POINTS[2] - 1}"/>
      <elasticity young="{2 * SHEAR * (1 + POISSON)}" poisson="{POISSON}"/>
      <contact selfcollide="none" contype="0" conaffinity="0"/>
    </flexcomp>
  </worldbody>
</mujoco>""")
    # A grid spreads its mass evenly, though a point of a broad face has only half a cell around it.
    for body in range(1, model.nbody):
        is_on_face = model.body_pos[body][0] > CELL / 2
        model.body_mass[body] = DENSITY * CELL**3 * (0.5 if is_on_face else 1)
    state = mujoco.MjData(model)
    mujoco.mj_setConst(model, state)
    middle = (MIDDLE[0] * POINTS[1] + MIDDLE[1]) * POINTS[2] + MIDDLE[2]
    mujoco.mj_forward(model, state)
    start = state.flexvert_xpos[middle][2]

    def run() -> float:
        mujoco.mj_resetData(model, state)
        mujoco.mj_step(model, state, FRAMES * steps)
        return float(start - state.flexvert_xpos[middle][2])

    return run, mujoco.__version__, "discrete integrator, CG"


def newton_run(steps: int, iterations: int) -> tuple[Run, str, str]:
    import newton
    import warp

    warp.set_device("cpu")
    builder = newton.ModelBuilder()
    builder.add_soft_grid(
        pos=warp.vec3(0, 0, 0),
        rot=warp.quat_identity(),
        vel=warp.vec3(0, 0, 0),
        dim_x=POINTS[0] - 1,
        dim_y=POINTS[1] - 1,
        dim_z=POINTS[2] - 1,
        cell_x=CELL,
        cell_y=CELL,
        cell_z=CELL,
        density=DENSITY,
        k_mu=SHEAR,
        k_lambda=2 * SHEAR * POISSON / (1 - 2 * POISSON),
        k_damp=0,
        fix_left=True,
    )
    for point in range(POINTS[0] - 1, len(builder.particle_mass), POINTS[0]):
        builder.particle_mass[point] = DENSITY * CELL**3 / 2
    builder.color()
    model = builder.finalize()
    solver = newton.solvers.SolverVBD(model, iterations=iterations)
    middle = (MIDDLE[2] * POINTS[1] + MIDDLE[1]) * POINTS[0] + MIDDLE[0]

    def run() -> float:
        now, after = model.state(), model.state()
        for _ in range(FRAMES * steps):
            solver.step(now, after, None, None, 1 / FPS / steps)
            now, after = after, now
        return float(MIDDLE[2] * CELL - now.particle_q.numpy()[middle][2])

    return run, newton.__version__, "no self-contact"


def main() -> None:
    kinds = {"mujoco": mujoco_run, "newton": newton_run}
    if len(sys.argv) != 4 or sys.argv[1] not in kinds:
        sys.exit("Usage: slab.py mujoco|newton STEPS ITERATIONS")
    steps, iterations = int(sys.argv[2]), int(sys.argv[3])
    run, version, settings = kinds[sys.argv[1]](steps, iterations)
    sag = run()
    figures = {
        "ms": best_ms(run) / FRAMES,
        "accuracy": f"sag {1e3 * sag:.2f} mm",
        "settings": f"steps a frame: {steps}, of {iterations} iterations; {settings}",
        "version": version,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
