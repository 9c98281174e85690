"""Installs conda packages into a folder: conda_install.py FOLDER CACHE CHANNEL SPEC..."""

import asyncio
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def install_packages(folder: Path, cache: Path, channel: str, specs: list[str]) -> None:
    records = await solve(
        [channel], specs, gateway=Gateway(cache_dir=cache), virtual_packages=VirtualPackage.detect()
    )
    await install(records, target_prefix=folder, cache_dir=cache)


if __name__ == "__main__":
    asyncio.run(install_packages(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:]))
