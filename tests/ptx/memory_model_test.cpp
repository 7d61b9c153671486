// The PTX machine's stale reads, against the axioms. The PTX is generated, so no toolkit is needed.

#include <fmt/format.h>

#include <random>

#include "atomverify/gpu/catalog.hpp"
#include "explore/ptx/stale_reads.hpp"
#include "orders/axioms.hpp"
#include "support/catch.hpp"

namespace atomverify::ptx {
namespace {

/// For each thread, its instructions. They find the block at `p`, and read into `r`.
using Listing = std::vector<std::vector<std::string>>;

/// What each instruction read, and then the block's four words.
using Observed = std::vector<axioms::Value>;

/// Each instruction is a call of an entry of its own.
class Litmus {
 public:
  Litmus(const Listing& listing, MemoryModel model) {
    std::string cases;
    for (std::uint8_t thread = 0; const std::vector<std::string>& code : listing) {
      for (const std::string& instruction : code) {
        const auto entry = static_cast<EntryIndex>(scenario_.steps.size());
        scenario_.steps.push_back({.entry = entry, .type = ValueType::u32, .thread = thread});
        cases += fmt::format("setp.ne.u32 q, e, {0}; @q bra skip{0}; {1}; skip{0}:\n", entry,
                             instruction);
      }
      ++thread;
    }
    entries_.resize(scenario_.steps.size());
    const Image image = program_.link({fmt::format(
        ".version 8.6\n.target sm_90\n.address_size 64\n"
        ".func (.param .align 16 .b8 out[{}]) call(.param .align 16 .b8 in[{}]) {{\n"
        ".reg .b64 p, wide; .reg .b32 e, r; .reg .pred q;\n"
        "ld.param.u64 p, [in+{}]; ld.param.u32 e, [in+{}]; mov.u32 r, 0;\n{}"
        "cvt.u64.u32 wide, r; st.param.v2.u64 [out], {{wide, 0}}; st.param.u64 [out+16], 0; "
        "ret;\n}}",
        sizeof(AtomverifyResult), sizeof(detail::InterpretedCall),
        offsetof(detail::InterpretedCall, cell), offsetof(detail::InterpretedCall, entry), cases)});
    const Word block = program_.memory().allocate({.size = block_size});
    subject_.emplace(
        Subject{program_, *program_.function(image, "call"), entries_, {block}, false, model});
  }

  /// Also checks that the way to each weak outcome can be followed again.
  std::set<Observed> outcomes(Layout layout) {
    Interpreter interpreter(program_, scenario_grid);
    StateSpace space(*subject_, interpreter, scenario_, {layout});
    StateGraph graph(space);
    std::vector<Id> ends;
    const auto expand = [&] {
      return graph.expand({}, Effort::full, [&](Id id) {
        ends.push_back(id);
        return false;
      });
    };
    REQUIRE(expand() == StateGraph::End::exhausted);
    const Id consistent = space.size();
    StaleReads reads(space, model_states_);
    REQUIRE(reads.add_to(graph, {}, Effort::full) == StateGraph::End::exhausted);
    REQUIRE(expand() == StateGraph::End::exhausted);
    std::set<Observed> found;
    for (const Id end : ends) {
      REQUIRE(space.status(end) == Status::completed);
      found.insert(observed_in(space.outcome(end)));
      if (end >= consistent) {
        std::vector<bool> goals(end + 1);
        goals[end] = true;
        StateSpace fresh(*subject_, interpreter, scenario_, {layout});
        const std::optional<Id> again =
            follow_schedule(fresh, model_states_, reads.path_to(graph, goals).choices);
        REQUIRE((again && fresh.outcome(*again) == space.outcome(end)));
      }
    }
    return found;
  }

  [[nodiscard]] int block_of(std::size_t thread, Layout layout) const {
    return static_cast<int>(lanes_for(*subject_, scenario_, {layout}).at(thread).block);
  }

 private:
  static Observed observed_in(const Outcome& outcome) {
    Observed observed;
    for (const Reply& reply : outcome.replies) {
      observed.push_back(static_cast<axioms::Value>(reply.value));
    }
    for (int word = 0; word < 4; ++word) {
      observed.push_back(static_cast<std::uint32_t>(outcome.final >> 32 * word));
    }
    return observed;
  }

