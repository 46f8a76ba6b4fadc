#include "compiler/ptx/function_parser.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "compiler/ptx/constants.h"
#include "compiler/ptx/layout.h"
#include "compiler/ptx/module_limits.h"
#include "compiler/ptx/operand_parser.h"

namespace lockstep::ptx {
namespace {

/// Directives after a signature that change nothing on a CPU. Each takes a list of numbers, which may be empty.
constexpr auto kIgnoredDirectives =
    std::to_array<std::string_view>({".maxnctapersm", ".noreturn", ".abi_preserve", ".abi_preserve_control"});

constexpr uint32_t kLargestBlockSide = 1 << 16;

bool is_direct_call(std::span<const Operand> operands) {
  const size_t target = !operands.empty() && operands.front().kind == OperandKind::List ? 1 : 0;
  return target < operands.size() && operands[target].kind == OperandKind::Function;
}

class FunctionParser {
 public:
  FunctionParser(ParserState& state, bool is_kernel)
      : state_(state), lexer_(state.lexer), function_{.is_kernel = is_kernel}, operands_(state, function_) {}

  void parse(Linkage linkage) {
    const size_t first_variable = state_.module.variables.size();
    const uint32_t index = declare(name_ahead());
    open_block();
    function_.signature = parse_signature();
    if (function_.is_kernel) lay_out_kernel_parameters(function_, state_.module);
    parse_tuning();
    function_.defined = lexer_.at("{");
    if (function_.defined) {
      parse_body();
    } else {
      lexer_.accept(";");
    }
    close_block();
    lay_out_frame(function_, std::span(state_.module.variables).subspan(first_variable));

    Function& entry = state_.module.functions[index];
    const bool replaces =
        function_.defined && linkage == Linkage::Own && state_.weakly_defined.erase(function_.name) != 0;
    if (!replaces && (entry.aliasee != kNone || entry.defined)) {
      if (function_.defined && linkage != Linkage::Weak) {
        fail_at(Blame::User, function_.line, "'{}' is defined twice", function_.name);
      }
      return;
    }
    if (function_.defined && linkage == Linkage::Weak) state_.weakly_defined.insert(function_.name);
    function_.address_taken = entry.address_taken;
    entry = std::move(function_);
  }

 private:
  /// The labels of one block, and the operands in it that wait for a label.
  struct Block {
    std::unordered_map<std::string_view, uint32_t> labels;
    std::vector<uint32_t> uses;
  };

  /// The name follows the results, but belongs to the scope around them.
  Token name_ahead() const {
    Lexer ahead = lexer_;
    if (ahead.accept("(")) {
      while (!ahead.at(TokenKind::End) && !ahead.accept(")")) ahead.take();
    }
    return ahead.expect(TokenKind::Name, "a function's name");
  }

  uint32_t declare(const Token& name) {
    function_.name = name.text;
    function_.line = name.line;
    std::vector<Function>& functions = state_.module.functions;
    if (state_.scopes.declare(name.text, {OperandKind::Function, static_cast<uint32_t>(functions.size())})) {
      functions.push_back(function_);
    }
    const Symbol symbol = *state_.scopes.find(name.text);
    if (symbol.kind != OperandKind::Function) fail_at(Blame::User, name.line, "'{}' is declared twice", name.text);
    return symbol.index;
  }

  Signature parse_signature() {
    Signature signature;
    signature.results = parse_parameters();
    if (function_.is_kernel && signature.results.count != 0 && blocks_.size() == 1) {
      lexer_.fail("a kernel cannot return a value");
    }
    lexer_.expect(TokenKind::Name, "a function's name");
    signature.parameters = parse_parameters();
    return signature;
  }

