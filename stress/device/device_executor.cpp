#include "device/device_executor.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstring>

#include "atomverify/device/controls.h"
#include "device/call_records.hpp"
#include "host/cores.hpp"
#include "host/host_controls.hpp"
#include "module_loading.hpp"
#include "oracle/semantics.hpp"
#include "storm/workload.hpp"

namespace atomverify {
namespace {

void require(DeviceStatus status) {
  switch (status.state) {
    case DeviceState::ok: return;
    case DeviceState::unavailable: throw JobFailure(FailureKind::unavailable, status.message);
    case DeviceState::build_failed: throw JobFailure(FailureKind::build_failed, status.message);
    case DeviceState::kernel_fault: throw JobFailure(FailureKind::device_fault, status.message);
    case DeviceState::kernel_lost: throw JobFailure(FailureKind::device_lost, status.message);
    case DeviceState::failed: break;
  }
  throw JobFailure(FailureKind::error, status.message);
}

const DeviceModule& load_module(const Target& target) {
  // What is built in can lack only the vendor's runtime; an adapter can lack anything.
  void* entry =
      module_symbol(target.module, "atomverify_device_module",
                    target.built_in_module ? FailureKind::unavailable : FailureKind::error);
  return *reinterpret_cast<const DeviceModule* (*)()>(entry)();
}

DeviceInfo open_device(const DeviceModule& module, const Target& target) {
  std::vector<const char*> arguments;
  arguments.reserve(target.arguments.size());
  for (const std::string& argument : target.arguments) {
    arguments.push_back(argument.c_str());
  }
  const DeviceChoice choice{target.device.name.c_str(), target.device.memory, target.device.scope,
                            target.source.c_str(),      arguments.data(),     arguments.size()};
  DeviceInfo info{};
  require(module.open(&choice, &info));
  return info;
}

Platform platform_of(const DeviceInfo& info, const Target& target) {
  const DeviceShape& shape = info.shape;
  const Placement widest = widest_placement(target.device.memory, target.device.scope);
  const bool one_workgroup = widest == Placement::across_warps;
  int threads = max_threads;
  if (shape.threads_take_turns) {
    threads =
        one_workgroup
            ? 1
            : static_cast<int>(std::min<std::size_t>(shape.workgroups, usable_cores().size()));
  }
  return {.compiler = info.compiler,
          .threads = std::clamp(threads, 2, max_threads),
          .parallel = threads > 1,
          .device = info.name,
          .architecture = info.architecture,
          .scenarios_per_batch =
              shape.threads_take_turns || widest == Placement::against_host ? 64U : 2048U,
          .storm_threads = one_workgroup ? shape.workgroup_size : max_storm_calls,
          .most_addresses =
              target.device.memory == Memory::global ? max_storm_calls : max_host_visible_blocks};
}

template <class T>
Table<T> table(std::span<T> items) {
  return {items.data(), items.size()};
}

/// A call by the host thread of system scope. The subject is device code, so the CPU's own atomics
/// stand in for it.
AtomverifyResult atomverify_call(Call call, Bits a, Bits b, unsigned char* address) {
  Step step = step_of(call, 0);
  step.operands = {a, b};
  Reply reply;
  if (call.performer > atomverify_by_subject_unused) {
    const auto control = static_cast<Control>(call.performer - atomverify_by_lost_update);
    const HostFunction function = call.performer == atomverify_by_bystander
                                      ? bystander_function(step)
                                      : control_function(control, step);
    function.perform(function.closure, address, &step.operands, &reply);
  } else if (step.operation == Operation::fence) {
    ATOMVERIFY_PUBLISH();
  } else {
    reply = with_type(step.type, [&]<class T>(T) {
      const std::atomic_ref cell(*reinterpret_cast<T*>(address));
      for (T old = cell.load();;) {
        const Bits seen = to_bits(old);
        const Effect effect = textbook_effect(step, seen);
        if (effect.stored == seen || cell.compare_exchange_weak(old, from_bits<T>(effect.stored))) {
          return reply_for(step, seen, effect);
        }
      }
    });
  }
  return {reply.value, reply.swapped ? 1U : 0U};
}

#include "atomverify/device/threads.h"

struct HostThread {
  const LaunchPlan& plan;
  AtomverifyThread thread;
  std::vector<CallReply> replies;

