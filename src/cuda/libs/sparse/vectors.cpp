// What cuSPARSE does with a sparse and a dense vector.
#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

/// Only the elements of y that x has are used, so y need not have been written in full.
struct VectorPair {
  VectorPair(const cusparseSpVecDescr* sparse, const Dense* dense) : x(given(sparse)), y(given(dense).values) {
    check_types({y.type});
    valid(x.size == dense->rows, "the vectors differ in size");
    supported(x.values.type == y.type, "the vectors differ in type");
  }

  cudaDataType compute_type() const {
    supported(is_number(y.type) || is_half(y.type), "it does not take this type");
    return is_half(y.type) ? CUDA_R_32F : y.type;
  }

  /// Reads the indices, and tells the device of each run of y's elements that they name.
  void use(const Run& run, void (LibraryDevice::*access)(const Region&)) const {
    check_indices(run, x.inner, x.count, x.size);
    for (Index first = 0, end = 1; first < x.count; first = end++) {
      while (end < x.count && x.inner[end] == x.inner[end - 1] + 1) ++end;
      (run.device.*access)({y.address(x.inner[first]), (end - first) * size_of(y.type)});
    }
  }

  cusparseSpVecDescr x;
  Elements y;
};

void axpby(Handle* handle, const void* x_factor, const cusparseSpVecDescr* sparse, const void* y_factor,
           const Dense* dense) {
  const VectorPair pair(sparse, dense);
  const cudaDataType type = pair.compute_type();
  const Factor alpha(given(handle), x_factor, type), beta(*handle, y_factor, type);
  enqueue(*handle, 2.0 * pair.x.size, nullptr, [=](const Run& run) {
    const auto& [x, y] = pair;
    check_indices(run, x.inner, x.count, x.size);
    run.device.read(x.values.region(x.count));
    with_number(type, [&]<class T>(T) {
      const T a = alpha.get<T>(run.device), b = beta.get<T>(run.device);
      update(run.device, y.region(x.size), b != T());
      for (Index at = 0; at < x.size && b != T(1); ++at) y.set(at, b == T() ? T() : b * y.get<T>(at));
      for (Index at = 0; at < x.count; ++at) y.set(x.inner[at], a * x.values.get<T>(at) + y.get<T>(x.inner[at]));
    });
  });
}

void gather(Handle* handle, const Dense* dense, const cusparseSpVecDescr* sparse) {
  const VectorPair pair(sparse, dense);
  enqueue(given(handle), 16.0 * pair.x.count, nullptr, [=](const Run& run) {
    const auto& [x, y] = pair;
    pair.use(run, &LibraryDevice::read);
    run.device.write(x.values.region(x.count));
    for (Index at = 0; at < x.count; ++at) x.values.copy(at, y, x.inner[at]);
  });
}

void scatter(Handle* handle, const cusparseSpVecDescr* sparse, const Dense* dense) {
  const VectorPair pair(sparse, dense);
  enqueue(given(handle), 16.0 * pair.x.count, nullptr, [=](const Run& run) {
    const auto& [x, y] = pair;
    run.device.read(x.values.region(x.count));
    pair.use(run, &LibraryDevice::write);
    for (Index at = 0; at < x.count; ++at) y.copy(x.inner[at], x.values, at);
  });
}

void rotate(Handle* handle, const void* cosine, const void* sine, const cusparseSpVecDescr* sparse,
            const Dense* dense) {
  const VectorPair pair(sparse, dense);
  const cudaDataType type = pair.compute_type();
  enqueue(given(handle), 16.0 * pair.x.count, nullptr,
          [=, cosine = Factor(given(handle), cosine, type), sine = Factor(given(handle), sine, type)](const Run& run) {
            const auto& [x, y] = pair;
            update(run.device, x.values.region(x.count));
            pair.use(run, &LibraryDevice::read);
            pair.use(run, &LibraryDevice::write);
            with_number(type, [&]<class T>(T) {
              const T c = cosine.get<T>(run.device), s = sine.get<T>(run.device);
              for (Index at = 0; at < x.count; ++at) {
                const T left = x.values.get<T>(at), right = y.get<T>(x.inner[at]);
                x.values.set(at, c * left + s * right);
                y.set(x.inner[at], c * right - s * left);
              }
            });
          });
}

class DotProduct {
 public:
  DotProduct(Handle* handle, Operation operation, const cusparseSpVecDescr* sparse, const Dense* dense,
             const void* result, cudaDataType type)
      : handle_(given(handle)), operation_(operation), pair_(sparse, dense), result_{const_cast<void*>(result), type} {
    check_types({type});
    check_operation(operation, type);
    valid(operation != CUSPARSE_OPERATION_TRANSPOSE, "a vector cannot be transposed");
    supported(pair_.y.type == CUDA_R_8I ? type == CUDA_R_32I || type == CUDA_R_32F : type == pair_.compute_type(),
              "the types do not go together");
  }

  void get_buffer_size(size_t* bytes) const { given(bytes) = kBufferBytes; }

  void run(void* buffer) const {
    valid(result_.data && (buffer || pair_.x.count == 0), "the result or the buffer is null");
    const bool for_host = handle_.pointer_mode == CUSPARSE_POINTER_MODE_HOST;
    enqueue(handle_, 16.0 * pair_.x.count, buffer, [*this, for_host](const Run& run) {
      const auto& [x, y] = pair_;
      run.device.read(x.values.region(x.count));
      pair_.use(run, &LibraryDevice::read);
      if (!for_host) run.device.write(result_.region(1));
      with_number(result_.type, [&]<class T>(T) {
        Total<T> sum{};
        for (Index at = 0; at < x.count; ++at)
          sum += conjugated(x.values.get<T>(at), conjugates(operation_)) * y.get<T>(x.inner[at]);
        result_.set(0, T(sum));
      });
    });
    // In a graph, the host is given the result at each launch.
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    cudaStreamIsCapturing(handle_.stream, &capture);
    if (for_host && capture == cudaStreamCaptureStatusNone) wait_for(handle_);
  }

 private:
  Handle handle_;
  Operation operation_;
  VectorPair pair_;
  Elements result_;
};

}  // namespace

LOCKSTEP_EXPORT(cusparseAxpby, axpby)
LOCKSTEP_EXPORT(cusparseGather, gather)
LOCKSTEP_EXPORT(cusparseScatter, scatter)
LOCKSTEP_EXPORT(cusparseRot, rotate)
LOCKSTEP_EXPORT_STEP(cusparseSpVV_bufferSize, DotProduct, get_buffer_size)
LOCKSTEP_EXPORT_STEP(cusparseSpVV, DotProduct, run)
