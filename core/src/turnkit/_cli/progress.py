"""A progress bar on standard error. rich is imported only if the bar is ever shown."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class Bar:
    """A count of the work that is done, which is drawn from `show` until `hide`."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.total: int | None = None
        self.done = 0
        self._display: Progress | None = None

    def advance(self, amount: int, total: int | None = None, label: str = "") -> None:
        """Count `amount` more as done, out of `total` if that is known. A `label` replaces ours."""
        self.done += amount
        self.total = total
        if label:
            self.label = label
        if self._display:
            task = self._display.task_ids[0]
            self._display.update(task, total=total, completed=self.done, description=self._text())

    def show(self) -> None:
        """Begin to draw the bar."""
        from rich import console, progress

        display = progress.Progress(
            progress.BarColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        display.add_task(self._text(), total=self.total, completed=self.done)
        display.start()
        self._display = display

    def hide(self) -> None:
        """Take the bar off the screen, if it was ever drawn."""
        if self._display:
            self._display.stop()

    def _text(self) -> str:
        """Return the words beside the bar, as in `30 of 200 matches`."""
        if self.total:
            return f"{self.done:,} of {self.total:,} {self.label}"
        if self.done:
            return f"{self.done:,} {self.label}"
        return f"{self.label}..."
