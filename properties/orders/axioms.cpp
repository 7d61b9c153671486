// A candidate execution says which write each read takes (rf), and in which order the writes to
// each location come (co). The other names are the papers' too: po is program order, fr leads from
// a read to the writes after its own, and rmw from an update's read to its write.
#include "orders/axioms.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "orders/relation.hpp"

namespace atomverify::axioms {
namespace {

/// In place of the write that a read takes: the location's initial value.
constexpr std::size_t no_write = ~std::size_t{0};

/// A read, a write or a fence. An update is a read and a write.
struct GraphEvent {
  Kind kind{};
  MemoryOrder order{};
  const Instruction* instruction = nullptr;
  const Thread* thread = nullptr;
  /// Of the instruction, counted through all threads.
  std::size_t index = 0;

  [[nodiscard]] bool reads() const { return kind == Kind::load; }
  [[nodiscard]] bool writes() const { return kind == Kind::store; }
  [[nodiscard]] bool is_fence() const { return kind == Kind::fence; }
  [[nodiscard]] bool is_atomic() const { return !instruction->plain; }
  [[nodiscard]] bool is_sc() const { return order == MemoryOrder::seq_cst; }

  [[nodiscard]] bool reaches(const GraphEvent& other) const {
    const Reach scope = instruction->scope;
    return scope == Reach::system ||
           (thread->device == other.thread->device &&
            (scope == Reach::device || thread->block == other.thread->block));
  }
};

/// The events of a program whose reads are decided, and what follows from those alone.
struct EventGraph {
  /// `sources` gives, by instruction, the instruction whose write it takes.
  EventGraph(std::vector<GraphEvent> all, const std::vector<std::size_t>& sources)
      : events(std::move(all)),
        po(pairs([](auto& a, auto& b) { return a.thread == b.thread && &a < &b; })),
        same_location(pairs([](auto& a, auto& b) {
          return !a.is_fence() && !b.is_fence() &&
                 a.instruction->location == b.instruction->location;
        })),
        rmw(pairs([](auto& a, auto& b) { return a.index == b.index && a.reads() && b.writes(); })),
        rf(pairs([&](auto& a, auto& b) {
          return a.writes() && b.reads() && sources[b.index] == a.index;
        })),
        rf_inverse(events.size(), [&](std::size_t a, std::size_t b) { return rf.has(b, a); }),
        fr_of_initial(same_location & pairs([&](auto& a, auto& b) {
                        return a.reads() && sources[a.index] == no_write && b.writes();
                      })),
        in_scope(pairs([](auto& a, auto& b) {
          return a.thread == b.thread ||
                 (a.is_atomic() && b.is_atomic() && a.reaches(b) && b.reaches(a));
        })) {}

  template <class Predicate>
  [[nodiscard]] EventRelation pairs(Predicate holds) const {
    return {events.size(),
            [&](std::size_t a, std::size_t b) { return holds(events[a], events[b]); }};
  }

  /// The papers' `[set]`.
  template <class Predicate>
  [[nodiscard]] EventRelation only(Predicate holds) const {
    return pairs([&](auto& a, auto& b) { return &a == &b && std::invoke(holds, a); });
  }

  [[nodiscard]] EventRelation fr(const EventRelation& co) const {
    return rf_inverse * co | fr_of_initial;
  }

  /// From a release, or a release fence, to the writes that carry it. With `later_writes`, also to
  /// what the thread writes to the same location afterwards.
  [[nodiscard]] EventRelation release_pattern(bool later_writes) const {
    const EventRelation head = only([](auto& each) { return releases(each.order); });
    const EventRelation onward = only(&GraphEvent::is_fence) * po;
    return head * (later_writes ? onward | (po & same_location) : onward).maybe() *
               only([](auto& each) { return each.writes() && each.is_atomic(); }) &
           pairs([](auto& a, auto&) { return !a.reads(); });
  }

  /// The mirror image, from a read to what acquires for it.
  [[nodiscard]] EventRelation acquire_pattern(bool later_reads) const {
    const EventRelation onward = po * only(&GraphEvent::is_fence);
    return only([](auto& each) {
             return each.reads() && each.is_atomic() && !each.instruction->reduction;
           }) *
           (later_reads ? onward | (po & same_location) : onward).maybe() *
           only([](auto& each) { return !each.writes() && acquires(each.order); });
  }

