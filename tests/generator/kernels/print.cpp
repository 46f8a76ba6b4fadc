#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "generator/kernels/tree.h"

namespace lockstep::generator {
namespace {

/// The registers that templates name themselves, with those of scopes up to {0}.
constexpr const char* kNamedRegisters =
    "  .reg .b32 %v<3>, %u<2>, %w0, %f0, %lin, %gid, %members, %depth, %i<{0}>, %j<{0}>, %m<{0}>;\n"
    "  .reg .b64 %x0, %in, %out, %frame, %scratch, %pointer, %a<{0}>;\n"
    "  .reg .pred %q0;\n";

char register_class(Kind kind) {
  if (kind == Kind::Flag) return 'p';
  return kind == Kind::Wide || kind == Kind::Pointer ? 'd' : 'r';
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(";\n"), text.size());
    const size_t start = text.find_first_not_of(' ');
    if (start < end) lines.push_back(text.substr(start, end - start));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

class FunctionPrinter {
 public:
  /// Appends the function to the module, after those that it calls.
  static void print(const Node& function, std::string& module) {
    FunctionPrinter printer(module);
    const std::string body = printer.body_of(function);
    module += fmt::format("\n{}\n{{\n{}{}}}\n", function.text, printer.registers(), body);
  }

 private:
  /// What each placeholder of one node stands for.
  using Bindings = std::map<std::string, std::string>;

  explicit FunctionPrinter(std::string& module) : module_(module) {}

  std::string body_of(const Node& function) {
    std::string body;
    for (auto part = function.children.rbegin(); part != function.children.rend(); ++part) {
      if (part->kind == Kind::Definition && body.find(part->name) == std::string::npos) continue;
      code_.clear();
      emit(*part);
      body.insert(0, code_);
    }
    return body;
  }

  std::string registers() {
    return fmt::format("  .reg .b32 %r<{}>;\n  .reg .b64 %d<{}>;\n  .reg .pred %p<{}>;\n", counts_['r'] + 1,
                       counts_['d'] + 1, counts_['p'] + 1) +
           fmt::format(kNamedRegisters, last_scope_ + 1);
  }

  std::string fresh(char name_class) {
    return fmt::format("{}{}{}", name_class == 'L' ? "" : "%", name_class, ++counts_[name_class]);
  }

  /// Returns the operand that stands for the node, if it has one.
  std::string emit(const Node& node) {
    last_scope_ = std::max(last_scope_, node.opens);
    if (node.kind == Kind::Function) {
      print(node, module_);
      return node.name;
    }
    if (node.kind == Kind::Block) {
      for (const Node& statement : node.children) emit(statement);
      return "";
    }
    const bool is_expression = node.kind != Kind::Statement && node.kind != Kind::Definition;
    if (is_expression && node.text.find("$0") == std::string::npos) return node.text;

    Bindings bindings;
    for (const std::string_view line : split_lines(node.text)) append(expand(line, node, bindings));
    return bindings["0"];
  }

  std::string expand(std::string_view line, const Node& node, Bindings& bindings) {
    std::string expanded;
    for (size_t dollar = line.find('$'); dollar != std::string_view::npos; dollar = line.find('$')) {
      const std::string placeholder(line.substr(dollar + 1, std::isdigit(line[dollar + 1]) ? 1 : 2));
      if (!bindings.contains(placeholder)) bindings[placeholder] = bind(placeholder, node);
      expanded.append(line.substr(0, dollar)).append(bindings[placeholder]);
      line.remove_prefix(dollar + 1 + placeholder.size());
    }
    return expanded.append(line);
  }

  std::string bind(const std::string& placeholder, const Node& node) {
    if (placeholder == "0") return fresh(register_class(node.kind));
    if (placeholder.size() == 1) return emit(node.children.at(placeholder[0] - '1'));
    return fresh(placeholder[0]);
  }

  void append(const std::string& line) {
    if (line.empty()) return;
    const bool is_label = line.back() == ':';
    const bool is_brace = line == "{" || line == "}";
    code_ += fmt::format("{}{}{}\n", is_label ? "" : "  ", line, is_label || is_brace ? "" : ";");
  }

  std::string& module_;
  std::string code_;
  std::map<char, int> counts_;
  int last_scope_ = 0;
};

}  // namespace

std::string print(const Kernel& kernel) {
  std::string module = describe(kernel.setup) + ".version 8.0\n.target sm_90\n.address_size 64\n" + kernel.declarations;
  FunctionPrinter::print(kernel.entry, module);
  return module;
}

}  // namespace lockstep::generator
