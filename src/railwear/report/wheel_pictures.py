"""A picture of a wheel's wear."""

from pathlib import Path

from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from railwear.report.saving import save_picture
from railwear.tasks.wheels import WheelLife

MEASURE_LABELS = {
    "tread_wear_mm": "tread wear [mm]",
    "flange_thickness_mm": "flange thickness [mm]",
    "flange_height_mm": "flange height [mm]",
    "flange_qr_mm": "qR [mm]",
    "hollow_mm": "hollow [mm]",
    "conicity": "conicity",
}


def draw_wheel_life(life: WheelLife, path: Path) -> None:
    """The profile at each step of wear, and each measure against distance."""
    figure = Figure(figsize=(11, 8.5), layout="constrained")
    figure.suptitle(f"{life.worn_wheel.name}, worn by simulation; ended by {life.limit}", parse_math=False)
    names = list(MEASURE_LABELS)
    panels = figure.subplot_mosaic([["profiles"] * 3, [*names[:3]], [*names[3:]]], height_ratios=(2, 1, 1))
    colours = ScalarMappable(Normalize(0, life.distance_km / 1e3), "viridis")
    section = panels["profiles"]
    for thousands_km, points in life.profiles.groupby(life.profiles["distance_km"] / 1e3):
        section.plot(points["y_mm"], points["z_mm"], color=colours.to_rgba(thousands_km), linewidth=0.7)
    section.set(xlabel="from the tape circle [mm]", ylabel="z [mm]", aspect="equal")
    section.invert_yaxis()
    figure.colorbar(colours, ax=section, label="distance [1000 km]")
    for name, label in MEASURE_LABELS.items():
        panels[name].plot(life.by_distance["distance_km"] / 1e3, life.by_distance[name], ".-")
        panels[name].set(xlabel="distance [1000 km]", ylabel=label)
    for axes in panels.values():
        axes.grid(alpha=0.3)
    save_picture(figure, path)
