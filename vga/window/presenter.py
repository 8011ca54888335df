"""Lays out the window: the picture, the inspector beside it, and what is said over them."""

import time
from dataclasses import replace

import pygame

from vga.debug.moment import TracedPicture
from vga.session.session import Session
from vga.window import status
from vga.window.host_window import HostWindow, default_scale
from vga.window.inspector.frame import LEAST_WINDOW, size_with_inspector
from vga.window.inspector.inspector import Inspector
from vga.window.monitor import Monitor, OnShow
from vga.window.overlays import draw_banner, draw_help
from vga.window.painter import CHANGED

_TITLE_SECONDS, _NOTICE_SECONDS = 0.25, 4.0


class Presenter:
    def __init__(self, session: Session, name: str, scale: int | None, square_pixels: bool) -> None:
        self._session, self._name = session, name
        unit = (320, 200) if square_pixels else (320, 240)
        self._scale, self._scale_was_chosen = scale or default_scale(unit), scale is not None
        self.host_window = HostWindow(name, (unit[0] * self._scale, unit[1] * self._scale))
        self.monitor = Monitor(square_pixels)
        self.inspector = Inspector(session, self.monitor)
        self.inspecting = self.shows_help = False
        self.view = OnShow(session.moment)
        self._stale = True
        self._uncovered_size: tuple[int, int] | None = (
            None  # the window's size, if it holds the picture and nothing else
        )
        self._notice, self._notice_until = "", 0.0
        self._titled_at = 0.0
        self._shape = (320, 200)
        self._size_without_inspector = self.host_window.size

    @property
    def is_stale(self) -> bool:
        """Whether the window needs drawing even though the machine has not moved."""
        return self._stale or (bool(self._notice) and time.perf_counter() > self._notice_until)

    @is_stale.setter
    def is_stale(self, stale: bool) -> None:
        self._stale = stale

    def say(self, text: str) -> None:
        """Show a notice over the picture, for long enough to read it."""
        self._notice, self._stale = text, True
        self._notice_until = time.perf_counter() + max(_NOTICE_SECONDS, len(text) / 20)

    def toggle_inspector(self) -> None:
        self.inspecting = not self.inspecting
        self.host_window.set_least_size(LEAST_WINDOW if self.inspecting else None)
        if self.inspecting:
            width, height = self._size_without_inspector = self.host_window.windowed_size
            self.host_window.resize(*size_with_inspector(width, height))
        elif not self.host_window.resized_by_user:
            self.host_window.resize(*self._size_without_inspector)

    def draw(self, paused: bool, rate: float | None, notes: list[str]) -> None:
        now, session = time.perf_counter(), self._session
        view = self.view = OnShow.of(session)
        self._follow_shape(view)
        if now > self._notice_until:
            self._notice = ""
        surface, left = self.host_window.surface, self._picture_area()
        if self.inspecting:
            self.inspector.refresh(surface, view, paused)
        intact = self._uncovered_size == surface.get_size() and not self._stale
        self.monitor.draw(left, view, self.inspector.lit_entry if self.inspecting else None, intact)
        if self.inspecting:
            self.inspector.draw(surface, left)
        lines = status.paused_lines(session, view) if paused and not self.inspecting else []
        if lines := lines + ([(self._notice, CHANGED)] if self._notice else []):
            draw_banner(left, lines)
        if self.shows_help:
            draw_help(left if left.get_width() >= 600 else surface)
        is_covered = lines or self.shows_help or self.inspecting or view.under_way
        self._uncovered_size = None if is_covered else surface.get_size()
        self.host_window.show()
        pygame.mouse.set_visible(self.inspecting or paused or not view.picture.scan.pointer)
        if paused or self._stale or now - self._titled_at > _TITLE_SECONDS:
            self.host_window.set_title(status.title(self._name, view, paused, rate, notes))
            self._titled_at = now
        self._stale = False

    def draw_unfinished(self, picture: TracedPicture, lines: list[status.Line]) -> None:
        """Video memory as it stands, while a frame is taking long."""
        left, self._uncovered_size = self._picture_area(), None
        self.monitor.draw(left, OnShow(replace(self.view.moment, picture=picture)))
        if lines := lines + [(self._notice, CHANGED)] * (time.perf_counter() < self._notice_until):
            draw_banner(left, lines)
        self.host_window.show()
        self.host_window.set_title(f"{self._name} - frame {self._session.frame} - busy within the frame")

    def close(self) -> None:
        self.host_window.close()

    def _picture_area(self) -> pygame.Surface:
        surface = self.host_window.surface
        width, height = surface.get_size()
        width -= self.inspector.width_in(surface) if self.inspecting else 0
        return surface.subsurface(0, 0, max(1, width), height)

    def _follow_shape(self, view: OnShow) -> None:
        """With square pixels, resize the window to each new mode's shape, unless the user has sized it."""
        shape = view.picture.scan.size
        if self.monitor.square_pixels and shape != self._shape and view.moment.frame > 0 and not self.inspecting:
            self._shape = shape
            if not self.host_window.resized_by_user:
                zoom = self._scale if self._scale_was_chosen else default_scale(shape)
                zoom = min(zoom, max(1, round(self._scale / 2))) if shape[0] >= 640 else zoom
                self.host_window.resize(max(160, shape[0] * zoom), max(100, shape[1] * zoom))