  OperandRange parse_parameters() {
    if (!lexer_.accept("(") || lexer_.accept(")")) return {};
    std::vector<Operand> parameters;
    do {
      if (lexer_.accept(".reg")) {
        const Specifiers specifiers = parse_specifiers(lexer_);
        const Token name = lexer_.expect(TokenKind::Name, "a name");
        parameters.push_back(operands_.refer_to(declare_registers(specifiers, name, std::nullopt), name.text));
      } else {
        lexer_.expect(".param");
        const uint32_t index = parse_variable(state_, StateSpace::Param, parse_specifiers(lexer_), Linkage::Own);
        parameters.push_back(operands_.refer_to({OperandKind::Variable, index}, state_.module.variables[index].name));
      }
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return operands_.store(parameters);
  }

  abi::Dim3 parse_size(std::string_view of) {
    std::array<uint32_t, 3> sides = {1, 1, 1};
    for (uint32_t& side : sides) {
      side = parse_count(lexer_);
      if (side == 0 || side > kLargestBlockSide) lexer_.fail("{} is not a possible size of a {}", side, of);
      if (!lexer_.accept(",")) break;
    }
    return {sides[0], sides[1], sides[2]};
  }

  void parse_tuning() {
    while (true) {
      if (lexer_.accept(".maxntid")) {
        function_.max_block = parse_size("block");
      } else if (lexer_.accept(".reqntid")) {
        function_.required_block = parse_size("block");
      } else if (lexer_.accept(".maxnreg")) {
        function_.max_registers = parse_count(lexer_);
      } else if (lexer_.accept(".minnctapersm")) {
        function_.min_blocks = parse_count(lexer_);
      } else if (lexer_.accept(".reqnctapercluster")) {
        function_.cluster.required = parse_size("cluster");
      } else if (lexer_.accept(".maxclusterrank")) {
        function_.cluster.max_blocks = parse_count(lexer_);
      } else if (lexer_.accept(".explicitcluster")) {
        function_.cluster.is_explicit = true;
      } else if (lexer_.accept(".pragma")) {
        skip_pragma(lexer_);
      } else if (!skip_ignored_directive()) {
        return;
      }
    }
  }

  bool skip_ignored_directive() {
    if (std::ranges::find(kIgnoredDirectives, lexer_.peek().text) == kIgnoredDirectives.end()) return false;
    lexer_.take();
    while (lexer_.at(TokenKind::Number) || lexer_.at(",")) lexer_.take();
    return true;
  }

  void open_block() {
    check_limit(blocks_.size(), kMaxNesting, lexer_.peek().line, "the nesting of blocks");
    collect_label_uses();
    blocks_.emplace_back();
    state_.scopes.open();
  }

  void collect_label_uses() {
    for (const uint32_t use : operands_.take_label_uses()) blocks_.back().uses.push_back(use);
  }

  /// A label may follow its uses, so they are resolved at the end of each block.
  void close_block() {
    collect_label_uses();
    const Block block = std::move(blocks_.back());
    blocks_.pop_back();
    state_.scopes.close();
    for (const uint32_t use : block.uses) {
      Operand& operand = function_.operands[use];
      if (const auto found = block.labels.find(operand.text); found != block.labels.end()) {
        operand.index = found->second;
        function_.labels[found->second].referenced = true;
      } else if (blocks_.empty()) {
        fail_at(Blame::User, operand.value, "'{}' is not declared", operand.text);
      } else {
        blocks_.back().uses.push_back(use);
      }
    }
  }

  void parse_body() {
    const size_t outer_depth = blocks_.size();
    do {
      if (lexer_.at(TokenKind::Directive)) {
        parse_directive();
      } else if (lexer_.accept("{")) {
        open_block();
      } else if (lexer_.accept("}")) {
        close_block();
      } else if (!lexer_.accept(";")) {
        parse_label_or_instruction();
      }
    } while (blocks_.size() > outer_depth);
  }

  void parse_directive() {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".reg")) {
      parse_registers();
    } else if (lexer_.accept(".pragma")) {
      skip_pragma(lexer_);
    } else if (lexer_.accept(".file")) {
      parse_file(state_);
    } else {
      const Linkage linkage = lexer_.accept(".extern") ? Linkage::External : Linkage::Own;
      const auto space = accept_state_space(lexer_);
      if (!space) lexer_.fail_expecting("a declaration or an instruction");
      parse_variables(state_, *space, linkage);
    }
  }

