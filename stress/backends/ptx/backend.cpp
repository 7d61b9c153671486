// CUDA code, built by the real nvcc, whose PTX is interpreted on the CPU.

#include <fmt/format.h>

#include <cfenv>
#include <cstring>
#include <filesystem>

#include "atomverify/gpu/catalog.hpp"
#include "backend.hpp"
#include "device/remote_meanings.hpp"
#include "explore/ptx/explorer.hpp"
#include "explore/ptx/whole_warp.hpp"
#include "host/symbols.hpp"
#include "module_loading.hpp"
#include "ptx/device.hpp"
#include "ptx/diagnosis.hpp"

/// The worker's way to end a job from within a module's code.
extern "C" void atomverify_not_covered(const char* what);

namespace atomverify {
namespace {

void give_up_in_setup(const std::string& what, const void* caller) {
  const SourceLine line = caller == nullptr ? SourceLine{} : Symbols(caller).line_of({&caller, 1});
  atomverify_not_covered(at_line(what, line).c_str());
}

class PtxExecutor final : public Executor {
 public:
  PtxExecutor(const Target& target, WorkerState& worker_state)
      : device_(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "ptx/runtime.so",
                give_up_in_setup) {
    device_.load(target.module);
    const auto module = reinterpret_cast<detail::InterpretedModule (*)()>(
        module_symbol(target.module, "atomverify_interpreted_module", FailureKind::error))();
    if (module.setup != nullptr) {
      module.setup();
    }
    // A kernel that failed is the cause, even if the set-up did not look at its error.
    device_.check();
    std::fesetenv(FE_DFL_ENV);
    read_entries();
    has_call_sites_ = module.has_call_sites;
    platform_ = {.compiler = fmt::format("nvcc {}.{}", module.nvcc_major, module.nvcc_minor),
                 .threads = std::min(target.threads, max_threads),
                 .device = "PTX interpreter",
                 .architecture = fmt::format("sm_{}", device_.program().architecture())};
    const bool shared = target.device.memory == Memory::shared;
    explorer_.emplace(
        ptx::Subject{.program = device_.program(),
                     .call = function("atomverify_call"),
                     .entries = entries_,
                     .addresses = place_blocks(shared, block_size),
                     .one_block = is_one_block(target.device.memory, target.device.scope),
                     .model = target.memory_model,
                     .call_by_bytes = &function("atomverify_call_by_bytes"),
                     .frames = place_blocks(shared, max_frame_size),
                     .arena = place_arena(shared)},
        worker_state);
  }

  [[nodiscard]] const Entries& entries() const override { return entries_; }
  [[nodiscard]] Platform platform() const override { return platform_; }
  Explorer* explorer() override { return &*explorer_; }

  [[nodiscard]] std::string_view obstacle_in(const Scenario& scenario) const override {
    return ptx::is_upset_by_companions(entries_, scenario) ? ptx::upsetting_values : "";
  }

  [[nodiscard]] bool has_call_site(EntryIndex entry, CallSite site) const override {
    return has_call_sites_ && site >= CallSite::repeated &&
           ptx::fits_call_sites(entries_, step_of(entries_, entry, 0, 0));
  }

  /// Every run starts from what the set-up left, so there is nothing to warm up.
  std::vector<Outcome> run_alone(std::span<const Scenario> scenarios, Pace pace) override {
    std::vector<Outcome> outcomes(scenarios.size());
    if (pace == Pace::warmed) {
      std::ranges::transform(scenarios, outcomes.begin(),
                             [&](const Scenario& each) { return explorer_->run_alone(each); });
    }
    return outcomes;
  }

  std::vector<Tally> race(std::span<const Trial>) override { refuse(); }
  StormOutcome storm(const Storm&, std::optional<Control>) override { refuse(); }
  double time(const Workload&) override { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    throw JobFailure(FailureKind::error, "interpreted code is explored, and never raced or timed");
  }

  [[nodiscard]] const ptx::Function& function(std::string_view name) const {
    const ptx::Function* found = device_.function(name);
    if (found == nullptr) {
      throw JobFailure(
          FailureKind::error,
          "the module holds no readable PTX; build it without -dlto, -Xfatbin and -code");
    }
    return *found;
  }

