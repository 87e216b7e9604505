"""A throwaway server on loopback, for the tests and benchmarks of the built site."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

DIST = Path(__file__).parents[1] / "dist"


class Handler(SimpleHTTPRequestHandler):
    """Like GitHub Pages, it lets any origin read the files."""

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that closes drops its downloads
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve(folder: Path = DIST, handler: type[Handler] = Handler) -> Iterator[str]:
    """Gives the folder's URL, with a closing slash. Each server is an origin of its own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=str(folder))) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
