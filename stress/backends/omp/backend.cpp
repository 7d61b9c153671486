// The threads of the module's own OpenMP runtime.
#include <stdexcept>
#include <string>

#include "backends/host_backend.hpp"

namespace atomverify {
namespace {

class OmpTeam : public Team {
 public:
  explicit OmpTeam(const HostModule& module) : run_parallel_(module.run_parallel) {
    if (run_parallel_ == nullptr) {
      throw std::runtime_error(
          "the adapter was built without OpenMP; mend --flags, or use --backend threads");
    }
  }

  void run(int threads, const Body& body) override {
    const Body* context = &body;
    const auto call = [](void* erased, int rank) { (**static_cast<const Body**>(erased))(rank); };
    const int present = run_parallel_(threads, call, static_cast<void*>(&context));
    if (present != threads) {
      throw JobFailure(FailureKind::error,
                       "OpenMP gave " + std::to_string(present) + " of the " +
                           std::to_string(threads) +
                           " threads asked for; check OMP_THREAD_LIMIT and the adapter's setup");
    }
  }

  int granted(int threads) override {
    return run_parallel_(threads, [](void*, int) {}, nullptr);
  }

 private:
  decltype(HostModule::run_parallel) run_parallel_;
};

}  // namespace

std::unique_ptr<Team> make_omp_team(const HostModule& module) {
  return std::make_unique<OmpTeam>(module);
}

BackendDescriptor backends::omp() {
  BackendDescriptor backend =
      host_backend({"OpenMP atomic", Case::operations_mixed,
                    "among atomic constructs only: none excludes a critical section or a lock"});
  backend.open = [](const Target& target, WorkerState& state) {
    return open_on_host(target, state, make_omp_team);
  };
  return backend;
}

}  // namespace atomverify
