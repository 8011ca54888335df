"""The host's window."""

import os

import pygame

_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")  # what SDL falls back on when there is no screen
_HINTS = {
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",  # or Windows stretches the window, and blurs it
    "SDL_WINDOWS_DPI_SCALING": "1",
    "SDL_NO_SIGNAL_HANDLERS": "1",  # SDL would turn a kill into an event that nobody may be reading
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",  # the first click counts, even if it also gives the focus
}
_RUNTIME_FOLDER = "XDG_RUNTIME_DIR"
_DESKTOP_SHARE = 0.92  # leaves room for the title bar and the task bar


class NoDisplayError(RuntimeError):
    """There is no screen to open a window on."""


def start_video() -> None:
    """Start SDL's video. Raises NoDisplayError if nobody could see a window."""
    for name, value in _HINTS.items():
        os.environ.setdefault(name, value)
    os.environ.setdefault(_RUNTIME_FOLDER, os.devnull)  # with none, libwayland complains while SDL looks for a screen
    try:
        pygame.display.init()
    except pygame.error as error:
        raise NoDisplayError(str(error)) from None
    finally:
        if os.environ[_RUNTIME_FOLDER] == os.devnull:
            del os.environ[_RUNTIME_FOLDER]
    driver = pygame.display.get_driver()
    if driver in _UNSEEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        raise NoDisplayError("SDL found no screen")
    if driver == "x11":  # X can show a plain image faster than a GL that may be software
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def default_scale(unit: tuple[int, int]) -> int:
    """How many times to enlarge a picture of this size, to suit the desktop."""
    width, height = pygame.display.get_desktop_sizes()[0]
    wanted = max(3, height // 360)  # more on a large desktop that counts in real pixels
    return max(1, min(wanted, width // unit[0], int(height * _DESKTOP_SHARE) // unit[1]))


class HostWindow:
    """Sizes given to it are in the desktop's points; `surface` and `to_pixels` are in real pixels."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        self._window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self.set_least_size(None)
        self._asked_size = self._size_before_fullscreen = size
        self.fullscreen = False

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    @property
    def size(self) -> tuple[int, int]:
        return self._window.size

    @property
    def windowed_size(self) -> tuple[int, int]:
        return self._size_before_fullscreen if self.fullscreen else self.size

    @property
    def resized_by_user(self) -> bool:
        return self.windowed_size != self._asked_size

    def set_least_size(self, size: tuple[int, int] | None) -> None:
        self._window.minimum_size = size or (160, 100)

    def set_title(self, title: str) -> None:
        if title != self._window.title:
            self._window.title = title

    def show(self) -> None:
        self._window.flip()

    def to_pixels(self, position: tuple[int, int]) -> tuple[int, int]:
        (width, height), (points_wide, points_high) = self.surface.get_size(), self.size
        return position[0] * width // points_wide, position[1] * height // points_high

    def resize(self, width: int, height: int) -> None:
        """Resize as far as the desktop allows, moving the window if it would leave the screen."""
        if self.fullscreen:
            self._asked_size = self._size_before_fullscreen = width, height
            return
        desktops = pygame.display.get_desktop_sizes()
        widest, highest = max(size[0] for size in desktops), max(size[1] for size in desktops)
        most_width, most_height = max(widest, self.size[0]), max(int(highest * _DESKTOP_SHARE), self.size[1])
        self._asked_size = min(width, most_width), min(height, most_height)
        self._window.size = self._asked_size
        if len(desktops) == 1:
            x, y = self._window.position
            inside = max(0, min(x, widest - self._asked_size[0])), max(0, min(y, highest - self._asked_size[1]))
            if inside != (x, y):
                self._window.position = inside

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen
        if self.fullscreen:
            self._size_before_fullscreen = self.size
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()
            self._window.size = self._size_before_fullscreen  # the inspector may have come or gone meanwhile

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()
