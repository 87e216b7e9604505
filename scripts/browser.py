"""Finds a Chromium for the tests and benchmarks. Run as a script, it installs one if need be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

_NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def installed_chromium() -> str | None:
    return next(filter(None, map(shutil.which, (os.environ.get("CHROME", ""), *_NAMES))), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=installed_chromium())


def apt_install(package: str) -> bool:
    """Installs a Debian package, where that is allowed without asking."""
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return False
    commands = (["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", package])
    return all(subprocess.run(command, check=False).returncode == 0 for command in commands)


def install() -> None:
    if installed_chromium():
        return
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    if not (apt_install("chromium") and installed_chromium()):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
