#include "tools/check/kernel_facts.h"

#include "abi/library_files.h"
#include "abi/memory.h"
#include "compiler/ptx/call_graph.h"
#include "compiler/ptx/layout.h"
#include "compiler/ptx/source_positions.h"
#include "tools/check/code/idioms.h"

namespace lockstep::check {

KernelFacts::KernelFacts(std::shared_ptr<const ptx::Program> program, const ptx::KernelInterface& kernel)
    : program_(std::move(program)), name_(observe::short_name(kernel.name)), locator_(program_->syntax()) {
  const ptx::Module& module = program_->syntax();
  const auto function = std::ranges::find(module.functions, kernel.name, &ptx::Function::name);
  const ptx::SharedLayout layout = ptx::SharedPlanner(module).lay_out(function - module.functions.begin());
  shared_arrays_.resize(layout.dynamic_offset / abi::kSharedSpacing,
                        {{Storage::DynamicShared}, 0, layout.dynamic_offset});
  for (const auto& [index, offset] : layout.offsets) {
    const ptx::Variable& variable = module.variables[index];
    shared_arrays_[offset / abi::kSharedSpacing - 1] = {
        {variable.external ? Storage::DynamicShared : Storage::Shared, observe::short_name(std::string(variable.name))},
        variable.size,
        offset};
  }
  for (const ptx::CallNode& node : ptx::call_graph(module, *function)) {
    for (const ptx::Instruction& instruction : node.function->instructions) {
      has_products_ |= instruction.opcode.starts_with("wgmma");
      has_bulk_copies_ |= instruction.opcode.starts_with("cp.") && instruction.has(".bulk");
    }
  }
}

std::optional<observe::Location> KernelFacts::caller_of(const Site& site) const {
  const ptx::Instruction& instruction = site.instruction();
  auto positions =
      ptx::source_positions(program_->syntax(), *locator_.find(instruction.line).first, instruction.location);
  std::erase_if(positions, [](const ptx::SourcePosition& each) { return abi::is_library_file(each.file); });
  if (positions.size() < 2) return std::nullopt;
  return observe::Location{std::string(positions[1].file), positions[1].line, positions[1].column};
}

Site& KernelFacts::add_site(uint32_t line, abi::EventKind kind) {
  const auto [function, position] = locator_.find(line);
  const Flow& flow = flows_.try_emplace(function, *function).first->second;
  Site& site = sites_.emplace_back(locator_.locate(line), this, kUnknownPlace, &flow, position);
  site.is_signal = kind == abi::EventKind::Load && is_strong_read(site.instruction()) && reads_signal(flow, position);
  if (line >= sites_by_line_.size()) sites_by_line_.resize(line + 1);
  sites_by_line_[line] = &site;
  // Once places grow scarce, the copies that inlining and unrolling have made of an access share one.
  const auto [entry, is_new] = place_ids_.try_emplace({site.location, kind}, kUnknownPlace);
  if (places_.size() < (is_new ? kUnknownPlace : kUnknownPlace / 2)) {
    entry->second = places_.size();
    places_.push_back(&site);
  }
  site.place = entry->second;
  return site;
}

PlaceId KernelFacts::place_for_any_of(std::vector<const Site*> sites) {
  const auto line_of = [](const Site* site) { return std::tie(site->location.file, site->location.line); };
  std::ranges::sort(sites, {}, [](const Site* site) { return std::tie(site->location, site->place); });
  sites.erase(std::ranges::unique(sites, {}, line_of).begin(), sites.end());
  if (sites.size() <= 1) return sites.empty() ? kUnknownPlace : sites.front()->place;
  const auto [entry, is_new] = joint_places_.try_emplace(sites, kUnknownPlace);
  if (is_new && places_.size() < kUnknownPlace) {
    Site& joint = sites_.emplace_back(*sites.front());
    for (const Site* other : std::span(sites).subspan(1)) joint.alternatives.push_back(other->location);
    entry->second = joint.place = places_.size();
    places_.push_back(&joint);
  }
  return entry->second;
}

uint64_t KernelFacts::number_of(Site& declaration, uint64_t offset, uint64_t size) {
  // Half of the numbers are left out, so that a small negative integer is not taken for such a pointer.
  constexpr uint64_t kMaxArrays = uint64_t{1} << (63 - abi::kAddressBits);
  const auto [entry, is_new] = local_numbers_.try_emplace({&declaration, offset}, 0);
  if (is_new && local_arrays_.size() < kMaxArrays) {
    if (!declaration.allocation_site)
      declaration.allocation_site = &local_allocation_sites_.emplace_back(
          AllocationSite{.storage = Storage::Local, .location = declaration.location});
    local_arrays_.push_back({declaration.allocation_site, offset, size});
    entry->second = local_arrays_.size();
  }
  return entry->second;
}

}  // namespace lockstep::check
