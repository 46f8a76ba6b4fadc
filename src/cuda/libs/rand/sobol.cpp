#include "cuda/libs/rand/sobol.h"

#include <bit>
#include <boost/config.hpp>
#include <boost/random/detail/sobol_table.hpp>

#include "cuda/libs/common/library.h"
#include "platform/fenced_memory.h"

namespace lockstep::libs::random_numbers {
namespace {

using Table = boost::random::detail::qrng_tables::sobol;

constexpr unsigned kVendorsDimensions = 20000;

template <class Row>
Row* make_directions() {
  using Word = std::remove_extent_t<Row>;
  constexpr unsigned kBits = std::extent_v<Row>;
  auto* const rows =
      static_cast<Row*>(allocate_before_gap(Table::max_dimension * sizeof(Row), kVendorsDimensions * sizeof(Row)));
  for (unsigned bit = 0; bit < kBits; ++bit) rows[0][bit] = Word{1} << (kBits - 1 - bit);
  for (unsigned index = 0; index < Table::num_polynomials; ++index) {
    Row& row = rows[index + 1];
    const unsigned polynomial = Table::polynomial(index), degree = std::bit_width(polynomial) - 1;
    for (unsigned bit = 0; bit < kBits; ++bit) {
      row[bit] = bit < degree ? Word{Table::minit(index, bit)} << (kBits - 1 - bit) : row[bit - degree] >> degree;
      for (unsigned back = 1; bit >= degree && back <= degree; ++back) {
        if (polynomial >> (degree - back) & 1) row[bit] ^= row[bit - back];
      }
    }
  }
  return rows;
}

template <auto kDirections, curandDirectionVectorSet_t kSet>
void get_directions(decltype(kDirections())* rows, curandDirectionVectorSet_t set) {
  if (set == kSet + 1) refuse_unsupported("cuRAND's scrambled direction vectors");
  demand(set == kSet, CURAND_STATUS_OUT_OF_RANGE);
  pointee(rows) = kDirections();
}

}  // namespace

void check_dimensions(unsigned dimensions) {
  demand(dimensions >= 1 && dimensions <= kVendorsDimensions, CURAND_STATUS_OUT_OF_RANGE);
  if (dimensions > Table::max_dimension) refuse_unsupported("Sobol sequences of more than 3,667 dimensions");
}

curandDirectionVectors32_t* narrow_directions() {
  static auto* const rows = make_directions<curandDirectionVectors32_t>();
  return rows;
}

curandDirectionVectors64_t* wide_directions() {
  static auto* const rows = make_directions<curandDirectionVectors64_t>();
  return rows;
}

}  // namespace lockstep::libs::random_numbers

using namespace lockstep::libs::random_numbers;

LOCKSTEP_EXPORT(curandGetDirectionVectors32, get_directions<narrow_directions, CURAND_DIRECTION_VECTORS_32_JOEKUO6>)
LOCKSTEP_EXPORT(curandGetDirectionVectors64, get_directions<wide_directions, CURAND_DIRECTION_VECTORS_64_JOEKUO6>)
