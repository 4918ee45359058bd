"""The parts of the ground that are generated procedurally from the city's seed."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from synapse2d.city.model import City
from synapse2d.core.projection import GROUND_SCALE
from synapse2d.render.city.ground_geometry import QuadSet, create_quad_set, get_neuron_colors, pack_rows
from synapse2d.theme import WorldColors

_DENDRITE_ATTRIBUTES = ("in_endpoints", "in_shape", "in_color")
_ROOT_CANDIDATES_PER_DISC = 13
_MAX_ROOT_JITTER = 0.7  # of the spacing between candidates
_FULL_DENSITY_RADIUS_UNITS = 8.5  # a smaller disc keeps proportionally fewer candidates
_ROOT_INSET_UNITS = 0.1
_ROOT_DROP_UNITS = 0.35  # toward the viewer, which places a root on the disc's side wall
_MIN_ENTRANCE_DISTANCE_UNITS = 2.9  # between a root and the end of an axon
_ROOT_LENGTH_RANGE_UNITS = 1.2, 3.2
_INPUT_LAYER_LENGTH_GAIN = 2.6
_BASE_HALF_WIDTH_UNITS, _HALF_WIDTH_PER_LENGTH = 0.04, 0.018
_ROOT_FLARE_FACTOR = 4.2
_TAPER_FACTOR = 0.62
_BEND_STANDARD_DEVIATION = 0.045
_DROOP_PER_LENGTH = 0.12  # reads as depth in the projection
_FORK_PROBABILITIES = 1, 0.75, 0.45, 0  # by branch level
_FORK_ANGLE_RANGE_RADIANS = 0.25, 0.6
_FORK_LENGTH_FACTOR_RANGE = 0.45, 0.85
_BOUNDS_RADIUS_PER_LENGTH, _BOUNDS_MARGIN_UNITS = 0.8, 0.25
_MIN_BRANCH_WIDTH_PIXELS = 0.12  # ground_dendrite.glsl fades out thinner branches

_HANGING_ROOT_ATTRIBUTES = ("in_root", "in_color")
_HANGING_ROOT_OFFSETS = np.array([-0.76, -0.54, -0.3, 0, 0.3, 0.54, 0.76])  # from the center, in disc radii
_HANGING_ROOT_JITTER = 0.09
_HANGING_ROOT_LENGTH_RANGE = 0.35, 1.0  # in disc radii
_HANGING_ROOT_TOP_RADII, _STEM_ROOT_TOP_RADII = 0.9, 1.25  # inside the bowl's outline, and inside its stem
_HANGING_ROOT_WIDTH_RADII = 0.018
_HANGING_ROOT_MARGIN_UNITS = 1.2  # must match ground_root.glsl

_NOISE_SIZE_PIXELS = 128
_NOISE_MIN_FREQUENCY = 3  # in cycles per image; the spectrum is flat below it
_NOISE_SPECTRAL_EXPONENT = -1.7
_NOISE_STANDARD_DEVIATION = 40  # gray levels
_BACKGROUND_SIZE_PIXELS = 512
_BACKGROUND_BORDER_PIXELS = 16  # blurred and then cropped, so that the image tiles seamlessly
_BACKGROUND_BLUR_PIXELS = 1.5
_GRID_SIZE = 9
_MAX_NODE_JITTER_CELLS = 0.38
_NODE_RADIUS_RANGE_PIXELS = 2, 5.5
_EDGE_OFFSETS = (1, 0), (0, 1), (1, 1)
_EDGE_BEND_STANDARD_DEVIATION = 0.13
_MAX_EDGE_BEND = 0.16  # edges with a larger bend are omitted
_EDGE_DIMMING_PER_BEND = 700  # gray levels
_EDGE_SAMPLE_COUNT = 9


def build_dendrite_quads(city: City, colors: WorldColors) -> QuadSet:
    """Return one quad per branch. ground_dendrite.glsl documents the attributes."""
    numpy_rng = np.random.default_rng(abs(city.seed))
    neuron_colors = get_neuron_colors(city, colors)
    neuron_indices, directions, starts = _choose_roots(city, numpy_rng)

    # Outward dendrites of the input layer are longer.
    centers = np.array([neuron.center for neuron in city.neurons])[neuron_indices]
    is_input_layer = np.array([neuron.layer == 0 for neuron in city.neurons])[neuron_indices]
    outwardness = np.clip((directions * np.exp(-1j * np.angle(centers))).real, 0, 1) * is_input_layer
    length_factors = 1 + _INPUT_LAYER_LENGTH_GAIN * outwardness**2
    lengths = numpy_rng.uniform(*_ROOT_LENGTH_RANGE_UNITS, len(starts)) * length_factors
    half_widths = _BASE_HALF_WIDTH_UNITS + _HALF_WIDTH_PER_LENGTH * lengths

    rows_by_level = []
    for level, fork_probability in enumerate(_FORK_PROBABILITIES):
        bends = numpy_rng.normal(0, _BEND_STANDARD_DEVIATION, len(starts))
        ends = starts + directions * lengths * np.exp(4j * bends) - _DROOP_PER_LENGTH * 1j * lengths
        has_fork = numpy_rng.random(len(starts)) < fork_probability
        start_half_widths = half_widths * (1 if level else _ROOT_FLARE_FACTOR)
        end_half_widths = half_widths * _TAPER_FACTOR
        shape = start_half_widths, end_half_widths, -bends, ~has_fork
        rows_by_level.append(pack_rows(starts, ends, *shape, neuron_colors[neuron_indices]))

        parents = np.flatnonzero(has_fork).repeat(2)
        neuron_indices = neuron_indices[parents]
        starts = ends[parents]
        half_widths = end_half_widths[parents]
        fork_sides = np.resize((1, -1), len(parents))
        fork_angles = numpy_rng.uniform(*_FORK_ANGLE_RANGE_RADIANS, len(parents))
        directions = (directions * np.exp(8j * bends))[parents] * np.exp(1j * fork_sides * fork_angles)
        lengths = lengths[parents] * numpy_rng.uniform(*_FORK_LENGTH_FACTOR_RANGE, len(parents))

    rows = np.concatenate(rows_by_level[::-1])
    start_x, start_y, end_x, end_y, half_widths, *_ = rows.T
    starts, ends = start_x + 1j * start_y, end_x + 1j * end_y
    margins = (half_widths + _BOUNDS_MARGIN_UNITS) / GROUND_SCALE
    radii = np.abs(ends - starts) * _BOUNDS_RADIUS_PER_LENGTH + margins
    min_scales = _MIN_BRANCH_WIDTH_PIXELS / (2 * half_widths)
    return create_quad_set(_DENDRITE_ATTRIBUTES, rows, (starts + ends) / 2, radii, min_scales)


def build_hanging_root_quads(city: City, colors: WorldColors) -> QuadSet:
    """Return one quad per root below a bowl. ground_root.glsl documents the attributes."""
    numpy_rng = np.random.default_rng(abs(city.seed))
    neuron_indices = np.arange(len(city.neurons)).repeat(len(_HANGING_ROOT_OFFSETS))
    count = len(neuron_indices)
    x, y, radii = np.array([(neuron.x, neuron.y, neuron.radius) for neuron in city.neurons])[neuron_indices].T
    offsets = np.resize(_HANGING_ROOT_OFFSETS, count)
    is_stem = offsets == 0
    offsets += numpy_rng.uniform(-_HANGING_ROOT_JITTER, _HANGING_ROOT_JITTER, count) * ~is_stem
    drops = np.where(is_stem, _STEM_ROOT_TOP_RADII, np.sqrt(_HANGING_ROOT_TOP_RADII**2 - offsets**2))
    lengths = numpy_rng.uniform(*_HANGING_ROOT_LENGTH_RANGE, count) * radii / (1 + is_stem)
    x, top_y = x + offsets * radii, y * GROUND_SCALE - drops * radii
    half_widths = _HANGING_ROOT_WIDTH_RADII * radii / (1 + 2 * is_stem)
    phases = numpy_rng.uniform(0, 2 * np.pi, count)
    rows = pack_rows(x, top_y, lengths, half_widths, get_neuron_colors(city, colors)[neuron_indices], phases)
    margins = np.full(count, _HANGING_ROOT_MARGIN_UNITS)
    bounds = x, top_y - lengths / 2, margins, lengths / 2 + margins, np.zeros(count)
    return QuadSet(_HANGING_ROOT_ATTRIBUTES, rows, *np.array(bounds, np.float32))


def _choose_roots(
    city: City, numpy_rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.complex128], NDArray[np.complex128]]:
    """Return the neuron index, the direction and the position of each dendrite's root."""
    neuron_indices = np.repeat(np.arange(len(city.neurons)), _ROOT_CANDIDATES_PER_DISC)
    count = len(neuron_indices)
    centers = np.array([neuron.center for neuron in city.neurons])[neuron_indices]
    radii = np.array([neuron.radius for neuron in city.neurons])[neuron_indices]
    steps = np.arange(count) + numpy_rng.uniform(0, _MAX_ROOT_JITTER, count)
    directions = np.exp(2j * np.pi * steps / _ROOT_CANDIDATES_PER_DISC)
    positions = centers + directions * (radii - _ROOT_INSET_UNITS)
    is_kept = numpy_rng.random(count) < radii / _FULL_DENSITY_RADIUS_UNITS
    for end_index in (0, -1):
        end_neurons = np.array([axon.neuron_indices[end_index] for axon in city.axons], int)
        entrances = np.array([axon.centerline[end_index] for axon in city.axons])
        candidates = end_neurons[:, None] * _ROOT_CANDIDATES_PER_DISC + np.arange(_ROOT_CANDIDATES_PER_DISC)
        entrance_distances = np.abs(positions[candidates] - entrances[:, None])
        is_kept[candidates[entrance_distances < _MIN_ENTRANCE_DISTANCE_UNITS]] = False
    return neuron_indices[is_kept], directions[is_kept], positions[is_kept] - _ROOT_DROP_UNITS * 1j


