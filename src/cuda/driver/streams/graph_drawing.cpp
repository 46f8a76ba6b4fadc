#include "cuda/driver/streams/graph_drawing.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

namespace lockstep::driver {
namespace {

/// A name, and the details.
using Label = std::pair<std::string, std::string>;

std::string text_of(const abi::Dim3& shape) { return fmt::format("{{{},{},{}}}", shape.x, shape.y, shape.z); }

std::string text_of(const Extent& extent) {
  return fmt::format("{} x {} x {} bytes", extent.width, extent.height, extent.depth);
}

Label label_of(const Work& work) {
  return std::visit(Overloaded{
                        [](const KernelRun& kernel) -> Label {
                          const launch::Request& request = kernel.launch.request();
                          return {kernel.launch.kernel().readable_name(),
                                  fmt::format("<<<{},{},{}>>>", text_of(request.grid), text_of(request.block),
                                              request.dynamic_shared_bytes)};
                        },
                        [](const abi::LibraryCall& call) -> Label { return {call.name, ""}; },
                        [](const Copy& copy) -> Label { return {"MEMCPY", text_of(copy.extent)}; },
                        [](const Fill& fill) -> Label {
                          return {"MEMSET", fmt::format("{} to {}", text_of(fill.extent), fill.value)};
                        },
                        [](const HostCall&) -> Label { return {"HOST", ""}; },
                        [](const MemoryOperations&) -> Label { return {"BATCH_MEM_OP", ""}; },
                        [](const auto&) -> Label { return {"EMPTY", ""}; },
                    },
                    work);
}

Label label_of(const Node& node) {
  const auto place = [](const GraphMemory& memory) {
    return fmt::format("{} bytes at {:#x}", memory.bytes, memory.start());
  };
  return std::visit(
      Overloaded{
          [](const Work& work) { return label_of(work); },
          [](const ChildGraph&) -> Label { return {"GRAPH", ""}; },
          [](const Conditional& each) -> Label { return {std::array{"IF", "WHILE", "SWITCH"}[each.kind], ""}; },
          [](const RecordEvent&) -> Label { return {"EVENT_RECORD", ""}; },
          [](const WaitForEvent&) -> Label { return {"EVENT_WAIT", ""}; },
          [&](const AllocateMemory& each) -> Label { return {"MEM_ALLOC", place(*each.memory)}; },
          [&](const FreeMemory& each) -> Label { return {"MEM_FREE", place(*each.memory)}; },
      },
      node.action);
}

std::string escaped(const std::string& text) {
  return boost::replace_all_copy(boost::replace_all_copy(text, "\\", "\\\\"), "\"", "\\\"");
}

}  // namespace

std::string draw(const Graph& graph, bool details) {
  std::string text = "digraph dot {\n";
  // Numbered from 1, as they are found.
  std::vector<const Graph*> graphs = {&graph};
  for (size_t number = 1; number <= graphs.size(); ++number) {
    text += fmt::format("  subgraph cluster_{0} {{\n    label=\"graph_{0}\" style=dashed\n", number);
    for (const Node& node : graphs[number - 1]->nodes()) {
      const auto [name, detail] = label_of(node);
      std::string label = fmt::format("{}\\n{}", node.index, escaped(name));
      if (details && !detail.empty()) label += "\\n" + detail;
      for (const auto& nested : node.nested()) {
        graphs.push_back(nested.get());
        label += fmt::format("\\ngraph_{}", graphs.size());
      }
      text += fmt::format("    graph_{}_node_{} [shape=box label=\"{}\"]\n", number, node.index, label);
      for (const size_t from : node.dependencies)
        text += fmt::format("    graph_{0}_node_{1} -> graph_{0}_node_{2}\n", number, from, node.index);
    }
    text += "  }\n";
  }
  return text + "}\n";
}

}  // namespace lockstep::driver