  static void run(void* context, Bits* blocks) {
    auto& [plan, thread, replies] = *static_cast<HostThread*>(context);
    // A host polls much faster than a device does, and must also outwait the kernel's start.
    thread.max_polls = 1 << 21;
    thread.first_reply = 0;
    replies.resize(std::size_t{thread.rounds} * thread.calls);
    atomverify_race(thread, plan.calls.data(), reinterpret_cast<unsigned char*>(blocks),
                    replies.data());
  }
};

/// Each thread takes `calls_per_thread` of the calls.
DeviceLaunch storm_launch(const DeviceShape& shape, std::span<const Call> calls,
                          std::size_t calls_per_thread, std::span<Bits> blocks,
                          std::span<CallReply> replies) {
  const auto threads = static_cast<unsigned>(calls.size() / calls_per_thread);
  return {.workgroups = (threads + shape.workgroup_size - 1) / shape.workgroup_size,
          .calls = table(calls),
          .blocks = table(blocks),
          .replies = table(replies),
          .storm = {.threads = threads,
                    .calls_per_thread = static_cast<unsigned>(calls_per_thread),
                    .block_mask = static_cast<unsigned>(blocks.size() - 1)}};
}

SiteEvidence device_evidence(const Site& site) {
  std::string text = site.device + ", " + std::string(name_of(site.memory)) + " memory";
  if (site.searched) {
    const bool in_block = is_one_block(site.memory, site.scope);
    text += "; evidence counts ";
    text += site.scope == Scope::system ? "against the host, which is the last thread"
            : in_block                  ? "across warps"
                                        : "across blocks";
  }
  return {site.device.empty() ? "" : "device", text};
}

}  // namespace

BackendDescriptor device_backend(Promise promise) {
  return {.promise = promise,
          .runs_on = RunsOn::device,
          .memories = all_of<Memory>(),
          .scopes = all_of<Scope>(),
          .site_evidence = device_evidence,
          .availability = [](const Platform& found) { return found.device; },
          .open = [](const Target& target, WorkerState& worker_state) -> std::unique_ptr<Executor> {
            return std::make_unique<DeviceExecutor>(target, worker_state);
          },
          .find_device = probe_device};
}

Platform probe_device(const Target& target) {
  return platform_of(open_device(load_module(target), target), target);
}

DeviceExecutor::DeviceExecutor(const Target& target, WorkerState& worker_state)
    : target_(target),
      worker_state_(worker_state),
      module_(load_module(target)),
      info_(open_device(module_, target)) {
  require(module_.start(&info_, &entries_,
                        [](void* entries, const EntryDescription* entry, const HostFunction*) {
                          static_cast<Entries*>(entries)->push_back(entry_of(*entry));
                        }));
  std::fesetenv(FE_DFL_ENV);
  meanings_.attach(
      entries_, [this](EntryIndex entry, CallBytes& call) { apply_meaning(entry, call); },
      Cost::kernel_launch);
  // A driver may compile the kernel at its first launch, and again for a large grid. That must not
  // count against an operation.
  LaunchPlan idle{.threads = std::vector<AtomverifyThread>(info_.shape.workgroup_size),
                  .blocks = {0},
                  .tallies = {{}},
                  .counts = {0}};
  launch(idle);
  const auto workgroups =
      static_cast<unsigned>(platform_of(info_, target_).storm_threads / info_.shape.workgroup_size);
  const DeviceLaunch idle_storm{.workgroups = workgroups,
                                .blocks = table<Bits>(idle.blocks),
                                .storm = {.calls_per_thread = 1}};
  require(module_.launch(&idle_storm));
}

Platform DeviceExecutor::platform() const { return platform_of(info_, target_); }

void DeviceExecutor::launch(LaunchPlan& plan) {
  DeviceLaunch launch{.workgroups = plan.workgroups,
                      .threads = table<const AtomverifyThread>(plan.threads),
                      .calls = table<const Call>(plan.calls),
                      .blocks = table<Bits>(plan.blocks),
                      .replies = table<CallReply>(plan.replies)};
  if (!plan.counts.empty()) {
    launch.tallies = table<const AtomverifyTally>(plan.tallies);
    launch.instances = table<const AtomverifyInstance>(plan.instances);
    launch.counts = table<AtomverifyWord>(plan.counts);
  }
  HostThread host{plan, plan.host_thread.value_or(AtomverifyThread{}), {}};
  if (plan.host_thread) {
    launch.meanwhile = HostThread::run;
    launch.context = &host;
  }
  require(module_.launch(&launch));
  if (plan.host_thread) {
    std::ranges::copy(host.replies, plan.replies.begin() + plan.host_thread->first_reply);
  }
}

void DeviceExecutor::launch_alone(LaunchPlan& plan) {
  plan.threads.resize(info_.shape.workgroup_size);
  plan.threads[0].calls = static_cast<unsigned>(plan.calls.size());
  plan.threads[0].rounds = 1;
  plan.replies.resize(plan.calls.size());
  launch(plan);
}

void DeviceExecutor::apply_meaning(EntryIndex entry, CallBytes& call) {
  const Step step = step_of(entries_, entry, 0, 0);
  LaunchPlan plan{.blocks = std::vector<Bits>(max_type_size / block_size)};
  std::memcpy(plan.blocks.data(), call.value, max_type_size);
  append_call_by_bytes(plan.calls, step, {.entry = entry, .performer = atomverify_by_meaning},
                       call);
  launch_alone(plan);
  const CallReply* records = plan.replies.data();
  read_reply_by_bytes(step, records, call);
}

std::vector<Outcome> DeviceExecutor::run_alone(std::span<const Scenario> scenarios, Pace) {
  std::vector<Outcome> outcomes;
  while (!scenarios.empty()) {
    // One thread runs them all, each in the next frame.
    LaunchPlan plan;
    std::vector<std::size_t> frames;
    for (const Scenario& scenario : scenarios.first(target_.one_at_a_time ? 1 : scenarios.size())) {
      const std::size_t frame = frame_start(scenario, plan.blocks.size());
      if (frame + blocks_in_frame(scenario) > ATOMVERIFY_SHARED_BLOCKS) {
        break;
      }
      for (const Step& step : scenario.steps) {
        append_call(plan.calls, step, std::nullopt, frame);
      }
      plan.blocks.resize(frame + blocks_in_frame(scenario));
      lay_out(scenario, &plan.blocks[frame]);
      frames.push_back(frame);
      worker_state_.include(scenario);
    }
    const auto part = scenarios.first(frames.size());
    scenarios = scenarios.subspan(part.size());
    worker_state_.enter(Activity::race, part.size() == 1 ? part.front() : Scenario{});
    launch_alone(plan);
    worker_state_.leave();

    const CallReply* records = plan.replies.data();
    for (std::size_t i = 0; i < part.size(); ++i) {
      outcomes.push_back({{}, block_at(part[i], &plan.blocks[frames[i]])});
      for (const Step& step : part[i].steps) {
        outcomes.back().replies.push_back(read_reply(step, records));
      }
    }
  }
  return outcomes;
}

Placement DeviceExecutor::placement_of(const Trial& trial) const {
  const Placement widest = widest_placement(target_.device.memory, target_.device.scope);
  // Where a workgroup's threads take turns, they cannot race each other.
  const std::uint64_t odds = info_.shape.threads_take_turns ? 32 : 3;
  const std::uint64_t draw = (trial.timing >> 32) % odds;
  if (trial.for_evidence || draw > 1) {
    return widest;
  }
  return draw == 0 ? Placement::in_warp : Placement::across_warps;
}

std::vector<Tally> DeviceExecutor::race(std::span<const Trial> trials) {
  std::vector<Tally> tallies(trials.size());
  for (const Placement placement : {Placement::in_warp, Placement::across_warps,
                                    Placement::across_workgroups, Placement::against_host}) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (placement_of(trials[i]) == placement) {
        chosen.push_back(i);
      }
    }
    const std::size_t together = target_.one_at_a_time ? 1 : chosen.size();
    for (std::size_t first = 0; first < chosen.size(); first += together) {
      race_in(placement, trials, std::span(chosen).subspan(first, together), tallies);
    }
  }
  return tallies;
}