  void parse_registers() {
    const Specifiers specifiers = parse_specifiers(lexer_);
    do {
      const Token name = lexer_.expect(TokenKind::Name, "a name");
      std::optional<uint32_t> count;
      if (lexer_.accept("<")) {
        count = parse_count(lexer_);
        lexer_.expect(">");
      }
      declare_registers(specifiers, name, count);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  Symbol declare_registers(const Specifiers& specifiers, const Token& name, std::optional<uint32_t> count) {
    const Symbol symbol{OperandKind::Register, static_cast<uint32_t>(registers_), specifiers.type, specifiers.elements};
    registers_ += uint64_t{count.value_or(1)} * symbol.elements * symbol.indices_per_element();
    check_limit(registers_, kMaxRegisters, name.line, "the number of registers");
    if (name.text == "_") return symbol;
    if (!(count ? state_.scopes.declare_numbered(name.text, *count, symbol)
                : state_.scopes.declare(name.text, symbol))) {
      fail_at(Blame::User, name.line, "'{}' is declared twice", name.text);
    }
    return symbol;
  }

  using Position = std::array<uint32_t, 3>;

  Position parse_position() { return {parse_count(lexer_), parse_count(lexer_), parse_count(lexer_)}; }

  /// The toolchain writes a chain of inlined calls out once, as "// #7 @[ ... ]", and after that only its number.
  std::string_view whole_comment() {
    constexpr std::string_view kStart = " // #";
    const std::string_view comment = lexer_.trailing_comment();
    if (!comment.starts_with(kStart)) return comment;
    const size_t number_end = comment.find_first_not_of("0123456789", kStart.size());
    std::string_view& whole = numbered_comments_[comment.substr(0, number_end)];
    if (comment.find('@') != std::string_view::npos) whole = comment;
    return whole;
  }

  uint32_t add_location(const Position& position, uint32_t caller) {
    function_.locations.push_back({position[0], position[1], position[2], caller, whole_comment()});
    return function_.locations.size() - 1;
  }

  /// The latest location at that position, which knows where it is inlined in turn.
  uint32_t find_caller(const Position& position) {
    for (; indexed_locations_ < function_.locations.size(); ++indexed_locations_) {
      const Location& location = function_.locations[indexed_locations_];
      latest_location_[{location.file, location.line, location.column}] = indexed_locations_;
    }
    const auto found = latest_location_.find(position);
    return found == latest_location_.end() ? add_location(position, kNone) : found->second;
  }

  void parse_location() {
    const Position position = parse_position();
    uint32_t caller = kNone;
    if (lexer_.accept(",")) {
      lexer_.expect("function_name");
      lexer_.take();
      if (lexer_.accept("+")) parse_count(lexer_);
      lexer_.expect(",");
      lexer_.expect("inlined_at");
      caller = find_caller(parse_position());
    }
    // Line 0 marks code that the compiler merged from several lines. The line before says more.
    if (position[1] != 0) location_ = add_location(position, caller);
  }

  void parse_label_or_instruction() {
    Instruction instruction{.line = lexer_.peek().line, .location = location_};
    if (lexer_.accept("@")) instruction.guard = operands_.parse_guard();
    const Token name = lexer_.expect(TokenKind::Name, "an instruction");
    if (instruction.guard == kNone && lexer_.accept(":")) {
      parse_label(name);
      return;
    }
    instruction.opcode = name.text;
    while (lexer_.at(TokenKind::Directive)) instruction.opcode = {name.text.begin(), lexer_.take().text.end()};
    const bool is_call = name.text == "call";
    instruction.operands = name.text == "bra" ? operands_.parse_labels() : operands_.parse_operands(is_call);
    if (!lexer_.accept(";")) lexer_.fail_expecting(fmt::format("';' after the operands of '{}'", instruction.opcode));
    if (is_call && !is_direct_call(function_.operands_in(instruction.operands))) function_.calls_indirectly = true;
    function_.instructions.push_back(instruction);
  }

  void parse_label(const Token& name) {
    Label label{.position = static_cast<uint32_t>(function_.instructions.size())};
    if (lexer_.accept(".branchtargets")) {
      label.kind = Label::Kind::BranchTargets;
      label.targets = operands_.parse_labels();
    } else if (lexer_.accept(".calltargets")) {
      label.kind = Label::Kind::CallSite;
      operands_.parse_operands(false);
    } else if (lexer_.accept(".callprototype")) {
      label.kind = Label::Kind::CallSite;
      open_block();
      parse_signature();
      close_block();
      while (skip_ignored_directive()) {
      }
    }
    if (label.kind != Label::Kind::Position) lexer_.expect(";");
    if (!blocks_.back().labels.emplace(name.text, function_.labels.size()).second) {
      fail_at(Blame::User, name.line, "the label '{}' is defined twice", name.text);
    }
    function_.labels.push_back(label);
  }

  ParserState& state_;
  Lexer& lexer_;
  Function function_;
  OperandParser operands_;
  std::vector<Block> blocks_;
  uint64_t registers_ = 0;
  uint32_t location_ = kNone;
  std::map<Position, uint32_t> latest_location_;
  std::unordered_map<std::string_view, std::string_view> numbered_comments_;
  uint32_t indexed_locations_ = 0;
};

}  // namespace

void parse_function(ParserState& state, bool is_kernel, Linkage linkage) {
  FunctionParser(state, is_kernel).parse(linkage);
}

}  // namespace lockstep::ptx
