#include "cuda/libs/common/lapack.h"

#include <array>
#include <tuple>

namespace lockstep::libs {

int lapack(Lapack routine, cudaDataType type, std::initializer_list<FortranArgument> arguments) {
  // After the arguments come the lengths of those that are letters. A routine ignores what it has no use for.
  constexpr size_t kMostArguments = 20;
  std::array<uintptr_t, kMostArguments> words{};
  words.fill(1);
  int info = 0;
  *std::ranges::transform(arguments, words.begin(), [](const FortranArgument& each) {
     return reinterpret_cast<uintptr_t>(each.address());
   }).out = reinterpret_cast<uintptr_t>(&info);
  std::apply(
      [&](auto... each) {
        reinterpret_cast<void (*)(decltype(each)...)>(__cudaLockstepFindLapack(routine, type))(each...);
      },
      words);
  return info;
}

int with_workspace(cudaDataType type, const std::function<int(void* work, Index size)>& routine) {
  std::complex<double> answer;
  routine(&answer, -1);
  // A float may have rounded it down.
  const auto size = static_cast<Index>(Block{type, &answer, 1, 1, 1}.get(0, 0).real() * (1 + 0x1p-20)) + 1;
  if (size <= 0 || size > INT32_MAX) throw std::bad_alloc();
  return routine(scratch_for(type, size).data(), size);
}

std::complex<double> constant(cudaDataType type, double value) {
  std::complex<double> room;
  Block{type, &room, 1, 1, 1}.set(0, 0, value);
  return room;
}

std::complex<double> Block::get(Index row, Index column) const {
  std::complex<double> value;
  with_number(type, [&]<class T>(T element) {
    std::memcpy(&element, at(row, column), sizeof element);
    value = element;
  });
  return value;
}

void Block::set(Index row, Index column, std::complex<double> value) const {
  with_number(type, [&]<class T>(T element) {
    if constexpr (std::is_class_v<T>) {
      element = T(value);
    } else {
      element = static_cast<T>(value.real());
    }
    std::memcpy(at(row, column), &element, sizeof element);
  });
}

void Block::fill(double value) const {
  for (Index column = 0; column < columns; ++column) {
    for (Index row = 0; row < rows; ++row) set(row, column, value);
  }
}

void apply_reflections(cublasSideMode_t side, cublasOperation_t operation, const Block& reflections, const void* tau,
                       const Block& c) {
  if (c.is_empty() || reflections.is_empty()) return;
  // LAPACK changes the diagonal for a while, and another stream may be reading it.
  const Index rows = reflections.rows;
  const Scratch copy = scratch_for(c.type, rows * reflections.columns);
  lapack(Lapack::lacpy, c.type,
         {'L', rows, reflections.columns, reflections.data, reflections.stride, copy.data(), rows});
  with_workspace(c.type, [&](void* work, Index size) {
    return lapack(Lapack::ormqr, c.type,
                  {side, operation, c.rows, c.columns, reflections.columns, copy.data(), rows, tau, c.data, c.stride,
                   work, size});
  });
}

void factor_qr(const Block& a, void* tau) {
  if (a.is_empty()) return;
  with_workspace(a.type, [&](void* work, Index size) {
    return lapack(Lapack::geqrf, a.type, {a.rows, a.columns, a.data, a.stride, tau, work, size});
  });
}

}  // namespace lockstep::libs
