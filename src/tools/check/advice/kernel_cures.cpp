#include "tools/check/advice/kernel_cures.h"

#include <algorithm>

#include "tools/check/advice/lines.h"
#include "tools/check/code/idioms.h"
#include "tools/check/kernel_facts.h"

namespace lockstep::check {
namespace {

using Cure = std::optional<std::string>;
using Orders = std::span<const std::pair<const Site*, const Site*>>;
using Path = Flow::Path;

bool is_warp_barrier(const ptx::Instruction& instruction) { return instruction.opcode == "bar.warp.sync"; }

bool is_block_barrier(const ptx::Instruction& instruction) {
  return (instruction.name() == "bar" || instruction.name() == "barrier") && !is_warp_barrier(instruction);
}

bool is_fence(const ptx::Instruction& instruction) {
  return instruction.name() == "membar" || instruction.name() == "fence";
}

std::optional<Update> update_of(const Party& party) { return update_by(*party.site->flow, party.site->position); }

/// It is either half of an update, whose atomic this gives.
const char* atomic_for(const Party& party) {
  const Flow& flow = *party.site->flow;
  std::optional<Update> update = update_of(party);
  const auto completes = [&](Position store) {
    return flow.at(store).name() == "st" && flow.same_address(party.site->position, store) &&
           (update = update_by(flow, store)) && update->load == party.site->position;
  };
  const bool updates =
      party.record.writes ? update.has_value() : flow.find_after(party.site->position, completes).has_value();
  return updates ? update->atomic : nullptr;
}

/// Tries each cause in turn, from the one that the code shows most surely.
class Diagnosis {
 public:
  Diagnosis(const Party& earlier, const Party& later, Orders orders)
      : earlier_(earlier),
        later_(later),
        orders_(orders),
        distance_(distance_between(earlier, later)),
        flow_(*earlier.site->flow),
        is_one_function_(earlier.site->flow == later.site->flow) {}

  std::string cure() const {
    if (distance_ == Distance::Cluster) return across_cluster();
    for (const auto cause : {&Diagnosis::kept_value, &Diagnosis::narrow_atomic, &Diagnosis::lock_without_fences,
                             &Diagnosis::lost_update, &Diagnosis::plain_flag, &Diagnosis::test_before_atomic,
                             &Diagnosis::flag_without_fences, &Diagnosis::same_target}) {
      if (const Cure cure = (this->*cause)()) return *cure;
    }
    return distance_ == Distance::Grid ? across_blocks() : missing_barrier();
  }

 private:
  std::string name(const Party& party) const {
    const bool is_atomic = party.site->instruction().name() == "atom" || party.site->instruction().name() == "red";
    const char* const deed = is_atomic ? "atomic" : party.record.writes ? "write" : "read";
    return on_line(deed, party.site->location, (&party == &earlier_ ? later_ : earlier_).site->location);
  }

  std::string name(const char* what, const Party& near, Position position) const {
    return on_line(what, near.site->kernel->locate(near.site->flow->at(position)), near.site->location);
  }

  /// For a race that has a read.
  const Party& reader() const { return earlier_.record.writes ? later_ : earlier_; }
  const Party& writer() const { return earlier_.record.writes ? earlier_ : later_; }
  bool has_read() const { return !earlier_.record.writes || !later_.record.writes; }

  bool leads(const Party& from, const Party& to, Path path, const Flow::Test& stops = nullptr) const {
    return is_one_function_ && flow_.reaches(from.site->position, to.site->position, stops, path);
  }

  Cure kept_value() const {
    if (!is_kept_value(reader().site->instruction())) return std::nullopt;
    return fmt::format(
        "{} is through a __restrict__ pointer, so nvcc may keep the value from before a barrier; remove "
        "__restrict__ from a pointer through which threads exchange values",
        name(reader()));
  }

  Cure narrow_atomic() const {
    if (earlier_.record.is(Strength::Weak) || later_.record.is(Strength::Weak)) return std::nullopt;
    if (!earlier_.record.is(Strength::Block) && !later_.record.is(Strength::Block)) return std::nullopt;
    if (distance_ == Distance::Grid && !earlier_.site->instruction().has(".cta") &&
        !later_.site->instruction().has(".cta"))
      return "an atomic with cluster scope is not atomic for other clusters; give it device scope";
    return "an atomic with block scope is not atomic for other blocks; use the one without _block, or device scope";
  }

