#include "host/host_executor.hpp"

#include <algorithm>
#include <chrono>
#include <random>

#include "host/cores.hpp"
#include "host/overlap_meter.hpp"
#include "model/frame.hpp"

namespace atomverify {

HostExecutor::HostExecutor(const Target& target, WorkerState& worker_state, MakeTeam make_team)
    : worker_state_(worker_state),
      threads_(target.threads),
      cores_(target.cores.empty() ? usable_cores() : target.cores),
      subject_(target.module),
      team_(*subject_.module().launcher != nullptr
                ? make_launcher_team(*subject_.module().launcher, worker_state)
                : make_team(subject_.module())),
      race_loop_(subject_, worker_state) {
  // Exploration asks for a third thread of its own accord, and can do without.
  if (target.instrumented) {
    threads_ = std::max(team_->granted(threads_), 2);
  }
}

Platform HostExecutor::platform() const {
  return {.compiler = subject_.module().compiler,
          .threads = threads_,
          .parallel = threads_ > 1 && cores_.size() > 1,
          .storm_threads = static_cast<std::size_t>(threads_)};
}

std::vector<Outcome> HostExecutor::run_alone(std::span<const Scenario> scenarios, Pace pace) {
  // The margins take a write that strays from the block, which would otherwise hit the harness.
  constexpr std::size_t margin = 4;
  constexpr std::size_t places = 8;
  FrameMemory memory(margin + places * max_frame_size / block_size + margin);
  std::vector<Outcome> outcomes;
  outcomes.reserve(scenarios.size());
  team_->run_alone([&] {
    for (const Scenario& scenario : scenarios) {
      Bits* frame = memory.at(margin + outcomes.size() % places * blocks_in_frame(scenario));
      lay_out(scenario, frame);
      std::vector<Reply> replies(scenario.steps.size());
      worker_state_.enter(pace == Pace::warm_up ? Activity::warm_up : Activity::alone, scenario);
      for (std::size_t i = 0; i < replies.size(); ++i) {
        replies[i] = subject_.perform(scenario.steps[i], *frame);
      }
      worker_state_.leave();
      outcomes.push_back({std::move(replies), block_at(scenario, frame)});
    }
  });
  return outcomes;
}

std::vector<Tally> HostExecutor::race(std::span<const Trial> trials) {
  int threads = 1;
  for (const Trial& trial : trials) {
    threads = std::max(threads, trial.scenario->threads());
  }
  SpinBarrier barrier(threads, std::ssize(cores_) < threads);
  std::vector<std::vector<Tally>> shares(static_cast<std::size_t>(threads));
  run_pinned(threads, [&](int rank) {
    shares[static_cast<std::size_t>(rank)] = race_loop_.take_part(trials, rank, threads, barrier);
  });
  std::vector<Tally> tallies = std::move(shares.front());
  for (const auto& share : std::span(shares).subspan(1)) {
    for (std::size_t i = 0; i < share.size(); ++i) {
      merge_into(tallies[i], share[i]);
    }
  }
  return tallies;
}

StormOutcome HostExecutor::storm(const Storm& storm, std::optional<Control> control) {
  const Scenario outline = outline_of(storm);
  std::vector<HostFunction> functions(entries().size());
  for (const Step& step : outline.steps) {
    functions[step.entry] = subject_.function_for(step, control);
  }
  struct alignas(128) {
    Bits bits;
  } block{storm.initial};
  StormOutcome outcome{std::vector<CallReply>(storm.calls.size())};
  outcome.first_operands.resize(storm.aims_cas ? storm.calls.size() : 0);
  const auto threads = static_cast<int>(storm.threads());
  SpinBarrier barrier(threads, std::ssize(cores_) < threads);
  OverlapMeter meter;
  constexpr std::size_t stretches = 32;
  const auto perform = [&](std::size_t i) {
    const Call& call = storm.calls[i];
    Operands operands{call.a, call.b};
    if (storm.is_aimed(i)) {
      operands.a = step_of(call, 0).cell().read(
          __atomic_load_n(reinterpret_cast<std::uint64_t*>(&block.bits), __ATOMIC_RELAXED));
    }
    if (storm.aims_cas) {
      outcome.first_operands[i] = static_cast<AtomverifyWord>(operands.a);
    }
    const HostFunction& function = functions[call.entry];
    Reply reply;
    function.perform(function.closure, reinterpret_cast<unsigned char*>(&block.bits) + call.offset,
                     &operands, &reply);
    outcome.replies[i] = compact(reply);
  };
  run_pinned(threads, [&](int rank) {
    // Not before, or a thread that cannot be started would count as the subject's crash.
    if (rank == 0 && !control) {
      worker_state_.enter(Activity::race, outline);
    }
    const std::size_t calls_per_stretch = (storm.calls_per_thread + stretches - 1) / stretches;
    std::size_t next = static_cast<std::size_t>(rank) * storm.calls_per_thread;
    const std::size_t end = next + storm.calls_per_thread;
    SpinBarrier::Participant(barrier).wait();
    for (OverlapMeter::Participant measured(meter); next < end; measured.end_stretch()) {
      for (const std::size_t stop = std::min(next + calls_per_stretch, end); next < stop; ++next) {
        perform(next);
      }
    }
  });
  worker_state_.leave();
  outcome.final = block.bits;
  outcome.overlap = meter.overlap();
  return outcome;
}

double HostExecutor::time(const Workload& workload) {
  using Clock = std::chrono::steady_clock;
  // Far enough apart to share no cache line, and odd so as to share no lock of a table.
  constexpr std::size_t stride = 17;
  const Scenario outline = outline_of(workload);
  const std::size_t unit = frame_start(outline, 1);
  FrameMemory memory(unit * stride * (workload.addresses + 1));
  const auto frame_at = [&](std::size_t i) { return memory.at(unit * (stride * i + stride / 2)); };
  for (std::size_t i = 0; i < workload.addresses; ++i) {
    lay_out(outline, frame_at(i));
  }
  const HostFunction function = subject_.function_of(workload.step.entry);
  const std::size_t calls = workload.operands.size() / workload.threads;
  const auto threads = static_cast<int>(workload.threads);
  SpinBarrier barrier(threads, std::ssize(cores_) < threads);
  std::vector<Clock::time_point> starts(workload.threads);
  std::vector<Clock::time_point> ends(workload.threads);
  run_pinned(threads, [&](int rank) {
    if (rank == 0) {
      worker_state_.enter(Activity::timing, outline);
    }
    const auto thread = static_cast<std::size_t>(rank);
    Bits* cell = frame_at(thread % workload.addresses);
    Reply reply;
    // The calls on a struct all have the same operands, so turning codes into bytes is not timed.
    CallBytes bytes = call_bytes(workload.step, workload.operands.front());
    SpinBarrier::Participant(barrier).wait();
    const Clock::time_point start = Clock::now();
    if (workload.step.is_coded()) {
      for (std::size_t i = 0; i < calls; ++i) {
        function.perform_by_bytes(function.closure, cell, &bytes);
      }
    } else {
      for (const Operands& operands : std::span(workload.operands).subspan(thread * calls, calls)) {
        function.perform(function.closure, cell, &operands, &reply);
      }
    }
    ends[thread] = Clock::now();
    starts[thread] = start;
  });
  worker_state_.leave();
  return std::chrono::duration<double>(std::ranges::max(ends) - std::ranges::min(starts)).count();
}

void HostExecutor::run_pinned(int threads, const Team::Body& body) {
  // With cores to spare, move now and then: away from a busy one, and to other distances.
  constexpr std::uint64_t launches_per_move = 32;
  if (std::ssize(cores_) > threads && launches_++ % launches_per_move == 0) {
    std::ranges::shuffle(cores_, std::minstd_rand(std::random_device()()));
  }
  team_->run(threads, [&](int rank) {
    pin_to(cores_[static_cast<std::size_t>(rank) % cores_.size()]);
    body(rank);
  });
}

}  // namespace atomverify
