"""mujoco_beams.py cable|rod: 100 clamped beams on a shaking base, by MuJoCo's cable plugin or its elastic rod.

Neither can shear or stretch as the real beam does, so the sag depends on how much its constraints give. The base's
motion enters as gravity in the base's frame, which is exact, and spares MuJoCo a joint that would join all the beams.
"""

import json
import math
import sys

import mujoco
from figures import FPS, FRAMES, GRAVITY, best_ms

BEAMS, ELEMENTS = 100, 16
LENGTH, RADIUS = 0.3, 0.02  # [m]
YOUNG, POISSON, DENSITY = 0.5e6, 0.45, 1060  # [Pa], [1], [kg/m^3]
SHAKE, FREQUENCY = 0.05, 2  # [m], [Hz]
SPACING = LENGTH / ELEMENTS
NODES = ELEMENTS + 3  # one more element at each end lies inside the clamp

# The plugin's stiffness is explicit, so at one step a frame it needs joint damping [N m s] to stay stable. The weld's
# time constant [s] is then fitted to the sag.
JOINT_DAMPING, WELD_TIME = 0.1, 0.017
CABLE = f"""
<extension><plugin plugin="mujoco.elasticity.cable"/></extension>
<worldbody>
  <composite type="cable" curve="s" count="{NODES} 1 1" size="{(NODES - 1) * SPACING}" initial="none">
    <plugin plugin="mujoco.elasticity.cable">
      <config key="bend" value="{YOUNG}"/><config key="twist" value="{YOUNG / (2 + 2 * POISSON)}"/>
    </plugin>
    <joint kind="main" damping="{JOINT_DAMPING}"/>
    <geom type="cylinder" size="{RADIUS}" density="{DENSITY}" contype="0" conaffinity="0"/>
  </composite>
</worldbody>
<equality>
  <weld body1="B_last" anchor="{SPACING + LENGTH} 0 0" solref="{WELD_TIME} 1" solimp="0.95 0.95 0.001"/>
</equality>"""

ROD = f"""
<worldbody>
  <flexcomp name="B" type="direct" dim="1" radius="{RADIUS}" mass="{NODES * SPACING * math.pi * RADIUS**2 * DENSITY}"
      point="{" ".join(f"{i * SPACING} 0 0" for i in range(NODES))}"
      element="{" ".join(f"{i} {i + 1}" for i in range(NODES - 1))}">
    <pin id="0 1 {NODES - 2} {NODES - 1}"/>
    <edge equality="true" solref="0.002 1" solimp="0.99 0.99 0.001"/>
    <elasticity young="{YOUNG}" poisson="{POISSON}"/>
    <contact selfcollide="none" contype="0" conaffinity="0"/>
  </flexcomp>
</worldbody>"""

KINDS = {"cable": (CABLE, f"joint damping {JOINT_DAMPING}, weld fitted to the sag"), "rod": (ROD, "stiff edges")}


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in KINDS:
        sys.exit("Usage: mujoco_beams.py cable|rod")
    beam, settings = KINDS[sys.argv[1]]
    model = mujoco.MjModel.from_xml_string(f"""
<mujoco>
  <size memory="256K"/>
  <option timestep="{1 / FPS}" gravity="0 0 {-GRAVITY}" integrator="discrete" solver="Newton">
    <flag contact="disable" island="disable" autoreset="disable"/>
  </option>
  {beam}
</mujoco>""")
    # A state for each beam is quicker than one model of them all.
    states = [mujoco.MjData(model) for _ in range(BEAMS)]
    middle = states[0].body(f"B_{NODES // 2}").xpos
    for state in states:
        mujoco.mj_step(model, state, 4 * FPS)
    sag = -middle[2]
    sways = []

    def shake() -> None:
        rate = math.tau * FREQUENCY
        for frame in range(1, FRAMES + 1):
            model.opt.gravity[1] = SHAKE * rate**2 * math.sin(rate * frame / FPS)
            for state in states:
                mujoco.mj_step(model, state)
            sways.append(abs(middle[1]))

    ms = best_ms(shake) / FRAMES
    figures = {
        "ms": ms,
        "accuracy": f"sag {1e3 * sag:.2f} mm, sway {1e3 * max(sways[-FPS:]):.1f} mm",
        "settings": f"1 step a frame, discrete integrator, Newton, {settings}",
        "version": mujoco.__version__,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