def generate_background_image(seed: int) -> Image.Image:
    """Return a tileable image with a blurred network in its red channel, and noise in the other two."""
    numpy_rng = np.random.default_rng(abs(seed))
    return Image.merge(
        "RGB", (_draw_network(numpy_rng), _generate_noise(numpy_rng), _generate_noise(numpy_rng))
    )


def _generate_noise(numpy_rng: np.random.Generator) -> Image.Image:
    """Return tileable fractal noise, synthesized from a power-law spectrum with random phases."""
    size = _NOISE_SIZE_PIXELS
    frequencies = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * size
    amplitudes = np.maximum(frequencies, _NOISE_MIN_FREQUENCY) ** _NOISE_SPECTRAL_EXPONENT
    noise = np.fft.irfft2(amplitudes * np.exp(2j * np.pi * numpy_rng.random(frequencies.shape)))
    levels = np.clip(128 + (noise - noise.mean()) * _NOISE_STANDARD_DEVIATION / noise.std(), 0, 255)
    padded = Image.fromarray(np.pad(levels, 2, "wrap").astype(np.uint8))
    return padded.resize((_BACKGROUND_SIZE_PIXELS,) * 2, Image.Resampling.BICUBIC, (2, 2, size + 2, size + 2))


def _draw_network(numpy_rng: np.random.Generator) -> Image.Image:
    grid_shape = _GRID_SIZE, _GRID_SIZE
    jitter_x = numpy_rng.uniform(-_MAX_NODE_JITTER_CELLS, _MAX_NODE_JITTER_CELLS, grid_shape)
    jitter_y = numpy_rng.uniform(-_MAX_NODE_JITTER_CELLS, _MAX_NODE_JITTER_CELLS, grid_shape)
    jitters = (jitter_x + 1j * jitter_y).tolist()
    node_radii = numpy_rng.uniform(*_NODE_RADIUS_RANGE_PIXELS, grid_shape).tolist()
    edge_bends = numpy_rng.normal(
        0, _EDGE_BEND_STANDARD_DEVIATION, (*grid_shape, len(_EDGE_OFFSETS))
    ).tolist()
    cell_size = _BACKGROUND_SIZE_PIXELS / _GRID_SIZE
    border = _BACKGROUND_BORDER_PIXELS
    image = Image.new("L", (_BACKGROUND_SIZE_PIXELS + 2 * border,) * 2)
    draw = ImageDraw.Draw(image)
    t = np.linspace(0, 1, _EDGE_SAMPLE_COUNT)

    def get_node_position(x: int, y: int) -> complex:
        return (complex(x, y) + jitters[x % _GRID_SIZE][y % _GRID_SIZE]) * cell_size + border * (1 + 1j)

    cells = [(x, y) for x in range(-2, _GRID_SIZE + 1) for y in range(-2, _GRID_SIZE + 1)]
    for x, y in cells:
        start = get_node_position(x, y)
        for bend, (dx, dy) in zip(edge_bends[x % _GRID_SIZE][y % _GRID_SIZE], _EDGE_OFFSETS, strict=True):
            if abs(bend) < _MAX_EDGE_BEND:
                curve = start + (get_node_position(x + dx, y + dy) - start) * (t + 4j * bend * t * (1 - t))
                brightness = round(255 - _EDGE_DIMMING_PER_BEND * abs(bend))
                draw.line(np.floor(curve.view(float)).tolist(), fill=brightness, width=2)
    for x, y in cells:
        center = get_node_position(x, y)
        radius = round(node_radii[x % _GRID_SIZE][y % _GRID_SIZE])
        draw.circle((round(center.real), round(center.imag)), radius, fill=255)
    crop_end = _BACKGROUND_SIZE_PIXELS + border
    blurred = image.filter(ImageFilter.GaussianBlur(_BACKGROUND_BLUR_PIXELS))
    return blurred.crop((border, border, crop_end, crop_end))
