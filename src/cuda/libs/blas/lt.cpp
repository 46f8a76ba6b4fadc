// cuBLASLt. A descriptor keeps each attribute in the word of its number.
#include <cublasLt.h>

#include <atomic>

#include "base/error.h"
#include "cuda/libs/blas/elements.h"
#include "cuda/libs/blas/product.h"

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

void initialize_preference(Preference* preference) {
  constexpr uint64_t kEveryScheme = 7, kAlignment = 256;
  pointee(preference) = {};
  preference->data[CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK] = kEveryScheme;
  std::fill_n(&preference->data[CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES], 4, kAlignment);
}

template <auto kInitialize>
constexpr auto kCreate = []<class T>(T** made, auto... rest) { kInitialize(pointee(made) = new T, rest...); };

constexpr auto kDestroy = [](auto* descriptor) { delete descriptor; };

// Each attribute's size in bytes, by its number. There is none with a size of 0.
std::string_view sizes_in(const Layout*) { return "4488848"; }
std::string_view sizes_in(const Description*) { return "444444448088888448888848814"; }
std::string_view sizes_in(const Preference*) { return "4804044444"; }

// Those that Lockstep lacks come after them.
size_t last_attribute(const Layout*) { return CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET; }
size_t last_attribute(const Description*) { return CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE; }
size_t last_attribute(const Preference*) { return CUBLASLT_MATMUL_PREF_IMPL_MASK; }

size_t size_of(const auto* descriptor, size_t attribute) {
  valid(descriptor && attribute < sizes_in(descriptor).size() && sizes_in(descriptor)[attribute] != '0');
  return sizes_in(descriptor)[attribute] - '0';
}

constexpr auto kSet = [](auto* descriptor, size_t attribute, const void* value, size_t bytes) {
  if (descriptor && attribute >= sizes_in(descriptor).size() && attribute <= last_attribute(descriptor))
    refuse_unsupported("cuBLASLt's attributes for planes, scale modes and implementation masks");
  valid(value && bytes == size_of(descriptor, attribute));
  std::memcpy(&descriptor->data[attribute], value, bytes);
};