  Cure lost_update() const {
    const char *const first = atomic_for(earlier_), *const second = atomic_for(later_);
    if ((first && later_.is_atomic() && later_.record.writes) ||
        (second && earlier_.is_atomic() && earlier_.record.writes)) {
      return fmt::format("a plain update meets an atomic one; do {} with {} too",
                         on_line("update", (first ? earlier_ : later_).site->location, later_.site->location),
                         first ? first : second);
    }
    // Within a block, updates on two lines are more likely to be two phases.
    const bool is_one_line = earlier_.site->location.line == later_.site->location.line;
    const bool is_one_update =
        has_read() && is_one_function_ && update_of(writer()) && update_of(writer())->load == reader().site->position;
    if (!first || !second || !(is_one_line || is_one_update || distance_ == Distance::Grid)) return std::nullopt;
    return fmt::format("several threads update one element, so updates are lost; use {} in place of the read and {}",
                       first, name(writer()));
  }

  Cure plain_flag() const {
    if (!has_read() || !reader().site->waits) return std::nullopt;
    if (reader().record.is(Strength::Weak) || writer().record.is(Strength::Weak))
      return "a flag that threads wait on must be volatile or atomic, both where it is read and where it is written";
    return std::nullopt;
  }

  Cure test_before_atomic() const {
    if (!has_read() || reader().is_atomic() || !writer().is_atomic() ||
        !leads(reader(), writer(), Path::WithinTrip, [&](Position each) { return is_block_barrier(flow_.at(each)); }) ||
        !flow_.same_address(reader().site->position, writer().site->position))
      return std::nullopt;
    return fmt::format(
        "other threads may change the value between {} and {}; go by what the atomic returns, or make the read atomic "
        "too",
        name(reader()), name(writer()));
  }

  /// The strong write after the earlier access, and the strong read before the later one, by which a thread may hand
  /// over to the other.
  std::optional<std::pair<Position, Position>> hand_over() const {
    const Site &before = *earlier_.site, &after = *later_.site;
    const auto signal = before.flow->find_after(before.position, [&](Position each) {
      return is_strong_write(before.flow->at(each)) && !before.flow->same_address(each, before.position);
    });
    const auto wait = after.flow->find_before(after.position, [&](Position each) {
      const bool is_ticket = distance_ == Distance::Grid && is_one_function_ && each == signal &&
                             flow_.reaches(each, after.position, nullptr, Path::WithinTrip);
      return is_strong_read(after.flow->at(each)) && !after.flow->same_address(each, after.position) &&
             (is_ticket || after.kernel->has_waited(after.flow->at(each)));
    });
    if (!signal || !wait) return std::nullopt;
    return std::pair(*signal, *wait);
  }

  Cure lock_without_fences() const {
    const auto pair = hand_over();
    const bool is_lock = pair && later_.site->kernel->has_waited(later_.site->flow->at(pair->second));
    return is_lock ? flag_without_fences() : std::nullopt;
  }

