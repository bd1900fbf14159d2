"""Programs that make does not install. Without one its tests are skipped, or with CI=true they fail."""

import os
import shutil

import pytest


def lacking(why):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(why)


def installed(program, package):
    found = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin:/usr/local/sbin")
    return found or lacking(f"{program} is not installed. On Debian: apt-get install {package}")
