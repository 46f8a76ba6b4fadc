// cuBLASLt. A descriptor keeps each attribute in the word of its number.
#include <cublasLt.h>

#include "libs/blas/elements.h"
#include "libs/blas/product.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::blas;

struct cublasLtContext {};

namespace {

using Layout = cublasLtMatrixLayoutOpaque_t;
using Description = cublasLtMatmulDescOpaque_t;
using Preference = cublasLtMatmulPreferenceOpaque_t;

constexpr uint32_t kUnsetType = UINT32_MAX;

// The bits of cublasLtEpilogue_t.
constexpr unsigned kRelu = 2, kBias = 4, kReluGradient = 8, kSumOfD = 16, kGelu = 32, kGeluGradient = 64,
                   kAuxiliary = 128;

void initialize_layout(Layout* layout, cudaDataType type, uint64_t rows, uint64_t columns, uint64_t stride) {
  pointee(layout) = {{type, CUBLASLT_ORDER_COL, rows, columns, stride, /*batch=*/1}};
}

void initialize_description(Description* description, cublasComputeType_t compute, cudaDataType scale) {
  pointee(description) = {{compute, scale}};
  description->data[CUBLASLT_MATMUL_DESC_EPILOGUE] = CUBLASLT_EPILOGUE_DEFAULT;
  description->data[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = kUnsetType;
}

void initialize_preference(Preference* preference) { pointee(preference) = {}; }

template <auto kInitialize>
constexpr auto kCreate = []<class T>(T** made, auto... rest) { kInitialize(pointee(made) = new T, rest...); };

constexpr auto kDestroy = [](auto* descriptor) { delete descriptor; };

uint64_t& attribute_of(auto* descriptor, size_t attribute, const void* value, size_t bytes) {
  valid(descriptor && value && (bytes == 4 || bytes == 8) && attribute < std::size(descriptor->data));
  return descriptor->data[attribute];
}

constexpr auto kSet = [](auto* descriptor, size_t attribute, const void* value, size_t bytes) {
  std::memcpy(&(attribute_of(descriptor, attribute, value, bytes) = 0), value, bytes);
};

constexpr auto kGet = [](auto* descriptor, size_t attribute, void* value, size_t bytes, size_t* written) {
  std::memcpy(value, &attribute_of(descriptor, attribute, value, bytes), bytes);
  if (written) *written = bytes;
};

/// A row-major matrix is the transpose of a column-major one.
struct Described {
  Described(const Layout* layout, const void* data, uint64_t operation = CUBLAS_OP_N) {
    const auto& [type, order, height, width, stride, count, batch_stride, unused] = pointee(layout).data;
    valid(operation <= CUBLAS_OP_C);
    if (order > CUBLASLT_ORDER_ROW) refuse_unsupported("cuBLASLt's tiled orders");
    operand = {data, static_cast<cudaDataType>(type), static_cast<Index>(stride), static_cast<Operation>(operation),
               static_cast<Index>(batch_stride)};
    rows = operation == CUBLAS_OP_N ? height : width;
    columns = operation == CUBLAS_OP_N ? width : height;
    batch = count;
    if (order == CUBLASLT_ORDER_ROW) transpose();
  }

  void transpose() {
    if (operand.operation == CUBLAS_OP_C && (operand.type == CUDA_C_32F || operand.type == CUDA_C_64F))
      refuse_unsupported("conjugating a row-major matrix in cuBLASLt");
    operand.operation = operand.operation == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
  }

  Operand operand;
  Index rows, columns, batch;
};

Epilogue epilogue_of(const Description& description, const Operand& result) {
  const auto attribute = [&](cublasLtMatmulDescAttributes_t which) {
    return static_cast<Index>(description.data[which]);
  };
  const Index bits = attribute(CUBLASLT_MATMUL_DESC_EPILOGUE),
              bias_type = attribute(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
  if ((bits & (kRelu | kReluGradient)) != 0 && (bits & kAuxiliary) != 0)
    refuse_unsupported("cuBLASLt's bit masks for ReLU");
  using enum Epilogue::Activation;
  Epilogue epilogue = {.adds_bias = (bits & kBias) != 0,
                       .activation = bits & kRelu           ? Relu
                                     : bits & kGelu         ? Gelu
                                     : bits & kGeluGradient ? GeluGradient
                                                            : None,
                       .sum = bits & kSumOfD                     ? Epilogue::Sum::OfD
                              : bits == CUBLASLT_EPILOGUE_BGRADA ? Epilogue::Sum::OfA
                              : bits == CUBLASLT_EPILOGUE_BGRADB ? Epilogue::Sum::OfB
                                                                 : Epilogue::Sum::None};
  if (epilogue.adds_bias || epilogue.sum != Epilogue::Sum::None) {
    epilogue.bias = {reinterpret_cast<void*>(attribute(CUBLASLT_MATMUL_DESC_BIAS_POINTER)),
                     bias_type == kUnsetType ? result.type : static_cast<cudaDataType>(bias_type), INT32_MAX,
                     CUBLAS_OP_N, attribute(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE)};
    demand(epilogue.bias.type == result.type || epilogue.bias.type == CUDA_R_32F, CUBLAS_STATUS_NOT_SUPPORTED);
  }
  if (bits & kAuxiliary) {
    epilogue.auxiliary = {reinterpret_cast<void*>(attribute(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER)), result.type,
                          attribute(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD), CUBLAS_OP_N,
                          attribute(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE)};
  }
  return epilogue;
}

/// All but its scalars.
Product describe(const Description* description, const void* left, const Layout* a_layout, const void* right,
                 const Layout* b_layout, const Described& c, const Described& d) {
  const auto& attributes = pointee(description).data;
  Described a(a_layout, left, attributes[CUBLASLT_MATMUL_DESC_TRANSA]),
      b(b_layout, right, attributes[CUBLASLT_MATMUL_DESC_TRANSB]);
  valid(a.rows == d.rows && b.columns == d.columns && a.columns == b.rows && c.rows == d.rows &&
        c.columns == d.columns);
  demand(c.operand.type == d.operand.type && c.operand.operation == d.operand.operation, CUBLAS_STATUS_NOT_SUPPORTED);
  const cudaDataType scale =
      scale_type_for(static_cast<cublasComputeType_t>(attributes[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE]), a.operand.type,
                     b.operand.type, d.operand.type);
  const bool is_plain = attributes[CUBLASLT_MATMUL_DESC_EPILOGUE] == CUBLASLT_EPILOGUE_DEFAULT;
  const bool is_row_major = d.operand.operation != CUBLAS_OP_N;
  demand(scale == attributes[CUBLASLT_MATMUL_DESC_SCALE_TYPE] &&
             (is_plain || (!is_row_major && scale != CUDA_C_32F && scale != CUDA_C_64F)),
         CUBLAS_STATUS_NOT_SUPPORTED);
  Product product = {d.rows,    d.columns, a.columns, a.operand, b.operand, c.operand,
                     d.operand, d.batch,   scale,     {},        {},        epilogue_of(*description, d.operand)};
  if (is_row_major) {
    a.transpose();
    b.transpose();
    std::swap(product.m, product.n);
    product.a = b.operand;
    product.b = a.operand;
    product.c.operation = product.d.operation = CUBLAS_OP_N;
  }
  product.check();
  return product;
}

/// There is one algorithm, and it needs no workspace.
void choose_algorithm(cublasLtHandle_t handle, const Description* description, const Layout* a, const Layout* b,
                      const Layout* c, const Layout* d, const Preference*, int requested,
                      cublasLtMatmulHeuristicResult_t* results, int* returned) {
  handle_of(handle);
  valid(requested > 0);
  pointee(returned) = 0;
  describe(description, nullptr, a, nullptr, b, {c, nullptr}, {d, nullptr});
  pointee(results) = {.wavesCount = 1};
  *returned = 1;
}

void multiply(cublasLtHandle_t handle, const Description* description, const void* alpha, const void* a,
              const Layout* a_layout, const void* b, const Layout* b_layout, const void* beta, const void* c,
              const Layout* c_layout, void* d, const Layout* d_layout, const cublasLtMatmulAlgo_t*, void* /*workspace*/,
              size_t, cudaStream_t stream) {
  handle_of(handle);
  Product product = describe(description, a, a_layout, b, b_layout, {c_layout, c}, {d_layout, d});
  const Epilogue& epilogue = product.epilogue;
  valid(epilogue.bias.data || epilogue.bias.stride == 0);
  if (description->data[CUBLASLT_MATMUL_DESC_EPILOGUE] & kAuxiliary)
    valid(epilogue.auxiliary.data && epilogue.auxiliary.stride >= product.m);
  const uint64_t mode = description->data[CUBLASLT_MATMUL_DESC_POINTER_MODE];
  if (mode > CUBLASLT_POINTER_MODE_DEVICE) refuse_unsupported("cuBLASLt with a vector for alpha");
  const Handle scalars = {.pointer_mode = static_cast<cublasPointerMode_t>(mode)};
  product.alpha = {scalars, alpha, bytes_of(product.scale_type)};
  product.beta = {scalars, beta, bytes_of(product.scale_type)};
  product.submit(stream);
}

}  // namespace

#define DESCRIPTOR(name, initialize)                 \
  LOCKSTEP_EXPORT(name##Create, kCreate<initialize>) \
  LOCKSTEP_EXPORT(name##Init, initialize)            \
  LOCKSTEP_EXPORT(name##Destroy, kDestroy)           \
  LOCKSTEP_EXPORT(name##SetAttribute, kSet)          \
  LOCKSTEP_EXPORT(name##GetAttribute, kGet)

DESCRIPTOR(cublasLtMatrixLayout, initialize_layout)
DESCRIPTOR(cublasLtMatmulDesc, initialize_description)
DESCRIPTOR(cublasLtMatmulPreference, initialize_preference)
LOCKSTEP_EXPORT(cublasLtCreate, [](auto handle) { pointee(handle) = new cublasLtContext; })
LOCKSTEP_EXPORT(cublasLtDestroy, [](auto handle) { delete &handle_of(handle); })
LOCKSTEP_EXPORT(cublasLtMatmulAlgoGetHeuristic, choose_algorithm)
LOCKSTEP_EXPORT(cublasLtMatmul, multiply)
