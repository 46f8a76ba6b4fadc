// The functions that compress, expand and sort indices.
#include <algorithm>
#include <numeric>

#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

constexpr double kCostPerIndex = 4, kCostPerSortedIndex = 100;

void compress_rows(Handle* handle, const int* coordinates, Index count, Index m, int* compressed,
                   cusparseIndexBase_t base) {
  created(handle);
  check_sizes({count, m});
  const Indices rows = indices(coordinates, base), offsets = indices(compressed, base);
  if (m == 0) return;
  enqueue(*handle, kCostPerIndex * (count + m), nullptr, [=](const Run& run) {
    run.device.read(rows.region(count));
    run.device.write(offsets.region(m + 1));
    if (!std::is_sorted(coordinates, coordinates + count)) fault(run.function, "the entries are not sorted by row");
    for (Index row = 0, entry = 0; row <= m; ++row) {
      while (entry < count && rows[entry] < row) ++entry;
      offsets.set(row, entry);
    }
  });
}

void expand_rows(Handle* handle, const int* compressed, Index count, Index m, int* coordinates,
                 cusparseIndexBase_t base) {
  created(handle);
  check_sizes({count, m});
  const Indices rows = indices(coordinates, base), offsets = indices(compressed, base);
  if (m == 0 || count == 0) return;
  enqueue(*handle, kCostPerIndex * (count + m), nullptr, [=](const Run& run) {
    // The offsets alone say how much is written.
    check_offsets(run, offsets, m, INT32_MAX);
    run.device.write(rows.region(offsets[m]));
    for (Index row = 0; row < m; ++row) {
      for (Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) rows.set(entry, row);
    }
  });
}

void make_identity(Handle* handle, Index count, int* permutation) {
  created(handle);
  check_sizes({count});
  enqueue(*handle, count, nullptr, [=](const Run& run) {
    run.device.write(vector_region(permutation, count, 1));
    std::iota(permutation, permutation + count, 0);
  });
}

void get_sort_buffer_size(Handle* handle, Index m, Index n, Index count, const int*, const int*, size_t* bytes) {
  created(handle);
  check_sizes({m, n, count});
  given(bytes) = kBufferBytes;
}

/// Sorts the entries by `major`, then by `minor`, and keeps the order of equal ones. A null array is left out.
void sort_entries(const Run& run, Index count, int* major, int* minor, int* permutation,
                  const std::function<int(Index)>& major_of) {
  for (const int* const array : {major, minor, permutation}) {
    if (array || array == minor) update(run.device, vector_region(array, count, 1));
  }
  std::vector<std::array<int, 4>> entries(count);
  for (int at = 0; at < count; ++at) entries[at] = {major_of(at), minor[at], at, permutation ? permutation[at] : 0};
  std::ranges::sort(entries);
  for (Index at = 0; at < count; ++at) {
    if (major) major[at] = entries[at][0];
    minor[at] = entries[at][1];
    if (permutation) permutation[at] = entries[at][3];
  }
}

void sort_lines(Handle* handle, Index lines, Index length, Index count, const cusparseMatDescr* description,
                const int* compressed, int* inner, int* permutation, void* buffer) {
  created(handle);
  check_sizes({lines, length, count});
  const Indices offsets = indices(compressed, given(description).base);
  if (lines == 0 || length == 0 || count == 0) return;
  valid(buffer != nullptr, "the buffer is null");
  enqueue(*handle, kCostPerSortedIndex * count, buffer, [=](const Run& run) {
    check_offsets(run, offsets, lines, INT32_MAX);
    int line = 0;
    sort_entries(run, std::min(count, offsets[lines]), nullptr, inner, permutation, [&](Index entry) {
      while (entry >= offsets[line + 1]) ++line;
      return line;
    });
  });
  demand(permutation != nullptr, CUSPARSE_STATUS_INTERNAL_ERROR, "the permutation is null");
}

void sort_coordinates(Handle* handle, Index m, Index n, Index count, int* major, int* minor, int* permutation,
                      void* buffer) {
  created(handle);
  check_sizes({m, n, count});
  if (m == 0 || n == 0 || count == 0) return;
  valid(buffer && major && minor, "an array or the buffer is null");
  enqueue(*handle, kCostPerSortedIndex * count, buffer, [=](const Run& run) {
    sort_entries(run, count, major, minor, permutation, [=](Index entry) { return major[entry]; });
  });
}

}  // namespace

LOCKSTEP_EXPORT(cusparseXcoo2csr, compress_rows)
LOCKSTEP_EXPORT(cusparseXcsr2coo, expand_rows)
LOCKSTEP_EXPORT(cusparseCreateIdentityPermutation, make_identity)
LOCKSTEP_EXPORT(cusparseXcsrsort_bufferSizeExt, get_sort_buffer_size)
LOCKSTEP_EXPORT(cusparseXcscsort_bufferSizeExt, get_sort_buffer_size)
LOCKSTEP_EXPORT(cusparseXcoosort_bufferSizeExt, get_sort_buffer_size)
LOCKSTEP_EXPORT(cusparseXcsrsort, sort_lines)
LOCKSTEP_EXPORT(cusparseXcscsort, [](auto handle, int m, int n, auto... rest) { sort_lines(handle, n, m, rest...); })
LOCKSTEP_EXPORT(cusparseXcoosortByRow, sort_coordinates)
LOCKSTEP_EXPORT(cusparseXcoosortByColumn,
                [](auto handle, int m, int n, int count, int* rows, int* columns, auto... rest) {
                  sort_coordinates(handle, m, n, count, columns, rows, rest...);
                })