  Cure flag_without_fences() const {
    const auto pair = hand_over();
    if (!pair) return std::nullopt;
    const auto [signal, wait] = *pair;
    const auto lacks_fence = [&](const Flow& flow, Position from, Position to, Position ordered, const char* order) {
      const auto suffices = [&](const ptx::Instruction& each) {
        return distance_ != Distance::Grid || !(each.has(".cta") || each.has(".cluster"));
      };
      const ptx::Instruction& access = flow.at(ordered);
      if ((access.has(order) || access.has(".acq_rel")) && suffices(access)) return false;
      // A fence that only one thread passes may speak for its block.
      return !flow.find_after(
          from,
          [&](Position each) {
            return is_fence(flow.at(each)) && suffices(flow.at(each)) &&
                   flow.reaches(each, to, [&](Position other) { return other == from; });
          },
          [&](Position each) { return each == to; });
    };
    const bool lacks_release = lacks_fence(*earlier_.site->flow, earlier_.site->position, signal, signal, ".release");
    const bool lacks_acquire = (atomic_for(later_) || !later_.record.writes) && later_.record.is(Strength::Weak) &&
                               lacks_fence(*later_.site->flow, wait, later_.site->position, wait, ".acquire");
    const std::string before = "before " + name("signal", earlier_, signal),
                      after = "after " + name("wait", later_, wait);
    if (!lacks_release && !lacks_acquire) {
      if (distance_ != Distance::Grid) return std::nullopt;
      return fmt::format(
          "a fence speaks only for its own thread, and for those that have met it at a barrier; see that "
          "a __syncthreads() lies between {} and {}, and between {} and {}",
          name(earlier_), name("signal", earlier_, signal), name("wait", later_, wait), name(later_));
    }
    return fmt::format("a flag, a ticket or a lock orders other memory only with fences; put a {} {}",
                       distance_ == Distance::Grid ? "__threadfence()" : "__threadfence_block()",
                       lacks_release && lacks_acquire ? fmt::format("{}, and another {}", before, after)
                       : lacks_release                ? before
                                                      : after);
  }

  Cure same_target() const {
    if (earlier_.site != later_.site) return std::nullopt;
    if (distance_ == Distance::Grid && earlier_.record.thread == later_.record.thread)
      return "every block writes the same element; give each its own, by an index that uses blockIdx";
    // Another trip of a loop may have been meant to come after this one.
    if (distance_ != Distance::Grid && leads(earlier_, later_, Path::Any)) return "";
    return "several threads write different values to one element, which no barrier mends; give each its own, or let "
           "only one write";
  }

  std::string across_cluster() const {
    for (const auto cause : {&Diagnosis::narrow_atomic, &Diagnosis::lost_update, &Diagnosis::plain_flag}) {
      if (const Cure cure = (this->*cause)()) return *cure;
    }
    if (earlier_.site == later_.site && !leads(earlier_, later_, Path::Any))
      return "several blocks write different values to one element; give each its own, or let only one write";
    const bool is_reversed = !leads(earlier_, later_, Path::WithinTrip) && leads(later_, earlier_, Path::WithinTrip);
    const Party &first = is_reversed ? later_ : earlier_, &second = is_reversed ? earlier_ : later_;
    const auto arrives = [&](Position each) { return flow_.at(each).opcode.starts_with("barrier.cluster.arrive"); };
    const auto releases = [&](Position each) { return arrives(each) && !flow_.at(each).has(".relaxed"); };
    if (leads(first, second, Path::WithinTrip) && !leads(first, second, Path::WithinTrip, arrives)) {
      if (leads(first, second, Path::WithinTrip, releases))
        return "a relaxed arrival at the cluster's barrier orders no memory; use the plain one, or put a cluster's "
               "fence before it";
      if (leads(second, first, Path::Any, arrives)) {
        return fmt::format(
            "put a cluster.sync() at the end of the loop's body, so that {} waits for the last trip's {}", name(first),
            name(second).substr(sizeof "the"));
      }
    }
    return fmt::format("__syncthreads() does not order a cluster's blocks; put a cluster.sync() between {} and {}",
                       name(first), name(second));
  }

  std::string across_blocks() const {
    if (!has_read()) {
      const Party& plain = earlier_.is_atomic() ? later_ : earlier_;
      if (!earlier_.is_atomic() && !later_.is_atomic())
        return "no barrier orders blocks; give each its own elements, or move one of the writes to another launch";
      return fmt::format("no barrier orders blocks; move {} out of the kernel, to a cudaMemset or another launch",
                         name(plain));
    }
    if (!writer().is_atomic() && leads(reader(), writer(), Path::WithinTrip)) {
      return fmt::format(
          "no barrier orders blocks, so the array cannot be changed in place; make {} go to a second "
          "buffer{}",
          name(writer()),
          leads(writer(), reader(), Path::Any) ? ", and each trip that needs the last one's results a launch of its own"
                                               : "");
    }
    return fmt::format("no barrier orders blocks; move {} to a later launch than {}", name(reader()), name(writer()));
  }

