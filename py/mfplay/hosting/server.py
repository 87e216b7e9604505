"""Serves the site's own files. A request never becomes a path, so it can reach no other."""

from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mfplay.hosting.files import site_files
from mfplay.messages import PlaygroundError

LOOPBACK = "127.0.0.1"
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}


class SiteServer(ThreadingHTTPServer):
    """Port 0 takes any free port."""

    def __init__(self, host: str = LOOPBACK, port: int = 0) -> None:
        self.files = site_files()
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise PlaygroundError("error.site.port", place=f"{host}:{port}", cause=cause) from error
        self.url = f"http://{host}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        file = self.server.files.get(name)
        if not (file and file.is_file()):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = file.read_bytes()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(file.suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Access-Control-Allow-Origin", "*")  # for embeds on other origins
        lasting = name.startswith("assets/")  # their names change with their content
        self.send_header("Cache-Control", "max-age=31536000, immutable" if lasting else "no-cache")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that closes drops its downloads
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass
