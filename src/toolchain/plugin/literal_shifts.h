#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace lockstep::plugin {

/// Makes a shift of constants by the width or more, as in `(1u << N) - 1`, shift all bits out, as nvcc does. clang
/// would fold it to poison before any pass could see it.
std::unique_ptr<clang::ASTConsumer> define_literal_shifts();

}  // namespace lockstep::plugin
