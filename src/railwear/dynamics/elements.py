"""The forces of nonlinear elements: force-travel tables, and sliders.

Over a backward-difference step, a damper in series with a spring is a nonlinear spring whose free length is
remembered. Its table is solved exactly, so no series stiffness or damping rate is too stiff for the step.
A slider is Coulomb friction behind a spring (Jenkins's element), solved by returning to the friction circle:
it holds a force below its limit without creeping, and its loop does not depend on the speed.
"""

import numpy as np

from railwear.kernels.compiled import kernel


@kernel
def start_elements(elements: np.ndarray, sliders: np.ndarray) -> None:
    """Move the dampers' and sliders' memory on to a new step."""
    for e in range(elements.size):
        element = elements[e]
        element.piston_base = (4 * element.piston - element.piston_before) / 3
        element.piston_before = element.piston
    for s in range(sliders.size):
        sliders[s].slip_before[0], sliders[s].slip_before[1] = sliders[s].slip[0], sliders[s].slip[1]


@kernel
def element_forces(elements: np.ndarray, deflections: np.ndarray, forces: np.ndarray) -> None:
    """Tension [N] in each element for its deflection [m]."""
    for e in range(elements.size):
        element = elements[e]
        travel = deflections[e] - element.piston_base
        if element.one_sided:
            travel = max(travel, 0.0)
        k = 0
        while k + 1 < element.segments and abs(travel) > element.travel[k + 1]:
            k += 1
        forces[e] = np.copysign(1, travel) * (element.force[k] + element.slope[k] * (abs(travel) - element.travel[k]))
        if element.flows:
            element.piston = deflections[e] - forces[e] * element.series_compliance


@kernel
def slider_forces(sliders: np.ndarray, readings: np.ndarray, forces: np.ndarray) -> None:
    """Two forces [N] per slider. `readings` holds two deflections [m] for each, then each one's added load [N]."""
    for s in range(sliders.size):
        slider = sliders[s]
        first, second = readings[2 * s] - slider.slip_before[0], readings[2 * s + 1] - slider.slip_before[1]
        stretch = np.sqrt(first * first + second * second + 1e-30)
        load = max(slider.static_load + readings[2 * sliders.size + s], 0.0)
        limit = slider.coefficient * load * (1 + slider.bias * first / stretch)
        held = min(limit / (slider.stiffness * stretch), 1.0)
        forces[2 * s], forces[2 * s + 1] = slider.stiffness * held * first, slider.stiffness * held * second
        slider.slip[0], slider.slip[1] = readings[2 * s] - held * first, readings[2 * s + 1] - held * second
