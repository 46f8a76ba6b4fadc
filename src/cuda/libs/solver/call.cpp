#include "cuda/libs/solver/call.h"

#include <fmt/format.h>

#include <cmath>

namespace lockstep::libs::solver {

Handle& handle_of(Handle* handle) {
  demand(handle != nullptr, CUSOLVER_STATUS_NOT_INITIALIZED, "the handle is null");
  return *handle;
}

void check_types(cudaDataType type, std::initializer_list<cudaDataType> same,
                 std::initializer_list<cudaDataType> real) {
  demand(is_number(type) && std::ranges::count(same, type) == std::ssize(same) &&
             std::ranges::count(real, real_type_of(type)) == std::ssize(real),
         CUSOLVER_STATUS_INVALID_VALUE, "the types do not go together");
}

void Call::check(std::initializer_list<Parameter> parameters) const {
  for (const auto [number, is_legal] : parameters) {
    if (is_legal) continue;
    if (number != 0 && info_) set_info(-number);
    demand(false, CUSOLVER_STATUS_INVALID_VALUE,
           number == 0 ? "a size or a mode is illegal" : fmt::format("parameter {} is illegal", std::abs(number)));
  }
}

void Call::set_info(int value) const {
  if (!has_info()) return;
  submit(stream_, 0, [value, info = info_](LibraryDevice& device) {
    device.write({info, sizeof *info});
    *info = value;
  });
}

namespace {

void check_widths(std::initializer_list<Block> operands) {
  for (const Block& operand : operands) {
    if (std::max(operand.columns, operand.stride) > INT32_MAX)
      refuse_unsupported("cuSOLVER with a dimension of 2^31 or more");
  }
}

}  // namespace

void Call::run(std::initializer_list<Block> operands, double cost, Index batch,
               std::function<void(LibraryDevice&, Index)> declare, std::function<int(Index)> compute) const {
  check_widths(operands);
  submit(stream_, cost * batch,
         [*this, batch, is_empty = operands.begin()->is_empty(), declare = std::move(declare),
          compute = std::move(compute)](LibraryDevice& device) {
           std::vector<int> unwanted(has_info() ? 0 : batch);
           int* const infos = has_info() ? info_ : unwanted.data();
           if (has_info()) device.write(vector_region(infos, batch, 1));
           std::fill_n(infos, batch, 0);
           if (is_empty || batch == 0) return;
           device.write(work_);
           for (Index item = 0; item < batch; ++item) declare(device, item);
           device.for_each(batch, [&](Index item) { infos[item] = compute(item); });
         });
}

void Call::run(std::initializer_list<Block> operands, double cost, std::function<int(LibraryDevice&)> work) const {
  check_widths(operands);
  submit(stream_, cost,
         [*this, is_empty = operands.begin()->is_empty(), work = std::move(work)](LibraryDevice& device) {
           if (has_info()) device.write({info_, sizeof *info_});
           if (!is_empty) device.write(work_);
           const int info = is_empty ? 0 : work(device);
           if (has_info()) *info_ = info;
         });
}

void Call::wait() const { demand(cudaStreamSynchronize(stream_) == cudaSuccess, CUSOLVER_STATUS_INTERNAL_ERROR); }

namespace {

/// What a column has of the triangle.
Block column_of(const Block& a, Part part, Index column, bool has_diagonal) {
  const Index first = part == CUBLAS_FILL_MODE_LOWER ? column + !has_diagonal : 0;
  return a.part(first, column, (part == CUBLAS_FILL_MODE_UPPER ? column + has_diagonal : a.rows) - first, 1);
}

}  // namespace

void use_triangle(LibraryDevice& device, void (LibraryDevice::*access)(const Region&), Part part, const Block& a,
                  bool has_diagonal) {
  for (Index column = 0; column < a.columns; ++column)
    (device.*access)(column_of(a, part, column, has_diagonal).region());
}

void update_triangle(LibraryDevice& device, Part part, const Block& a, bool has_diagonal) {
  use_triangle(device, &LibraryDevice::read, part, a, has_diagonal);
  use_triangle(device, &LibraryDevice::write, part, a, has_diagonal);
}

bool is_finite(const Block& a, Part part) {
  bool all = true;
  with_number(a.type, [&]<class T>(T) {
    for (Index column = 0; column < a.columns; ++column) {
      const Block line = column_of(a, part, column, true);
      for (const T value : std::span(static_cast<const T*>(line.data), line.rows))
        all &= std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
    }
  });
  return all;
}

}  // namespace lockstep::libs::solver
