"""A 4096 x 4096 height map through OpenCV's filter2D. It takes one kernel, so the stretch is the same everywhere."""

import json
import math

import cv2
import numpy as np
from figures import best_ms

SIDE, REACH = 4096, 12  # [texels]
AXIS = math.radians(30)
SIGMAS = (2.3, 0.95)  # along the axis and across it [texels]: those of ratios 1.3 and 0.8, at 10 microns a texel


def oriented_kernel() -> np.ndarray:
    y, x = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1]
    along, across = x * math.cos(AXIS) + y * math.sin(AXIS), y * math.cos(AXIS) - x * math.sin(AXIS)
    weights = np.exp(-((along / SIGMAS[0]) ** 2 + (across / SIGMAS[1]) ** 2) / 2)
    return (weights / weights.sum()).astype(np.float32)


def error_in_corner(heights: np.ndarray, kernel: np.ndarray, filtered: np.ndarray, side: int = 256) -> float:
    """RMS against the plain sum with the same kernel, over the heights' deviation."""
    windows = np.lib.stride_tricks.sliding_window_view(heights, kernel.shape)[:side, :side]
    plain = np.einsum("yxji,ji->yx", windows, kernel, dtype=np.float64)
    difference = filtered[REACH : REACH + side, REACH : REACH + side] - plain
    return math.sqrt(np.mean(difference**2)) / float(heights.std())


def main() -> None:
    cv2.setNumThreads(1)
    heights = np.random.default_rng(1).standard_normal((SIDE, SIDE), np.float32)
    kernel, filtered = oriented_kernel(), np.empty_like(heights)
    ms = best_ms(lambda: cv2.filter2D(heights, -1, kernel, filtered, borderType=cv2.BORDER_REPLICATE))
    figures = {
        "ms": ms,
        "accuracy": f"{error_in_corner(heights, kernel, filtered):.2%} RMS, but the stretch cannot vary",
        "settings": f"filter2D, one {len(kernel)} x {len(kernel)} kernel",
        "version": cv2.__version__,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