  void read_entries() {
    ptx::Memory& memory = device_.program().memory();
    const ptx::Word rows =
        memory.allocate({.size = detail::catalog_rows * sizeof(detail::CatalogRow)});
    const ptx::Word count = memory.allocate({.size = sizeof(unsigned)});
    const std::array<const void*, 2> arguments{&rows, &count};
    device_.run(function("atomverify_describe"), {}, arguments.data());
    device_.check();
    static_assert(detail::catalog_rows == max_entries + 1, "so that too many can be told");
    const std::span catalog(
        reinterpret_cast<detail::CatalogRow*>(ptx::bytes_at(rows)),
        std::min(*reinterpret_cast<unsigned*>(ptx::bytes_at(count)), detail::catalog_rows));
    for (detail::CatalogRow& row : catalog) {
      entries_.push_back(entry_of(row.on_host()));
    }
    const ptx::Word bytes = memory.allocate({.size = sizeof(CallBytes)});
    meanings_.attach(
        entries_,
        [this, bytes](EntryIndex entry, CallBytes& call) { apply_meaning(entry, call, bytes); },
        Cost::call);
  }

  /// `bytes` is room for the call in the device's memory.
  void apply_meaning(unsigned entry, CallBytes& call, ptx::Word bytes) {
    std::memcpy(ptx::bytes_at(bytes), &call, sizeof call);
    const std::array<const void*, 2> arguments{&entry, &bytes};
    device_.run(function("atomverify_apply_meaning"), {}, arguments.data());
    device_.check();
    std::memcpy(&call, ptx::bytes_at(bytes), sizeof call);
  }

  /// Each is an allocation of its own, so that an access beside it is a fault.
  std::array<ptx::Word, ptx::variants> place_blocks(bool shared, ptx::Word size) {
    ptx::Memory& memory = device_.program().memory();
    std::array<ptx::Word, ptx::variants> addresses{0, 0x130, 0x7F0, 0xFF0};
    for (ptx::Word& address : addresses) {
      const ptx::Word alignment = std::min<ptx::Word>(size, frame_alignment);
      address = shared ? memory.allocate_shared(size, alignment, "")
                       : memory.allocate({address / alignment * alignment, size});
    }
    return addresses;
  }

  /// As a variable it starts as zeros, and so costs nothing until it is used.
  ptx::Allocation place_arena(bool shared) {
    constexpr ptx::Word page = 4096;
    ptx::Memory& memory = device_.program().memory();
    const ptx::Word size = (shared ? ptx::Word{64} << 10 : widest_gap) + 2 * page;
    const ptx::Word address = shared ? memory.allocate_shared(size, page, "memory")
                                     : memory.allocate({.size = size, .name = "memory"});
    return {address, address == 0 ? 0 : size};
  }

  ptx::Device device_;
  Entries entries_;
  RemoteMeanings meanings_;
  Platform platform_;
  bool has_call_sites_ = false;
  std::optional<ptx::PtxExplorer> explorer_;
};

SiteEvidence interpreter_evidence(const Site& site) {
  const bool one_block = is_one_block(site.memory, site.scope);
  return {"interpreted",
          fmt::format(
              "{} PTX on the CPU, {} memory{}. PTX does not show what ptxas and a card make of it: "
              "merged atomics, CAS loops, where lanes reconverge",
              site.architecture, name_of(site.memory),
              !site.searched ? ""
              : one_block    ? ", in one warp and across warps"
                             : ", in one warp, across warps and across blocks")};
}

}  // namespace

BackendDescriptor backends::ptx() {
  const BackendDescriptor card = cuda();
  return {.promise = card.promise,
          .runs_on = RunsOn::interpreter,
          .emulated = true,
          .explorable = true,
          .memories = {Memory::global, Memory::shared},
          .scopes = {Scope::block, Scope::device},
          .architecture_prefix = card.architecture_prefix,
          .default_architecture = card.default_architecture,
          .site_evidence = interpreter_evidence,
          .availability =
              [](const Platform&) { return std::string("nvcc's PTX on the CPU, with no GPU"); },
          .open = [](const Target& target, WorkerState& worker_state) -> std::unique_ptr<Executor> {
            return std::make_unique<PtxExecutor>(target, worker_state);
          }};
}

}  // namespace atomverify
