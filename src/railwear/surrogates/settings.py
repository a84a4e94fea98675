"""What a user chooses about surrogates."""

from typing import Annotated, Literal

from pydantic import Field

from railwear.files.settings import Settings

ModelName = Literal["linear", "gaussian_process", "process_per_part", "mlp", "ann", "pso_ann", "rbf"]


class SurrogateSettings(Settings):
    """The models that compete, and how they are compared."""

    models: tuple[ModelName, ...] = Field(("linear", "gaussian_process", "mlp"), min_length=1)
    hidden_sizes: tuple[Annotated[int, Field(ge=1, le=100)], ...] = Field(
        (3, 6, 10, 15), min_length=1, description="Hidden-layer sizes tried for the networks."
    )
    centres: tuple[Annotated[int, Field(ge=1, le=2000)], ...] = Field(
        (10, 20, 40), min_length=1, description="Numbers of centres tried for the RBF network."
    )
    folds: int = Field(5, ge=2, le=20, description="Cross-validation folds over the training rows.")
    criterion: Literal["rmse", "mape_pct"] = Field("rmse", description="Whose least value chooses the model.")
    seeds: int = Field(1, ge=1, le=100, description="Above 1, each network is also trained from that many seeds.")
    learning_curve: bool = Field(False, description="Also train the chosen model on parts of the training rows.")

    def parameter_grid(self, model: ModelName) -> dict[str, tuple[int, ...]]:
        """The estimator parameters that cross-validation searches for `model`."""
        if model == "rbf":
            return {"centres": self.centres}
        return {"hidden_size": self.hidden_sizes} if model in ("mlp", "ann", "pso_ann") else {}
