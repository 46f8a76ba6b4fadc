#pragma once

#include <string>

#include "cuda/driver/streams/graph.h"

namespace lockstep::driver {

/// In Graphviz's language, with a cluster for each graph in it. With `details`, nodes also give their sizes.
std::string draw(const Graph& graph, bool details);

}  // namespace lockstep::driver