  Program program_;
  Entries entries_;
  Scenario scenario_;
  std::optional<Subject> subject_;
  ModelStates model_states_;
};

/// Two or three threads, which mostly go from one location to another.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {
    const std::size_t threads = 2 + below(2);
    const int locations = threads == 3 && below(2) == 0 ? 3 : 2;
    program.initial.resize(4);
    for (std::size_t thread = 0; thread < threads; ++thread) {
      program.threads.emplace_back();
      listing.emplace_back();
      const std::size_t accesses = threads == 2 ? 2 + below(3) / 2 : 1 + below(4) / 2 + thread % 2;
      auto location = static_cast<int>(thread) % locations;
      for (std::size_t i = 0; i < accesses; ++i) {
        if (i > 0 && listing.back().size() + accesses - i < max_steps_per_thread && below(2) == 0) {
          add_fence();
        }
        add_access(location);
        location = (location + (below(5) == 0 ? 0 : 1)) % locations;
      }
    }
  }

  axioms::Program program;
  Listing listing;

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  void add(const axioms::Instruction& instruction, const std::string& text) {
    program.threads.back().code.push_back(instruction);
    listing.back().push_back(text);
  }

  std::pair<axioms::Reach, const char*> draw_scope() {
    using enum axioms::Reach;
    return std::array<std::pair<axioms::Reach, const char*>, 4>{
        {{block, "cta"}, {device, "gpu"}, {device, "gpu"}, {system, "sys"}}}[below(4)];
  }

  void add_fence() {
    const auto [reach, scope] = draw_scope();
    const std::size_t order = 1 + below(4);
    const std::string membar = reach == axioms::Reach::device ? "gl" : scope;
    add(axioms::fence(static_cast<MemoryOrder>(order), reach),
        order == 4 && below(2) == 0 ? "membar." + membar
                                    : fmt::format("fence.{}.{}", order_names[order], scope));
  }

  void add_access(int location) {
    const auto [reach, scope] = draw_scope();
    const std::size_t kind = below(9);
    const bool loads = kind < 3;
    const bool only_writes = !loads && kind < 6;
    const std::size_t index = below(2) == 0 ? 0 : loads ? 1 : only_writes ? 2 : 1 + below(3);
    const auto order = static_cast<MemoryOrder>(index);
    const bool plain = kind < 5 && index == 0 && below(4) == 0;
    const std::string strength = plain ? "" : fmt::format(".{}.{}", order_names[index], scope);
    const std::string address = fmt::format("[p+{}]", 4 * location);
    const axioms::Value value = axioms::Value{1} << writes_++;
    axioms::Instruction instruction;
    std::string text;
    if (loads) {
      instruction = axioms::load(location, order, reach);
      text = fmt::format("ld{}.u32 r, {}", strength, address);
    } else if (kind < 5) {
      instruction = axioms::store(location, value, order, reach);
      text = fmt::format("st{}.u32 {}, {}", strength, address, value);
    } else if (kind < 8) {
      instruction = axioms::fetch_add(location, value, order, reach);
      instruction.reduction = only_writes;
      text = fmt::format("{}{}.add.u32 {}{}, {}", only_writes ? "red" : "atom", strength,
                         only_writes ? "" : "r, ", address, value);
    } else {
      instruction = axioms::cas(location, 0, value, order, reach);
      text = fmt::format("atom{}.cas.b32 r, {}, 0, {}", strength, address, value);
    }
    instruction.plain = plain;
    add(instruction, text);
  }

  static constexpr std::array order_names{"relaxed", "acquire", "release", "acq_rel", "sc"};
  std::mt19937 random_;
  int writes_ = 0;
};

std::set<Observed> allowed_by_axioms(const axioms::Program& program) {
  std::set<Observed> allowed;
  for (const axioms::Result& result : axioms::allowed_results(program, axioms::Model::ptx)) {
    Observed observed;
    for (const axioms::Thread& thread : program.threads) {
      for (const axioms::Instruction& instruction : thread.code) {
        observed.push_back(instruction.reduction ? 0 : result.reads[observed.size()]);
      }
    }
    observed.insert(observed.end(), result.final.begin(), result.final.end());
    allowed.insert(observed);
  }
  return allowed;
}

