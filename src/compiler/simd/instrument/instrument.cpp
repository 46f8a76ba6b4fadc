#include "compiler/simd/instrument/instrument.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/simd/analysis/bulk_copies.h"
#include "compiler/simd/instrument/check_events.h"
#include "compiler/simd/instrument/event_builder.h"
#include "compiler/simd/instrument/screen_events.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::EventKind;
using abi::Observation;

/// A profiler is only told, so the operation stays as it is.
void add_profile_events(Instruction& operation, ir::Annotation annotation, Observation observation) {
  EventBuilder builder(operation, annotation.line);
  const auto tell = [&](abi::EventType type, Value* address) {
    type.tallied = observation == Observation::Profile;
    builder.tell(type, address);
  };
  const abi::Semantics how = annotation.semantics;
  if (const auto request = request_of(builder, operation)) {
    // A vector of atomics is one request.
    if (request->space == abi::Space::Local || how.element != 0 || how.of_surface) return;
    tell(request->event_type(how, request->bytes * (how.last_element + 1)), request->address);
  } else if (operation.isTerminator()) {
    if (observation == Observation::Profile) tell({EventKind::Branch}, operation.getOperand(0));
  } else if (note_of(operation) == abi::Note::Stretch) {
    tell({EventKind::Stretch}, builder.getInt64(0));
  } else if (is_bulk_copy(operation)) {
    // By then its map is known to be good.
    builder.SetInsertPoint(operation.getParent(), std::next(operation.getIterator()));
    tell_of_copy(builder, operation);
  } else if (note_of(operation) == note_for(abi::Async::AttachCopy)) {
    builder.tell(async_event(abi::Async::AttachCopy), operation.getOperand(1));
  } else if (note_of(operation) == abi::Note::CopiesLanded) {
    builder.tell({EventKind::CopiesLanded}, operation.getOperand(1));
  } else if (reads_clock(operation)) {
    enum { kKilohertz = 1, kAnswer };
    Value* rate = service_of(operation) == abi::Service::Clock ? operation.getOperand(kKilohertz) : builder.getInt64(0);
    operation.setOperand(kAnswer, builder.tell({EventKind::ReadClock}, rate));
  }
}

class Instrumenter {
 public:
  explicit Instrumenter(Observation observation) : observation_(observation) {}

  void run(Function& function) {
    std::vector<std::pair<Instruction*, ir::Annotation>> operations, notes;
    for (Instruction& instruction : instructions(function)) {
      if (const auto annotation = ir::take_annotation(instruction))
        (note_of(instruction) ? notes : operations).emplace_back(&instruction, *annotation);
    }
    if (observation_ == Observation::Check || is_for_profile()) {
      for (const auto& [operation, annotation] : operations) add_events(*operation, annotation);
      // These come last, since an operation may look at the note that its operand comes from.
      for (const auto& [note, annotation] : notes) add_events(*note, annotation);
    }
    for (Instruction* note : make_first_range(notes)) {
      note->replaceAllUsesWith(note->getOperand(1));
      erase(*note);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(orphans_);
  }

 private:
  bool is_for_profile() const { return observation_ == Observation::Profile || observation_ == Observation::Trace; }

  void add_events(Instruction& operation, ir::Annotation annotation) {
    if (is_for_profile()) {
      add_profile_events(operation, annotation, observation_);
    } else if (add_check_events(operation, annotation) == Fate::Replaced) {
      erase(operation);
    }
  }

  void erase(Instruction& operation) {
    for (Value* operand : operation.operand_values()) {
      if (isa<Instruction>(operand)) orphans_.emplace_back(operand);
    }
    operation.eraseFromParent();
  }

  const Observation observation_;
  /// What may have lost its last use.
  SmallVector<WeakTrackingVH> orphans_;
};

}  // namespace

void instrument(Module& module, Observation observation) {
  for (Function& function : module)
    observation == Observation::Screen ? add_screen_events(function) : Instrumenter(observation).run(function);
}

}  // namespace lockstep::simd