  std::vector<GraphEvent> events;
  EventRelation po, same_location, rmw, rf, rf_inverse, fr_of_initial;
  /// PTX's "morally strong".
  EventRelation in_scope;
};

/// Gives the first axiom that a graph breaks with a total order of each location's writes.
using CoherenceJudge = std::function<std::optional<Axiom>(const EventRelation& co)>;

bool has_sc_order(const EventGraph& graph, const EventRelation& hb, const EventRelation& co_and_fr,
                  const EventRelation& eco) {
  const EventRelation sc = graph.only(&GraphEvent::is_sc);
  const EventRelation sc_fence = sc & graph.only(&GraphEvent::is_fence);
  const EventRelation elsewhere = graph.po - graph.same_location;
  const EventRelation scb =
      graph.po | elsewhere * hb * elsewhere | (hb & graph.same_location) | co_and_fr;
  const EventRelation psc = (sc | sc_fence * hb) * scb * (sc | hb * sc_fence) |
                            sc_fence * (hb | hb * eco * hb) * sc_fence;
  return (psc & graph.in_scope).is_acyclic();
}

CoherenceJudge cxx_judge(const EventGraph& graph, Model model) {
  const EventRelation seen = graph.rf & graph.in_scope;
  const EventRelation sw = graph.release_pattern(model == Model::rc11) *
                           (seen * graph.rmw).closure().maybe() * seen *
                           graph.acquire_pattern(false);
  const EventRelation hb = (graph.po | (sw & graph.in_scope)).closure();
  const bool thin_air = model == Model::rc11 && !(graph.po | graph.rf).is_acyclic();
  return [&graph, hb, thin_air](const EventRelation& co) -> std::optional<Axiom> {
    if (thin_air) {
      return Axiom::no_thin_air;
    }
    const EventRelation fr = graph.fr(co);
    if (!(graph.rmw & fr * co).is_empty()) {
      return Axiom::atomicity;
    }
    const EventRelation eco = (graph.rf | co | fr).closure();
    if (!(hb * eco.maybe()).is_irreflexive()) {
      return Axiom::coherence;
    }
    if (!has_sc_order(graph, hb, co | fr, eco)) {
      return Axiom::sequential_consistency;
    }
    return std::nullopt;
  };
}

/// Every way to order the `fence.sc` that agrees with program order.
std::vector<EventRelation> fence_orders(const EventGraph& graph) {
  const auto is_sc_fence = [](const GraphEvent& each) { return each.is_fence() && each.is_sc(); };
  std::vector<const Thread*> turns;
  for (const GraphEvent& event : graph.events) {
    if (is_sc_fence(event)) {
      turns.push_back(event.thread);
    }
  }
  std::vector<EventRelation> orders;
  do {
    std::vector<std::size_t> rank(graph.events.size());
    std::vector<const Thread*> left = turns;
    for (std::size_t i = 0; i < rank.size(); ++i) {
      if (is_sc_fence(graph.events[i])) {
        const auto turn = std::ranges::find(left, graph.events[i].thread);
        rank[i] = static_cast<std::size_t>(turn - left.begin()) + 1;
        *turn = nullptr;
      }
    }
    orders.push_back(graph.in_scope & EventRelation(rank.size(), [&](std::size_t a, std::size_t b) {
                       return rank[a] != 0 && rank[a] < rank[b];
                     }));
  } while (std::next_permutation(turns.begin(), turns.end()));
  return orders;
}

/// In PTX co is partial: of a total order, only the pairs that must be ordered count.
std::optional<Axiom> broken_in_ptx(const EventGraph& graph, const EventRelation& cause,
                                   const EventRelation& total) {
  const EventRelation co = (total & (graph.in_scope | cause)).closure();
  const EventRelation fr = graph.fr(co);
  if (!(graph.rmw & (fr & graph.in_scope) * (co & graph.in_scope)).is_empty()) {
    return Axiom::atomicity;
  }
  if (!((graph.rf | fr | total) * cause).is_irreflexive() || !cause.is_irreflexive()) {
    return Axiom::coherence;
  }
  return std::nullopt;
}

CoherenceJudge ptx_judge(const EventGraph& graph) {
  const EventRelation observation =
      graph.only(&GraphEvent::writes) * ((graph.rf & graph.in_scope) | graph.rmw).closure();
  const EventRelation sync =
      graph.release_pattern(true) * observation * graph.acquire_pattern(true) & graph.in_scope;
  const auto cause_from = [&](const EventRelation& base) {
    return observation.maybe() * (base & graph.same_location);
  };
  const EventRelation base = (graph.po | sync).closure();
  std::vector<EventRelation> causes;
  for (const EventRelation& order : fence_orders(graph)) {
    if (const EventRelation with_fences = (base | order).closure();
        (order * with_fences).is_irreflexive()) {
      causes.push_back(cause_from(with_fences));
    }
  }
  return [&graph, causes, least = cause_from(base)](const EventRelation& total) {
    std::optional<Axiom> broken = broken_in_ptx(graph, least, total);
    if (!broken && std::ranges::all_of(causes, [&](const EventRelation& cause) {
          return broken_in_ptx(graph, cause, total).has_value();
        })) {
      broken = Axiom::sequential_consistency;
    }
    return broken;
  };
}

class Executions {
 public:
  /// Is told each candidate's result, and may ask which axiom it breaks.
  using Visit = std::function<void(const Result&, const std::function<std::optional<Axiom>()>&)>;