/// Whether a thread can read 1 from the flag, at p+4, and then 0 from the data.
bool loses_message(const std::string& release, const std::string& acquire, Layout layout,
                   MemoryModel model = MemoryModel::cpp) {
  const Listing listing{{"st.u32 [p], 1", release, "st.volatile.u32 [p+4], 1"},
                        {"ld.volatile.u32 r, [p+4]", acquire + "; mov.u32 r, 0", "ld.u32 r, [p]"}};
  return std::ranges::any_of(Litmus(listing, model).outcomes(layout),
                             [](const Observed& each) { return each[3] == 1 && each[5] == 0; });
}

}  // namespace

TEST_CASE("Random PTX programs show no outcome that the axioms forbid", "[memory-model]") {
  int with_weak_outcomes = 0;
  constexpr unsigned programs = 2000 / ATOMVERIFY_THINNING;
  for (unsigned seed = 0; seed < programs; ++seed) {
    RandomProgram random(seed);
    const std::array layouts{Layout::blocks, Layout::warps, Layout::two_in_a_warp};
    const Layout layout = layouts.at(seed % random.listing.size());
    Litmus litmus(random.listing, MemoryModel::cpp);
    for (std::size_t thread = 0; thread < random.listing.size(); ++thread) {
      random.program.threads[thread].block = litmus.block_of(thread, layout);
    }
    CAPTURE(seed, random.listing, layout);
    const std::set<Observed> shown = litmus.outcomes(layout);
    const std::set<Observed> allowed = allowed_by_axioms(random.program);
    for (const Observed& outcome : shown) {
      CAPTURE(outcome);
      REQUIRE(allowed.contains(outcome));
    }
    with_weak_outcomes += shown != Litmus(random.listing, MemoryModel::sc).outcomes(layout) ? 1 : 0;
  }
  CHECK(with_weak_outcomes > static_cast<int>(programs / 20));
}

TEST_CASE("Each form of fence orders what the ISA says, as far as its scope", "[memory-model]") {
  for (const char* fence : {"membar.gl", "membar.sys", "fence.gpu", "fence.acq_rel.sys",
                            "fence.sc.gpu", "fence.acquire.gpu; fence.release.gpu"}) {
    CAPTURE(fence);
    CHECK_FALSE(loses_message(fence, fence, Layout::blocks));
    CHECK(loses_message(fence, "mov.u32 r, 0", Layout::blocks));
    CHECK(loses_message("mov.u32 r, 0", fence, Layout::warps));
  }
  for (const char* fence : {"membar.cta", "fence.cta", "fence.sc.cluster"}) {
    CAPTURE(fence);
    CHECK(loses_message(fence, "membar.gl", Layout::blocks));
    CHECK(loses_message("membar.gl", fence, Layout::blocks));
    CHECK_FALSE(loses_message(fence, fence, Layout::warps));
  }
  CHECK_FALSE(loses_message("fence.release.gpu", "fence.acquire.gpu", Layout::blocks));
  CHECK(loses_message("fence.acquire.gpu", "fence.release.gpu", Layout::blocks));
  CHECK_FALSE(loses_message("fence.release.sync_restrict::shared::cta.cluster",
                            "fence.acquire.sync_restrict::shared::cluster.cluster", Layout::warps));
  for (const char* idle : {"fence.proxy.alias", "membar.proxy.alias", "fence.proxy.async.global",
                           "fence.mbarrier_init.release.cluster"}) {
    CHECK(loses_message(idle, idle, Layout::warps));
    CHECK_FALSE(loses_message(idle, idle, Layout::warps, MemoryModel::native));
    CHECK_FALSE(loses_message(idle, idle, Layout::warps, MemoryModel::sc));
  }
}

TEST_CASE("A warp's barrier orders memory, and a vote does not", "[memory-model]") {
  const auto can_miss = [](const std::string& meeting) {
    const Listing listing{{"st.u32 [p], 1", meeting}, {meeting, "ld.u32 r, [p]"}};
    return std::ranges::any_of(Litmus(listing, MemoryModel::cpp).outcomes(Layout::one_warp),
                               [](const Observed& each) { return each[3] == 0; });
  };
  CHECK_FALSE(can_miss("bar.warp.sync 3"));
  CHECK(can_miss("vote.sync.any.pred q, q, 3"));
  CHECK_FALSE(can_miss("membar.cta; vote.sync.any.pred q, q, 3; membar.cta"));
}

}  // namespace atomverify::ptx
