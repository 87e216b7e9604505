"""Builds the site and puts it in the wheel. Without Node, the wheel still holds the engine."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MANIFEST = "mf-files.json"


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        dist = Path(self.root, "dist")
        if not (self._build() and (dist / MANIFEST).is_file()):
            self.app.display_warning("The site could not be built, so this wheel has none.")
        elif version != "editable":  # An editable install finds dist/ where it is.
            names = [*json.loads((dist / MANIFEST).read_bytes()), MANIFEST]
            build_data["force_include"] |= {str(dist / n): f"mfplay/site/{n}" for n in names}

    def _build(self) -> bool:
        """False if the build fails. With no Node to try, a site that was built before will do."""
        npm = shutil.which("npm")
        if not npm:
            return True
        # pip isolates a build through PYTHONPATH, which would hide the build's own pip from it.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run([npm, "run", "build"], cwd=self.root, env=env, check=False)
        return done.returncode == 0
