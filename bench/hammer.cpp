#include "hammer.hpp"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <system_error>

#include "host/cores.hpp"
#include "host/host_subject.hpp"
#include "host/team.hpp"
#include "oracle/semantics.hpp"

namespace atomverify::bench {
namespace {

constexpr int threads = 2;
using Steps = std::array<Step, threads>;

/// The total is exact in a float, and does not wrap a narrow integer back to where it began.
constexpr int calls_per_thread = 100'003;

int initial_number(Operation operation) {
  switch (operation) {
    case Operation::sub:
    case Operation::dec: return threads * calls_per_thread;
    case Operation::min:
    case Operation::bit_and: return 127;
    case Operation::mul: return 1;
    default: return 0;
  }
}

/// Chosen so that every order of the two threads' calls leaves the same value.
int operand_number(const Step& step, int thread, int call) {
  switch (step.operation) {
    case Operation::mul:
      // Only unsigned products may wrap.
      return !is_signed(step.type) ? 3 : call < 3 ? 2 : 1;
    case Operation::min:
    case Operation::max:
    case Operation::bit_xor: return 1 + (call + thread) % 100;
    case Operation::bit_and: return 127 - (1 << (call + thread) % 6);
    case Operation::bit_or: return 1 << (call + thread) % 6;
    case Operation::exch:
    case Operation::store: return 1 + call % 100;
    case Operation::inc_wrap:
    case Operation::dec_wrap: return 100;
    default: return 1;
  }
}

/// A CAS that cannot drive a loop swaps the initial zero for one, once.
Operands operands_of(const Step& step, int thread, int call) {
  const Bits operand = number_as(step.type, operand_number(step, thread, call));
  return is_cas(step.operation) ? Operands{0, operand} : Operands{operand, 0};
}

/// A CAS is tested as the loop of a counter, if it tells whether it swapped.
bool counts_by_cas(const Step& step) {
  return is_cas(step.operation) && (reveals_swap(step.form) || step.form == Form::old_value);
}

Bits successor(Step step, Bits value) {
  step.operation = Operation::inc;
  return textbook_effect(step, value).stored;
}

Bits expected_final(const Steps& steps, Bits block) {
  for (Step step : steps) {
    Bits value = step.cell().read(block);
    for (int call = 0; call < calls_per_thread; ++call) {
      step.operands = operands_of(step, step.thread, call);
      value = counts_by_cas(step) ? successor(step, value) : textbook_effect(step, value).stored;
    }
    block = step.cell().write(block, value);
  }
  return block & (steps[0].cell().mask() | steps[1].cell().mask());
}

/// One cell, among zeros.
class LoneCell {
 public:
  explicit LoneCell(Bits value)
      : words_{static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)} {}

  void* address() { return words_.data(); }
  [[nodiscard]] Bits read(Cell cell) const { return cell.read(Bits{words_[1]} << 64 | words_[0]); }

 private:
  alignas(64) std::array<std::atomic<std::uint64_t>, 2> words_;
};

void increment_by_cas(const Step& step, HostFunction cas, LoneCell& memory) {
  for (bool swapped = false; !swapped;) {
    const Bits guess = memory.read(step.cell());
    const Operands operands{guess, successor(step, guess)};
    Reply reply;
    cas.perform(cas.closure, memory.address(), &operands, &reply);
    swapped = reveals_swap(step.form) ? reply.swapped : reply.value == guess;
  }
}

/// Few real tests pin their threads or start them together. Both help this one.
Bits final_of_round(Team& team, const HostSubject& subject, const Steps& steps, Bits initial) {
  LoneCell memory(initial);
  std::atomic<int> arrived = 0;
  team.run(threads, [&](int thread) {
    const Step& step = steps.at(static_cast<std::size_t>(thread));
    const HostFunction function = subject.function_for(step, std::nullopt);
    pin_to(usable_cores().at(static_cast<std::size_t>(thread)));
    for (++arrived; arrived < threads;) {
    }
    for (int call = 0; call < calls_per_thread; ++call) {
      if (counts_by_cas(step)) {
        increment_by_cas(step, function, memory);
      } else {
        const Operands operands = operands_of(step, thread, call);
        Reply reply;
        function.perform(function.closure, memory.address(), &operands, &reply);
      }
    }
  });
  return memory.read(steps[0].cell()) | memory.read(steps[1].cell());
}

/// A round takes milliseconds. One that spins ends by SIGPROF, and one that sleeps by SIGALRM.
void limit_round() {
  const itimerval cpu_time{.it_value = {.tv_sec = 5}};
  setitimer(ITIMER_PROF, &cpu_time, nullptr);
  alarm(60);
}

/// Keeps `result` up to date, so that it outlives a crash.
void hammer_rounds(const std::string& module, Backend backend, std::array<EntryIndex, 2> entries,
                   HammerLimits limits, Hammering& result) {
  const HostSubject subject(module);
  const auto team =
      backend == backend_named("omp") ? make_omp_team(subject.module()) : make_thread_team();
  const Steps steps{step_of(subject.entries(), entries[0], 0, 0),
                    step_of(subject.entries(), entries[1], 1, 0)};
  const Bits initial = number_as(steps[0].type, initial_number(steps[0].operation));
  const Bits expected = expected_final(steps, initial);
  const Stopwatch stopwatch;
  for (int round = 0; round < limits.rounds && result.time < limits.time; ++round) {
    limit_round();
    const bool is_right = final_of_round(*team, subject, steps, initial) == expected;
    result.time = stopwatch.elapsed();
    if (!is_right) {
      result.end = HammerEnd::caught;
      return;
    }
  }
}

}  // namespace

Hammering hammer(const std::string& module, Backend backend, std::array<EntryIndex, 2> entries,
                 HammerLimits limits) {
  static void* const shared =
      mmap(nullptr, sizeof(Hammering), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with the test");
  }
  Hammering& result = *new (shared) Hammering;
  const pid_t child = fork();
  if (child == 0) {
    // An exception goes on to the child's copy of main, which prints it.
    hammer_rounds(module, backend, entries, limits, result);
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || (WIFEXITED(status) && status != 0)) {
    throw std::runtime_error("the usual test could not run");
  }
  if (WIFSIGNALED(status)) {
    const bool timed_out = WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM;
    result.end = timed_out ? HammerEnd::hung : HammerEnd::crashed;
  }
  return result;
}

}  // namespace atomverify::bench
