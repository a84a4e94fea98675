"""The targets that a design may choose for one rail."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from railwear.contact.records import SCAN_COS, SCAN_SIN
from railwear.contact.surfaces import scan_axes
from railwear.profiles import Profile
from railwear.simulation.grinding import GrindingZone, Template, head_top, place, surface_angle

_SMOOTHING = 1.5e-3  # [E] a grinder cannot copy finer detail of the worn shape
_NARROWEST_RELIEF = 0.005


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
        self._gauge_end = new.arc[np.argmax(new.y >= nominal.y[0])]

    def template(self, worn_share: float, relief: float, relief_from: float, tilt: float) -> Template:
        """The target for a design.

        The anti-head-check `relief` [m] is that at the gauge end. It grows with the square of the distance from a
        point `relief_from` [m] on the gauge side of the middle. A positive `tilt` [rad] moves the crown that way too.
        """
        new = self._new
        start = new.arc[np.argmax(new.y >= self.middle - relief_from)]
        relieved = np.maximum((start - new.arc) / max(start - self._gauge_end, _NARROWEST_RELIEF), 0) ** 2
        inward = worn_share * self._to_worn + relief * relieved
        y = new.y + inward * SCAN_SIN
        outline = replace(new, y=y, z=new.z + inward * SCAN_COS + tilt * (y - self.middle))
        return Template.of(outline, self.zone, self.middle)