/// With no room for the value, it only gives the size.
constexpr auto kGet = [](auto* descriptor, size_t attribute, void* value, size_t bytes, size_t* written) {
  const size_t size = size_of(descriptor, attribute);
  valid(bytes == 0 ? written != nullptr : value && bytes == size);
  if (bytes != 0) std::memcpy(value, &descriptor->data[attribute], bytes);
  if (written) *written = size;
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

bool uses_bias(const Epilogue& epilogue) { return epilogue.adds_bias || epilogue.sum != Epilogue::Sum::None; }

bool uses_auxiliary(const Description& description) {
  return (description.data[CUBLASLT_MATMUL_DESC_EPILOGUE] & kAuxiliary) != 0;
}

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
  if (uses_bias(epilogue)) {
    epilogue.bias = {reinterpret_cast<void*>(attribute(CUBLASLT_MATMUL_DESC_BIAS_POINTER)),
                     bias_type == kUnsetType ? result.type : static_cast<cudaDataType>(bias_type), INT32_MAX,
                     CUBLAS_OP_N, attribute(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE)};
    valid(epilogue.bias.type == result.type);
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
  for (const size_t attribute :
       {CUBLASLT_MATMUL_DESC_TRANSC, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
        CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER,
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER}) {
    if (attributes[attribute] != 0) refuse_unsupported("cuBLASLt's scales, maxima and transposed C");
  }
  Described a(a_layout, left, attributes[CUBLASLT_MATMUL_DESC_TRANSA]),
      b(b_layout, right, attributes[CUBLASLT_MATMUL_DESC_TRANSB]);
  valid(a.rows == d.rows && b.columns == d.columns && a.columns == b.rows && c.rows == d.rows &&
        c.columns == d.columns && a.batch == d.batch && b.batch == d.batch && c.batch == d.batch);
  valid(c.operand.type == d.operand.type);
  demand(c.operand.operation == d.operand.operation, CUBLAS_STATUS_NOT_SUPPORTED);
  const auto compute = static_cast<cublasComputeType_t>(attributes[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE]);
  const cudaDataType scale = scale_type_for(compute, a.operand.type, b.operand.type, d.operand.type);
  const Epilogue epilogue = epilogue_of(*description, d.operand);
  const bool is_row_major = d.operand.operation != CUBLAS_OP_N;
  const bool has_operands = uses_bias(epilogue) || uses_auxiliary(*description);
  valid(scale == attributes[CUBLASLT_MATMUL_DESC_SCALE_TYPE]);
  demand(!(has_operands && is_row_major) &&
             ((scale != CUDA_C_32F && scale != CUDA_C_64F) ||
              (!has_operands && epilogue.activation == Epilogue::Activation::None)) &&
             (epilogue.sum != Epilogue::Sum::OfA || a.operand.operation == CUBLAS_OP_N) &&
             (epilogue.sum != Epilogue::Sum::OfB || b.operand.operation != CUBLAS_OP_N),
         CUBLAS_STATUS_NOT_SUPPORTED);
  Product product = {d.rows, d.columns, a.columns, a.operand, b.operand, c.operand, d.operand, d.batch, scale, compute};
  product.epilogue = epilogue;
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

/// Lockstep does not use it, but a GPU cannot sum D without.
size_t workspace_for(const Product& product) {
  return product.epilogue.sum == Epilogue::Sum::OfD ? product.m * sizeof(float) : 0;
}

/// There is one algorithm.
void choose_algorithm(cublasLtHandle_t handle, const Description* description, const Layout* a, const Layout* b,
                      const Layout* c, const Layout* d, const Preference* preference, int requested,
                      cublasLtMatmulHeuristicResult_t* results, int* returned) {
  handle_of(handle);
  valid(requested > 0);
  pointee(returned) = 0;
  const size_t workspace = workspace_for(describe(description, nullptr, a, nullptr, b, {c, nullptr}, {d, nullptr}));
  demand(workspace <= pointee(preference).data[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES], CUBLAS_STATUS_NOT_SUPPORTED);
  pointee(results) = {.workspaceSize = workspace, .wavesCount = 1};
  *returned = 1;
}

/// A pointer that the epilogue does not use is refused, as is the lack of one that it does.
void check_pointers(const Description& description, const Product& product) {
  const Epilogue& epilogue = product.epilogue;
  valid(uses_bias(epilogue) == (description.data[CUBLASLT_MATMUL_DESC_BIAS_POINTER] != 0));
  if (epilogue.activation == Epilogue::Activation::None) return;
  const bool has_auxiliary = description.data[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER] != 0;
  valid(has_auxiliary || epilogue.activation != Epilogue::Activation::GeluGradient);
  demand(has_auxiliary == uses_auxiliary(description), CUBLAS_STATUS_NOT_SUPPORTED);
  if (!has_auxiliary) return;
  valid(epilogue.auxiliary.stride >= product.m);
  // cuBLASLt chooses the width of its accesses without looking at the auxiliary matrix.
  constexpr Index kWidth = 8;
  if (bytes_of(product.d.type) == 2 && (product.m | product.d.stride) % kWidth == 0 &&
      epilogue.auxiliary.stride % kWidth != 0) {
    Error(
        Blame::User,
        "cublasLtMatmul needs CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD to be a multiple of 8, as D's leading dimension is")
        .print();
    valid(false);
  }
}

void multiply(cublasLtHandle_t handle, const Description* description, const void* alpha, const void* a,
              const Layout* a_layout, const void* b, const Layout* b_layout, const void* beta, const void* c,
              const Layout* c_layout, void* d, const Layout* d_layout, const cublasLtMatmulAlgo_t*, void* workspace,
              size_t workspace_bytes, cudaStream_t stream) {
  handle_of(handle);
  Product product = describe(description, a, a_layout, b, b_layout, {c_layout, c}, {d_layout, d});
  check_pointers(*description, product);
  valid((workspace || workspace_bytes == 0) && (c != d || product.c.stride == product.d.stride));
  demand(workspace_for(product) <= workspace_bytes, CUBLAS_STATUS_NOT_SUPPORTED);
  demand(product.batch != 0, CUBLAS_STATUS_EXECUTION_FAILED);
  const uint64_t mode = description->data[CUBLASLT_MATMUL_DESC_POINTER_MODE];
  if (mode > CUBLASLT_POINTER_MODE_DEVICE) refuse_unsupported("cuBLASLt with a vector for alpha");
  const Handle scalars = {.pointer_mode = static_cast<cublasPointerMode_t>(mode)};
  product.alpha = {scalars, alpha, bytes_of(product.scale_type)};
  product.beta = {scalars, beta, bytes_of(product.scale_type)};
  if (product.m == 0 || product.n == 0) return;
  valid(d && (c || product.is_known(product.beta, 0) || !product.beta.is_on_host()) &&
        ((a && b) || product.k == 0 || product.is_known(product.alpha, 0)));
  product.submit(stream);
}

}  // namespace

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

/// It limits the instructions of NVIDIA's heuristics, and returns the mask that was in force.
unsigned cublasLtDisableCpuInstructionsSetMask(unsigned mask) {
  static std::atomic<unsigned> current = 0;
  return current.exchange(mask);
}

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
LOCKSTEP_EXPORT(cublasLtDestroy, [](auto handle) { delete &handle_of(handle), wait_for_device(); })
LOCKSTEP_EXPORT(cublasLtMatmulAlgoGetHeuristic, choose_algorithm)
LOCKSTEP_EXPORT(cublasLtMatmul, multiply)

__LOCKSTEP_LT_UNSUPPORTED(LOCKSTEP_EXPORT_UNSUPPORTED)