void DeviceExecutor::race_in(Placement placement, std::span<const Trial> trials,
                             std::span<const std::size_t> chosen, std::span<Tally> tallies) {
  const auto packing = static_cast<Packing>((trials[chosen.front()].timing >> 48) % 3);
  const LaunchStyle style{info_.shape, target_.device.memory, placement, packing};
  const std::vector<Instance> instances = instances_for(trials, chosen, style);
  for (std::span waiting(instances); !waiting.empty();) {
    LaunchPlan plan = plan_launch(trials, waiting, style);
    const Scenario* only = trials[plan.trials.at(0)].scenario;
    bool by_subject = false;
    for (const std::size_t placed : plan.trials) {
      const Trial& trial = trials[placed];
      only = trial.scenario == only ? only : nullptr;
      by_subject = by_subject || !trial.control;
      worker_state_.include(*trial.scenario);
    }
    if (by_subject) {
      worker_state_.enter(Activity::race, only != nullptr ? *only : Scenario{});
    }
    launch(plan);
    worker_state_.leave();
    decode_launch(plan, trials, tallies);
  }
}

StormOutcome DeviceExecutor::storm(const Storm& storm, std::optional<Control> control) {
  std::vector<Call> by_control;
  if (control) {
    std::ranges::transform(storm.calls, std::back_inserter(by_control),
                           [&](const Call& call) { return call_by(call, control); });
  } else {
    worker_state_.enter(Activity::race, outline_of(storm));
  }
  StormOutcome outcome{std::vector<CallReply>(storm.calls.size()), storm.initial};
  DeviceLaunch launch = storm_launch(info_.shape, control ? by_control : storm.calls,
                                     storm.calls_per_thread, {&outcome.final, 1}, outcome.replies);
  launch.storm.uniform =
      std::ranges::all_of(storm.calls, [](const Call& call) { return call.offset == 0; }) ? 1 : 0;
  require(module_.launch(&launch));
  worker_state_.leave();
  return outcome;
}

double DeviceExecutor::time(const Workload& workload) {
  std::vector<Call> calls;
  calls.reserve(workload.operands.size());
  for (Step step = workload.step; const Operands& operands : workload.operands) {
    step.operands = operands;
    calls.push_back(call_of(step));
  }
  std::vector<Bits> blocks(workload.addresses, workload.initial);
  std::vector<CallReply> replies(calls.size());
  double seconds = 0;
  DeviceLaunch launch =
      storm_launch(info_.shape, calls, calls.size() / workload.threads, blocks, replies);
  launch.seconds = &seconds;
  worker_state_.enter(Activity::timing, outline_of(workload));
  require(module_.launch(&launch));
  worker_state_.leave();
  return seconds;
}

}  // namespace atomverify
