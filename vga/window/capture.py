"""Pointer capture, which gives a program the mouse's motion with no edge to run into."""

from collections.abc import Callable

import pygame

from vga.window.host_input import HostInput


class Capture:
    """The user turns capture on and off. It lapses while the program is held, to free the pointer for debugging."""

    def __init__(self, host_input: HostInput, say: Callable[[str], None]) -> None:
        self._input, self._say = host_input, say
        self.is_wanted = self.is_active = False
        self.is_offered = False  # the program reads motion, and the user has been told

    @property
    def notes(self) -> list[str]:
        """For the title bar."""
        if self.is_wanted:
            return ["Ctrl+M frees the mouse"] if self.is_active else []
        return ["Ctrl+M captures the mouse"] if self.is_offered else []

    def toggle(self, is_running: bool) -> None:
        if self.is_wanted:
            self.release()
            return
        self.is_wanted = True
        self._say(f"The mouse is captured{'' if is_running else ' once the program runs'}: Ctrl+M frees it")

    def release(self) -> None:
        if self.is_wanted:
            self.is_wanted = False
            self._say("The mouse is free: Ctrl+M captures it again")

    def follow(self, is_running: bool, reads_motion: bool) -> None:
        """Take or free the host's pointer. `is_running` is whether the program is live, and takes the host's input."""
        if is_running and reads_motion and not (self.is_offered or self.is_wanted):
            self._say("This program reads the mouse's motion: Ctrl+M captures the mouse, and frees it again")
        self.is_offered |= is_running and reads_motion
        if (is_active := self.is_wanted and is_running) != self.is_active:
            try:
                pygame.mouse.set_relative_mode(is_active)
            except pygame.error as error:
                self._say(f"The mouse cannot be captured here: {error}")
                self.is_wanted = is_active = False
            self.is_active = is_active
            self._input.release_buttons()  # the button may come up outside the window, unseen
