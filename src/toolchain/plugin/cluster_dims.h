#pragma once

namespace lockstep::plugin {

/// The annotation that host_defines.h makes of `__cluster_dims__`. It has up to three sides.
inline constexpr const char* kClusterAnnotation = "cluster_dims";

}  // namespace lockstep::plugin
