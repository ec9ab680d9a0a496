"""Prints the version of a module without importing it. The arguments are its name and those of its distributions."""

import sys
from importlib import metadata, util

sys.path = [folder for folder in sys.path if folder]
module, *distributions = sys.argv[1:]
if util.find_spec(module) is None:
    sys.exit(1)
found = (distribution for name in distributions for distribution in metadata.distributions(name=name))
print("version", next((distribution.version for distribution in found), "unknown"))
