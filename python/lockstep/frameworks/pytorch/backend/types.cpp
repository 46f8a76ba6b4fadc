// Where a GPU's operators take other types than the CPU's. PyTorch's own table of operators for its tests tells.
#include <span>

#include "backend.h"

namespace lockstep::pytorch {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool is_narrow(c10::ScalarType type) { return type == c10::kHalf || type == c10::kBFloat16; }

bool gpu_lacks(std::string_view name, c10::ScalarType type) {
  if (name.find("histogram") != std::string_view::npos) return true;
  if (is_narrow(type)) return starts_with_any(name, {"histc", "igamma"});
  if (!c10::isIntegralType(type, /*includeBool=*/true)) return false;
  return is_matrix_product(name) || starts_with_any(name, {"convolution", "avg_pool", "max_pool", "upsample_bi",
                                                           "_upsample_bi", "native_dropout"});
}

/// Either the CPU lacks it for narrow types, or a GPU computes it in floats and the CPU is far faster with those.
bool needs_floats(std::string_view name) {
  return is_matrix_product(name) ||
         starts_with_any(name, {"convolution", "native_layer_norm", "_fft_", "avg_pool3d", "_upsample_bi",
                                "multi_margin_loss", "multilabel_margin_loss", "polygamma", "round"});
}

c10::ScalarType widened(c10::ScalarType type) {
  return is_narrow(type) ? c10::kFloat : type == c10::kComplexHalf ? c10::kComplexFloat : type;
}

}  // namespace

void refuse_types_that_a_gpu_does(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments) {
  if (arguments.empty() || !arguments.front().isTensor()) return;
  const std::string_view name = name_of(op);
  const c10::ScalarType type = arguments.front().toTensor().scalar_type();
  TORCH_CHECK_NOT_IMPLEMENTED(!gpu_lacks(name, type), "\"", name, "_cuda\" not implemented for '", type, "'");
  if (!is_matrix_product(name) && !is_among(name, {"convolution", "native_layer_norm"})) return;
  for (const c10::IValue& argument : arguments) {
    for_each_tensor(argument, [&](const at::Tensor& tensor) {
      TORCH_CHECK(tensor.scalar_type() == type, name, " expected its tensors to have the same dtype, but got ", type,
                  " and ", tensor.scalar_type());
    });
  }
}

void run_with_a_gpus_types(const c10::OperatorHandle& op, torch::jit::Stack& stack) {
  const auto run = [&] { op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &stack); };
  if (op.schema().is_mutable() || stack.empty() || !stack.front().isTensor()) return run();
  const std::string_view name = name_of(op);
  const c10::ScalarType type = stack.front().toTensor().scalar_type();
  if (name == "histc" && c10::isIntegralType(type, /*includeBool=*/false)) {
    stack.front() = stack.front().toTensor().to(c10::kDouble);
    run();
    stack.front() = stack.front().toTensor().to(type);
    return;
  }
  if (widened(type) == type || !needs_floats(name)) return run();
  for (c10::IValue& argument : stack)
    argument =
        with_tensors(argument, [](const at::Tensor& tensor) { return tensor.to(widened(tensor.scalar_type())); });
  run();
  // A norm's statistics stay floats.
  for (c10::IValue& result : std::span(stack).first(name == "native_layer_norm" ? 1 : stack.size())) {
    result = with_tensors(result, [&](const at::Tensor& tensor) {
      if (tensor.is_complex()) return type == c10::kBFloat16 ? tensor : tensor.to(c10::kComplexHalf);
      return tensor.is_floating_point() ? tensor.to(c10::toRealValueType(type)) : tensor;
    });
  }
}

}  // namespace lockstep::pytorch
