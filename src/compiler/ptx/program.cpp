#include "compiler/ptx/program.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "abi/marks.h"
#include "abi/zones.h"
#include "compiler/ptx/layout.h"
#include "compiler/ptx/parser.h"

namespace lockstep::ptx {
namespace {

KernelInterface describe_kernel(const Module& module, const Function& kernel, const SharedLayout& shared) {
  KernelInterface interface{
      .name = std::string(kernel.name),
      .parameter_bytes = kernel.parameter_bytes,
      .static_shared_bytes = shared.static_bytes,
      .has_dynamic_shared = shared.has_dynamic,
      .dynamic_shared_offset = shared.dynamic_offset,
      .required_block = kernel.required_block,
      .cluster = kernel.cluster,
  };
  if (kernel.max_block) interface.max_threads = std::min<uint64_t>(kernel.max_block->volume(), UINT32_MAX);
  for (const Operand& parameter : kernel.operands_in(kernel.signature.parameters)) {
    const Variable& variable = module.variables[parameter.index];
    interface.parameters.push_back({static_cast<uint32_t>(variable.offset), static_cast<uint32_t>(variable.size)});
  }
  return interface;
}

/// Items in their order of declaration, found by name in constant time.
template <class Item>
struct Catalog {
  std::vector<Item> items;
  std::unordered_map<std::string_view, size_t> indices;

  void add(std::string_view name, Item item) {
    indices.emplace(name, items.size());
    items.push_back(std::move(item));
  }

  const Item* find(std::string_view name) const {
    const auto found = indices.find(name);
    return found == indices.end() ? nullptr : &items[found->second];
  }
};

}  // namespace

struct Program::Contents {
  std::string text;
  Module module;
  Catalog<KernelInterface> kernels;
  Catalog<DataVariable> variables;
};

Program::Program(std::string text, const Spacing& spacing) : contents_(std::make_unique<Contents>()) {
  contents_->text = std::move(text);
  Module& module = contents_->module = parse_module(contents_->text);
  lay_out_data(module, spacing);
  SharedPlanner planner(module);
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    const Function& function = module.functions[index];
    if (!function.is_kernel || !function.defined) continue;
    contents_->kernels.add(function.name, describe_kernel(module, function, planner.lay_out(index)));
  }
  for (const Variable& variable : module.variables) {
    if (!is_data(variable)) continue;
    contents_->variables.add(
        variable.name, {std::string(variable.name), variable.offset, variable.size, variable.space == StateSpace::Const,
                        variable.managed ? std::optional(variable.cell_offset) : std::nullopt});
  }
}

Program::~Program() = default;

const std::string& Program::text() const { return contents_->text; }
const Module& Program::syntax() const { return contents_->module; }

uint32_t Program::architecture() const {
  return syntax().build.is_own() ? syntax().build.architecture : syntax().architecture;
}

bool Program::is_optimized() const {
  const auto is_debug_info = [](const DataVariable& each) { return each.name.starts_with(abi::kDebugInfoName); };
  return !syntax().build.checked && std::ranges::none_of(variables(), is_debug_info);
}

std::span<const KernelInterface> Program::kernels() const { return contents_->kernels.items; }
const KernelInterface* Program::find_kernel(std::string_view name) const { return contents_->kernels.find(name); }

const KernelInterface* Program::kernel_at(uint64_t address) const {
  const uint64_t index = address / Module::kFunctionSpacing - 1;
  const auto& functions = syntax().functions;
  return address % Module::kFunctionSpacing == 0 && index < functions.size() ? find_kernel(functions[index].name)
                                                                             : nullptr;
}

const Function& Program::function_of(const KernelInterface& kernel) const {
  return *std::ranges::find(syntax().functions, kernel.name, &Function::name);
}

std::span<const DataVariable> Program::variables() const { return contents_->variables.items; }
const DataVariable* Program::find_variable(std::string_view name) const { return contents_->variables.find(name); }
uint64_t Program::data_bytes() const { return syntax().data_bytes; }
uint64_t Program::data_alignment() const { return syntax().data_alignment; }

void Program::initialize_data(std::byte* base) const {
  const Module& module = syntax();
  std::byte* const data = abi::backing(base);
  for (const Variable& variable : module.variables) {
    if (variable.managed && is_data(variable)) {
      const std::byte* const address = base + variable.offset;
      std::memcpy(data + variable.cell_offset, static_cast<const void*>(&address), sizeof address);
    }
    for (const auto& [offset, bytes] : variable.initial_bytes) {
      std::memcpy(data + variable.offset + offset, bytes.data(), bytes.size());
    }
    for (const auto& [offset, target, first_byte, size] : variable.initial_addresses) {
      const uint64_t start = target.kind == OperandKind::Function
                                 ? module.function_address(target.index)
                                 : reinterpret_cast<uintptr_t>(base) + module.variables[target.index].offset;
      const uint64_t bytes = (start + target.value) >> 8 * first_byte;
      std::memcpy(data + variable.offset + offset, &bytes, size);
    }
  }
}

}  // namespace lockstep::ptx
