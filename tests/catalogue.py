from pymargins import losses

CATALOGUE = [
    *(loss for name in losses.__all__ if isinstance(loss := getattr(losses, name), losses.MarginLoss)),
    losses.smooth_hinge(0.5),
    losses.smooth_hinge(3),
]
