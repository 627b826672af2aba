"""IES files for the baker, which make its lamps shine as those of Cycles do."""
import math

import numpy as np

CYCLES_SCALE = 4 * math.pi / 177.83
"""What Cycles multiplies a file's candela by. The divisor is the lumens in a watt of D65."""


def _text(header: list[float], down: list[float], around: list[float], candela: list[float]) -> bytes:
    return ("IESNA:LM-63-2002\nTILT=NONE\n" + "".join(f"{value:.7g}\n" for value in (
        *header, *down, *around, *candela))).encode()


def of_spot(outer_degrees: float, blend: float) -> bytes:
    """Over the share `blend` of its cosines, a spot of Cycles fades by a smoothstep."""
    down, edge = np.linspace(0, outer_degrees, 91), math.cos(math.radians(outer_degrees))
    fade = np.clip((np.cos(np.radians(down)) - edge) / (1 - edge) / max(blend, 1e-6), 0, 1)
    return _text([1, -1, 1, len(down), 1, 1, 2, 0, 0, 0, 1, 1, 0], list(down), [0], list(fade ** 2 * (3 - 2 * fade)))


def as_in_cycles(file: bytes) -> bytes:
    """Cycles counts the horizontal angles of type C clockwise from above, and the baker counter-clockwise.

    A file that does not parse stays as it is, for the baker to give the line and the cause.
    """
    try:
        tilt, *words = file.partition(b"TILT=")[2].replace(b",", b" ").replace(b"END", b"").rstrip(b"\x1a").split()
        numbers = [float(word) for word in words]
        if tilt == b"INCLUDE":
            numbers = numbers[2 + 2 * int(numbers[1]):]
        header, rows, columns = numbers[:13], int(numbers[4]), int(numbers[3])
        down, around, candela = np.split(numbers[13:13 + columns + rows + rows * columns], [columns, columns + rows])
        if header[5] != 1 or around[-1] <= 180:  # Up to there, its symmetry makes it its own mirror image.
            return file
        planes = candela.reshape(rows, columns)
    except (ValueError, IndexError):
        return file
    if around[0] == 0 and around[-1] < 360:
        around, planes, header[4] = np.append(around, 360), np.vstack([planes, planes[0]]), rows + 1
    return _text(header, list(down), list(360 - around[::-1]), list(planes[::-1].ravel()))
