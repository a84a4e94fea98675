"""What a user chooses about the optimiser."""

from typing import Literal

from pydantic import Field

from railwear.files.settings import Settings


class SearchSettings(Settings):
    """A search evaluates `population` points in each of its `generations`."""

    method: Literal["ga", "pso"] = Field("ga", description="Genetic algorithm or particle swarm.")
    population: int = Field(60, ge=4, le=10_000)
    generations: int = Field(100, ge=1, le=100_000)
