"""A raster of the map's geometry, which shares no code with the pathfinder."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from synapse2d.city import City
from synapse2d.city.furniture import FURNITURE
from synapse2d.city.model import direction_to_vector

VOID, FLOOR, FURNISHED = range(3)
PIXELS_PER_UNIT = 12
MAP_MARGIN = 5  # world units, like the next
AXON_END_EXTENSION = 0.6  # covers the gaps between a square end and a round rim


class GroundRaster:
    """A raster of the map, in which each pixel is VOID, FLOOR or FURNISHED."""

    def __init__(self, city: City) -> None:
        self._half_size = city.radius + MAP_MARGIN
        size_pixels = round(2 * self._half_size * PIXELS_PER_UNIT)
        image = Image.new("L", (size_pixels, size_pixels), VOID)
        draw = ImageDraw.Draw(image)

        def fill_polygon(vertices: NDArray[np.complexfloating], surface: int) -> None:
            pixels = (vertices + self._half_size * (1 + 1j)) * PIXELS_PER_UNIT
            draw.polygon(pixels.view(float).tolist(), surface)

        unit_circle = np.exp(2j * np.pi * np.arange(96) / 96)
        unit_square = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])
        for neuron in city.neurons:
            fill_polygon(neuron.center + neuron.radius * unit_circle, FLOOR)
        for axon in city.axons:
            tangents = np.gradient(axon.centerline)
            left_offsets = 1j * axon.half_width * tangents / np.abs(tangents)
            centerline = axon.centerline.copy()
            centerline[[0, -1]] += tangents[[0, -1]] * (-AXON_END_EXTENSION, AXON_END_EXTENSION)
            fill_polygon(
                np.concatenate([centerline + left_offsets, (centerline - left_offsets)[::-1]]), FLOOR
            )
        for prop in city.props:
            spec = FURNITURE[prop.kind]
            shape = unit_circle if spec.is_round else unit_square
            outline = (shape.real * spec.length + 1j * shape.imag * spec.width) / 2
            fill_polygon(complex(prop.x, prop.y) + outline * direction_to_vector(prop.direction), FURNISHED)
        self._pixels = np.asarray(image)

    def get_surfaces(self, positions: NDArray[np.float32]) -> NDArray[np.uint8]:
        x, y = ((positions[:, :2] + self._half_size) * PIXELS_PER_UNIT).astype(int).T
        return self._pixels[y, x]
