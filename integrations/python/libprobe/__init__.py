"""Bakes light probes, reflection probes and lightmaps, and queries them with NumPy.

Space is glTF's: right-handed, +Y up, in metres. Colour is linear Rec. 709.
"""
from . import _native
from ._baking import bake, diagnose
from ._errors import Error, LevelWarning
from ._job import Progress
from ._light import Bake, Light, Lightmaps, LitMesh, Sun, Volume, load
from ._meshes import Material, Mesh, save_gltf

__version__: str = _native.version
__all__ = ["Bake", "Error", "LevelWarning", "Light", "Lightmaps", "LitMesh", "Material", "Mesh", "Progress", "Sun",
           "Volume", "bake", "diagnose", "load", "save_gltf"]
