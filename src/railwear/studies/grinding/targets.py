"""The targets that a design may choose for one rail, and the errors with which they are ground."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from railwear.contact.records import SCAN_COS, SCAN_SIN
from railwear.contact.surfaces import scan_axes
from railwear.profiles import Profile, polyline
from railwear.simulation.grinding import GrindingZone, Template, head_top, place, surface_angle

_SMOOTHING = 1.5e-3  # [E] a grinder cannot copy finer detail of the worn shape
_RELIEF_FROM = 0.010  # on the gauge side of the head's middle
_ERROR_SPACING = 0.010  # [E] the widest facet


class Targets:
    """Shapes between the `new` rail and the `worn` one, with the gauge corner relieved and the crown moved.

    The worn shape is the one that the wheels fit, and costs the least metal. It need not be convex.
    """

    def __init__(self, new: Profile, worn: Profile, zone: GrindingZone) -> None:
        self.zone, self.middle = zone, float(new.y[head_top(new)][[0, -1]].mean())
        nominal = Template.of(new, zone, self.middle)
        shift, drop = place(nominal, worn, np.zeros(worn.y.size))
        top = head_top(new)
        self._new = new = replace(new, y=new.y[top], z=new.z[top])
        top = head_top(worn)
        across, inward = scan_axes(new.y, new.z)
        worn_across, worn_inward = scan_axes(worn.y[top] - shift, worn.z[top] - drop)
        steep = surface_angle(worn.y[top], worn.z[top]) < -np.radians(zone.field_deg)
        shoulder = max(int(steep.argmax()), int(worn.z[top].argmin())) if steep.any() else -1
        difference = np.interp(across, np.maximum.accumulate(worn_across), worn_inward) - inward
        # A target that follows the gauge face outwards would find the worn rail's shoulder too soon.
        known = (across >= worn_across[0]) & (across <= worn_across[shoulder]) & (new.y <= nominal.y[-1])
        difference = np.interp(new.arc, new.arc[known], difference[known])
        self._to_worn = gaussian_filter1d(difference, _SMOOTHING / np.diff(new.arc).mean(), mode="nearest")
        end, start = (new.arc[np.argmax(new.y >= y)] for y in (nominal.y[0], self.middle - _RELIEF_FROM))
        self._relief = np.maximum((start - new.arc) / max(start - end, _RELIEF_FROM), 0) ** 2

    def template(self, worn_share: float, relief: float, tilt: float) -> Template:
        """`relief` [m] is at the gauge end. A positive `tilt` [rad] moves the crown towards the gauge side."""
        new, inward = self._new, worn_share * self._to_worn + relief * self._relief
        y = new.y + inward * SCAN_SIN
        outline = replace(new, y=y, z=new.z + inward * SCAN_COS + tilt * (y - self.middle))
        return Template.of(outline, self.zone, self.middle)


def with_error(template: Template, tolerance: float, random: np.random.Generator) -> Template:
    """With a smooth random error along the normal that just reaches `tolerance` [m]."""
    arc, angle = polyline.arc_length(np.column_stack([template.y, template.z])), surface_angle(template.y, template.z)
    knots = _ERROR_SPACING * (np.arange(-1, 15) - random.random())
    error = CubicSpline(knots, random.uniform(-1, 1, knots.size))(arc)
    return replace(template, z=template.z + tolerance * error / np.abs(error).max() / np.cos(angle))
