#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::toolchain {

/// Splits at white space. Quotes and backslashes protect characters and are removed; nothing is expanded.
std::vector<std::string> split_words(std::string_view text);

/// Splits one of nvcc's lists at its commas, except those after a backslash or within double quotes.
std::vector<std::string> split_list(std::string_view text);

/// The files that the first rule of a Makefile fragment, as clang and lld write it, depends on.
std::vector<std::string> split_prerequisites(std::string_view rule);

/// The text as one word that a shell would take literally.
std::string shell_quote(std::string_view text);

}  // namespace lockstep::toolchain
