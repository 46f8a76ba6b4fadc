// How the `lockstep` command asks the programs that it starts to observe themselves.
#pragma once

namespace lockstep::observe {

/// "check" or "profile".
inline constexpr const char* kToolVariable = "LOCKSTEP_OBSERVE";
/// The folder in which each process keeps what it has found so far, as one JSON file.
inline constexpr const char* kFolderVariable = "LOCKSTEP_OBSERVE_FOLDER";
/// If set, threads that store the same value in one place race too.
inline constexpr const char* kSameValuesVariable = "LOCKSTEP_OBSERVE_SAME_VALUES";
/// The most blocks of one launch to profile.
inline constexpr const char* kSampleVariable = "LOCKSTEP_OBSERVE_SAMPLE";

}  // namespace lockstep::observe