  std::string missing_barrier() const {
    const std::string barrier = distance_ == Distance::Warp ? "__syncwarp()" : "__syncthreads()";
    if (!is_one_function_) return fmt::format("put a {} between {} and {}", barrier, name(earlier_), name(later_));
    // An asynchronous copy writes when it is waited for.
    if (has_read() && writer().site->instruction().name() == "cp" && !leads(reader(), writer(), Path::Any))
      return "the thread that started the copy must wait for it, and other threads need a barrier after that";
    const char* const where = distance_ == Distance::Warp ? ", outside any branch; a warp's lanes need not keep in step"
                                                          : ", outside any branch that only some threads take";
    for (const auto& [from, to] : {std::pair(&earlier_, &later_), std::pair(&later_, &earlier_)}) {
      // The way out of a loop goes through the start of its next trip.
      if (leads(*from, *to, Path::Any) && !leads(*to, *from, Path::Any) && !leads(*from, *to, Path::WithinTrip))
        return fmt::format("put a {} after the loop that has {}, before {}{}", barrier, name(*from), name(*to), where);
    }
    const bool is_reversed = !leads(earlier_, later_, Path::WithinTrip) &&
                             (leads(later_, earlier_, Path::WithinTrip) || !earlier_.record.writes);
    const Party &first = is_reversed ? later_ : earlier_, &second = is_reversed ? earlier_ : later_;
    if (!leads(first, second, Path::WithinTrip)) {
      return fmt::format(
          "{} and {} are in different branches; move the one that must come second after those, with a "
          "{} before it",
          name(first), name(second), barrier);
    }
    const auto orders = [&](Position each) {
      return is_block_barrier(flow_.at(each)) || (distance_ == Distance::Warp && is_warp_barrier(flow_.at(each)));
    };
    const auto has_come_first = [&](const Party& party) {
      return std::ranges::any_of(
          orders_, [&](const auto& order) { return order.first && order.first->position == party.site->position; });
    };
    const bool is_open_across = leads(second, first, Path::Any, orders);
    const bool is_open_within = leads(first, second, Path::WithinTrip, orders) &&
                                !(is_open_across && has_come_first(second) && !has_come_first(first));
    if (!is_open_within && !is_open_across) {
      return distance_ == Distance::Warp ? "the mask of the __syncwarp() between them must name both lanes"
                                         : "the barrier between them must be one at which both threads wait";
    }
    const auto is_too_narrow = [&](Position each) { return is_warp_barrier(flow_.at(each)); };
    const auto is_closed_by_warp = [&](const Party& from, const Party& to, Path path) {
      return !leads(from, to, path, [&](Position each) { return orders(each) || is_too_narrow(each); });
    };
    if (distance_ == Distance::Block && (is_open_within ? is_closed_by_warp(first, second, Path::WithinTrip)
                                                        : is_closed_by_warp(second, first, Path::Any))) {
      const Party& from = is_open_within ? first : second;
      return fmt::format("the threads are in different warps, so {} must be a __syncthreads()",
                         name("__syncwarp()", from, *flow_.find_after(from.site->position, is_too_narrow)));
    }
    const std::string at_end = fmt::format("at the end of the loop's body, so that {} waits for the last trip's {}",
                                           name(first), name(second).substr(sizeof "the"));
    if (!is_open_within) return fmt::format("put a {} {}{}", barrier, at_end, where);
    const bool is_one_statement = first.site->location.line == second.site->location.line && !first.record.writes;
    return fmt::format("{}{}{}",
                       is_one_statement ? fmt::format("split line {}: read into a variable, then put a {}, then write",
                                                      first.site->location.line, barrier)
                                        : fmt::format("put a {} between {} and {}", barrier, name(first), name(second)),
                       is_open_across ? ", and put another at the end of the loop's body" : "", where);
  }

  const Party &earlier_, &later_;
  const Orders orders_;
  const Distance distance_;
  /// The earlier side's.
  const Flow& flow_;
  const bool is_one_function_;
};

}  // namespace

std::string cure_in_kernel(const Party& earlier, const Party& later, Orders orders) {
  return earlier.site && later.site ? Diagnosis(earlier, later, orders).cure() : "";
}

}  // namespace lockstep::check
