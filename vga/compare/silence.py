"""Follows a program while it neither waits nor polls."""

import numpy as np

from vga.compare.view import View

_MOST_LAYERS = 4  # that one picture is taken to have: cleared, a backdrop, things, and things in front of those
_COVERED_SHARE = 1 / 3  # of the pixels that change. For a sprite that moves it is a half: the rest are its new place


class Silence:
    """Is given the screen once a frame, and tells one slow picture from an animation that nothing marks.

    A *layer* begins when the program goes over what it has drawn in the last one. A picture has a few, however
    slowly it is drawn. An animation has one for each step.
    """

    def __init__(self, first: View, since: int) -> None:
        self._last, self._layer = first, 1
        self._layer_of_pixel = np.zeros(first.pixels.shape, np.int32)  # 0 where nothing has been drawn
        self.headway_at = since  # the tick at which one picture last reached new pixels

    @property
    def is_animation(self) -> bool:
        return self._layer > _MOST_LAYERS

    def add(self, view: View, now: int) -> None:
        last, self._last = self._last, view
        if view.pixels.shape != last.pixels.shape:
            self._layer_of_pixel = np.zeros(view.pixels.shape, np.int32)
            return
        changed = view.pixels != last.pixels
        if view.scan.colours != last.scan.colours:
            changed |= (view.palette != last.palette).any(axis=1)[view.pixels]
        layers = self._layer_of_pixel[changed]
        if np.count_nonzero(layers == self._layer) > _COVERED_SHARE * len(layers):
            self._layer += 1
        if not (layers.all() or self.is_animation):
            self.headway_at = now
        self._layer_of_pixel[changed] = self._layer