  Executions(const Program& program, Model model, Visit visit)
      : program_(program), model_(model), visit_(std::move(visit)) {
    for (const Thread& thread : program.threads) {
      for (const Instruction& instruction : thread.code) {
        code_.push_back({instruction.kind, instruction.order, &instruction, &thread, code_.size()});
      }
    }
    if (3 * code_.size() > EventRelation::max_events) {
      throw std::invalid_argument("the program is too long for the axioms to be checked");
    }
    sources_.assign(code_.size(), no_write);
    fails_.assign(code_.size(), false);
  }

  void choose_reads(std::size_t reader = 0) {
    if (reader == code_.size()) {
      if (evaluate()) {
        choose_write_orders();
      }
      return;
    }
    const Instruction& instruction = *code_[reader].instruction;
    if (instruction.kind == Kind::store || instruction.kind == Kind::fence) {
      choose_reads(reader + 1);
      return;
    }
    for (std::size_t source = no_write; source != code_.size(); ++source) {
      if (source != no_write && !may_feed(code_[source], code_[reader])) {
        continue;
      }
      sources_[reader] = source;
      for (const bool fails : {false, true}) {
        if (!fails || instruction.may_fail) {
          fails_[reader] = fails;
          choose_reads(reader + 1);
        }
      }
    }
  }

 private:
  static bool may_feed(const GraphEvent& writer, const GraphEvent& reader) {
    return (writer.kind == Kind::store || writer.kind == Kind::update) &&
           writer.instruction->location == reader.instruction->location &&
           (writer.thread != reader.thread || writer.index < reader.index);
  }

  [[nodiscard]] std::size_t location_of(std::size_t index) const {
    return static_cast<std::size_t>(code_[index].instruction->location);
  }

  /// Works out the values. False if a read waits for itself, or for a write that does not happen.
  bool evaluate() {
    const std::size_t count = code_.size();
    result_ = {std::vector<Value>(count), std::vector<bool>(count), program_.initial};
    written_.assign(count, 0);
    std::vector<bool> done(count);
    for (bool progress = true; std::exchange(progress, false);) {
      for (std::size_t i = 0; i < count; ++i) {
        const Instruction& instruction = *code_[i].instruction;
        if (done[i] || (sources_[i] != no_write && !result_.wrote[sources_[i]])) {
          continue;
        }
        std::optional<Value> stored;
        if (instruction.kind == Kind::store) {
          stored = instruction.value;
        } else if (instruction.kind != Kind::fence) {
          result_.reads[i] =
              sources_[i] == no_write ? program_.initial.at(location_of(i)) : written_[sources_[i]];
          if (instruction.kind == Kind::update && !fails_[i]) {
            stored = instruction.effect(result_.reads[i]);
          }
        }
        result_.wrote[i] = stored.has_value();
        written_[i] = stored.value_or(0);
        done[i] = progress = true;
      }
    }
    return std::ranges::count(done, false) == 0;
  }

  [[nodiscard]] std::vector<GraphEvent> events() const {
    std::vector<GraphEvent> all;
    for (const GraphEvent& each : code_) {
      const auto add = [&](Kind kind, MemoryOrder order) {
        all.push_back({kind, order, each.instruction, each.thread, each.index});
      };
      if (model_ == Model::ptx && each.is_sc() && !each.is_fence()) {
        add(Kind::fence, each.order);
      }
      if (each.kind != Kind::update) {
        add(each.kind, each.order);
      } else if (result_.wrote[each.index]) {
        add(Kind::load, each.order);
        add(Kind::store, each.order);
      } else {
        add(Kind::load, each.instruction->failure_order);
      }
    }
    return all;
  }

