#include "cuda/libs/fft/transform.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "cuda/libs/common/operands.h"
#include "cuda/libs/fft/axis.h"

namespace lockstep::libs::fft {

size_t without_factors(size_t number, size_t largest) {
  for (size_t factor = 2; factor <= largest; ++factor) {
    while (number % factor == 0) number /= factor;
  }
  return number;
}

namespace {

constexpr size_t kLeastSide = 16, kPlanesPerCore = 4;

size_t bytes_of(const Array& array) {
  return (array.is_real ? 1 : 2) * (array.is_double ? sizeof(double) : sizeof(float));
}

/// Rows run along the last dimension.
std::byte* start_of_row(const Array& array, const Shape& shape, size_t item, size_t row) {
  const size_t place = (row / shape[1] * array.room[1] + row % shape[1]) * array.room[2];
  return static_cast<std::byte*>(array.data) + (item * array.distance + place * array.stride) * bytes_of(array);
}

/// The bytes from an item's first element to the end of its last. A spectrum's rows have `kept` elements.
size_t span_of(const Array& array, const Shape& shape, size_t kept) {
  const size_t last =
      ((shape[0] - 1) * array.room[1] + shape[1] - 1) * array.room[2] + (array.is_real ? shape[2] : kept) - 1;
  return (last * array.stride + 1) * bytes_of(array);
}

void declare(LibraryDevice& device, void (LibraryDevice::*use)(const Region&), const Array& array, const Shape& shape,
             size_t length, size_t batch) {
  const size_t bytes = bytes_of(array);
  if (array.stride == 1 && shape[0] * shape[1] == 1 && array.distance >= length)
    return (device.*use)(matrix_region(array.data, bytes, length, batch, array.distance));
  for (size_t item = 0; item < batch; ++item) {
    for (size_t row = 0; row < shape[0] * shape[1]; row += array.stride == 1 ? shape[1] : 1) {
      const std::byte* const start = start_of_row(array, shape, item, row);
      (device.*use)(array.stride == 1 ? Region{start, length * bytes, shape[1], array.room[2] * bytes}
                                      : Region{start, bytes, length, array.stride * bytes});
    }
  }
}

/// In real numbers: between items, and then along each axis.
std::array<size_t, 4> steps_of(const Array& array) {
  const size_t parts = array.is_real ? 1 : 2, step = parts * array.stride;
  return {parts * array.distance, array.room[1] * array.room[2] * step, array.room[2] * step, step};
}

}  // namespace

Transform::Transform(const Shape& shape, bool is_real, bool is_double, size_t batch) : shape(shape) {
  const size_t rows = batch * shape[0] * shape[1], kept = is_real ? shape[2] / 2 + 1 : shape[2];
  axes_[2] = std::make_shared<Axis>(LineKind{shape[2], is_double, is_real}, rows);
  for (size_t axis = 0; axis < 2; ++axis) {
    if (shape[axis] != 1)
      axes_[axis] = std::make_shared<Axis>(LineKind{shape[axis], is_double, false}, rows / shape[axis] * kept);
  }
}

void Transform::run(LibraryDevice& device, const Array& input, const Array& output, size_t batch,
                    bool is_inverse) const {
  const size_t length = shape[2], kept = input.is_real || output.is_real ? length / 2 + 1 : length;
  declare(device, &LibraryDevice::read, input, shape, input.is_real ? length : kept, batch);
  declare(device, &LibraryDevice::write, output, shape, output.is_real ? length : kept, batch);
  if (overwrites(input, output)) declare(device, &LibraryDevice::write, input, shape, kept, batch);

  const std::array counts = {batch, shape[0], shape[1], kept};
  const auto extents = [&](const Array& from, const Array& to) {
    std::vector<Extent> all(counts.size());
    for (size_t at = 0; at < counts.size(); ++at) all[at] = {counts[at], steps_of(from)[at], steps_of(to)[at]};
    return all;
  };

  // In place, one row's output may land on another's input.
  Array source = input;
  std::vector<std::byte> saved;
  const auto stays = [](const Extent& extent) { return extent.count == 1 || extent.input_step == extent.output_step; };
  const std::vector<Extent> rows = extents(input, output);
  const bool has_other_rows = batch * shape[0] * shape[1] > 1;
  const bool keeps_rows =
      input.is_real || output.is_real ? input.stride == 1 && output.stride == 1 : input.stride == output.stride;
  if (input.data == output.data && has_other_rows &&
      !(keeps_rows && std::all_of(rows.begin(), rows.end() - 1, stays))) {
    const auto* const start = static_cast<const std::byte*>(input.data);
    saved.assign(start, start + (batch - 1) * input.distance * bytes_of(input) + span_of(input, shape, kept));
    source.data = saved.data();
  }

  // Of all the planes that the last two axes span, or of one.
  const auto transform = [&](const Cores& cores, size_t axis, const Array& from, const Array& to,
                             std::optional<size_t> plane) {
    if (!axes_[axis]) return;
    std::vector<Extent> across = extents(from, to);
    const Extent along = across[axis + 1];
    across.erase(across.begin() + static_cast<ptrdiff_t>(axis) + 1);
    if (plane) across[0].count = across[1].count = 1;
    const auto start = [&](const Array& array) {
      return start_of_row(array, shape, plane.value_or(0) / shape[0], plane.value_or(0) % shape[0] * shape[1]);
    };
    axes_[axis]->run(cores, start(from), start(to), along, across, is_inverse);
  };
  // The other axes are transformed where the spectrum is.
  const Array& spectrum = output.is_real ? source : output;
  const auto transform_planes = [&](const Cores& cores, std::optional<size_t> plane) {
    if (!output.is_real) transform(cores, 2, source, output, plane);
    transform(cores, 1, spectrum, spectrum, plane);
    if (output.is_real) transform(cores, 2, source, output, plane);
  };

  const Cores all = {on_threads(device), device.threads()};
  const size_t planes = batch * shape[0];
  // One core then takes a plane through both axes, while it is in the cache.
  const bool goes_by_plane =
      std::min(shape[1], kept) >= kLeastSide && planes >= kPlanesPerCore * all.count && spectrum.stride == 1;
  if (output.is_real) transform(all, 0, spectrum, spectrum, std::nullopt);
  if (goes_by_plane) {
    device.for_each(planes, [&](size_t plane) { transform_planes({in_order, 1}, plane); });
  } else {
    transform_planes(all, std::nullopt);
  }
  if (!output.is_real) transform(all, 0, spectrum, spectrum, std::nullopt);
}

}  // namespace lockstep::libs::fft
