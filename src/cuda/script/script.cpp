#include "abi/script.h"

#include <atomic>

using namespace lockstep::abi;

namespace {

thread_local ScriptPlace own;
std::atomic<const ScriptLine*> latest;

}  // namespace

void __cudaLockstepSetScriptLine(const ScriptLine* line) { latest = own.line = line; }

void __cudaLockstepSetTensorLabel(const TensorLabel* label) { own.label = label; }

void __cudaLockstepGetScriptPlace(ScriptPlace* place) { *place = {own.line ? own.line : latest.load(), own.label}; }