  void choose_write_orders() {
    std::vector<std::vector<std::size_t>> writes(program_.initial.size());
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (result_.wrote[i]) {
        writes.at(location_of(i)).push_back(i);
      }
    }
    // Most results are known or unwanted, so the graph is built on demand.
    std::optional<EventGraph> graph;
    CoherenceJudge judge;
    std::vector<std::size_t> rank(code_.size());
    const auto broken = [&] {
      if (!graph) {
        graph.emplace(events(), sources_);
        judge = model_ == Model::ptx ? ptx_judge(*graph) : cxx_judge(*graph, model_);
      }
      return judge(graph->same_location & graph->pairs([&](auto& a, auto& b) {
        return a.writes() && b.writes() && rank[a.index] < rank[b.index];
      }));
    };
    const auto advance = [](std::vector<std::size_t>& order) {
      return std::next_permutation(order.begin(), order.end());
    };
    do {
      for (const std::vector<std::size_t>& order : writes) {
        for (std::size_t place = 0; const std::size_t write : order) {
          rank[write] = place++;
          result_.final[location_of(write)] = written_[write];
        }
      }
      if (follows_each_thread(rank)) {
        visit_(result_, broken);
      }
    } while (std::ranges::any_of(writes, advance));
  }

  /// Every model orders a write after the earlier ones of its thread. Knowing so saves most work.
  [[nodiscard]] bool follows_each_thread(const std::vector<std::size_t>& rank) const {
    for (std::size_t later = 0; later < code_.size(); ++later) {
      for (std::size_t earlier = 0; result_.wrote[later] && earlier < later; ++earlier) {
        if (result_.wrote[earlier] && code_[earlier].thread == code_[later].thread &&
            location_of(earlier) == location_of(later) && rank[earlier] > rank[later]) {
          return false;
        }
      }
    }
    return true;
  }

  const Program& program_;
  Model model_;
  Visit visit_;
  /// One for each instruction, as are the lists below.
  std::vector<GraphEvent> code_;
  std::vector<std::size_t> sources_;
  std::vector<bool> fails_;
  std::vector<Value> written_;
  Result result_;
};

}  // namespace

Instruction load(int location, MemoryOrder order, Reach scope) {
  return {Kind::load, location, order, scope};
}

Instruction store(int location, Value value, MemoryOrder order, Reach scope) {
  return {Kind::store, location, order, scope, value};
}

Instruction update(int location, std::function<std::optional<Value>(Value)> effect,
                   MemoryOrder order, Reach scope) {
  return {Kind::update, location, order, scope, 0, std::move(effect), on_failure(order)};
}

Instruction fetch_add(int location, Value addend, MemoryOrder order, Reach scope) {
  return update(location, [=](Value old) { return old + addend; }, order, scope);
}

Instruction exchange(int location, Value value, MemoryOrder order, Reach scope) {
  return update(location, [=](Value) { return value; }, order, scope);
}

Instruction cas(int location, Value expected, Value desired, MemoryOrder order, Reach scope) {
  const auto effect = [=](Value old) {
    return old == expected ? std::optional(desired) : std::nullopt;
  };
  return update(location, effect, order, scope);
}

Instruction fence(MemoryOrder order, Reach scope) { return {Kind::fence, 0, order, scope}; }

std::set<Result> allowed_results(const Program& program, Model model) {
  std::set<Result> allowed;
  Executions(program, model, [&](const Result& result, const auto& broken) {
    if (!allowed.contains(result) && !broken()) {
      allowed.insert(result);
    }
  }).choose_reads();
  return allowed;
}

bool allows(const Program& program, Model model, const std::vector<Value>& reads,
            const std::vector<Value>& final) {
  return !broken_axiom(program, model, [&](const Result& result) {
    return result.reads == reads && result.final == final;
  });
}

std::optional<Axiom> broken_axiom(const Program& program, Model model,
                                  const std::function<bool(const Result&)>& matches) {
  std::optional<Axiom> last = Axiom::values;
  Executions(program, model, [&](const Result& result, const auto& broken) {
    if (last && matches(result)) {
      const std::optional<Axiom> axiom = broken();
      last = axiom ? std::max(last, axiom) : axiom;
    }
  }).choose_reads();
  return last;
}

}  // namespace atomverify::axioms
