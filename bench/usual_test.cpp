// The test that atomics libraries usually ship, as a baseline for the corpus: two threads repeat
// one operation on one cell with small positive operands, and only the final value is checked.
// Prints `missed`, or `caught`, `hung` or `crashed` with the operation.

#include <fmt/format.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <system_error>

#include "adapter/build.hpp"
#include "host/cores.hpp"
#include "host/host_subject.hpp"
#include "host/team.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

constexpr int error_status = 2;
constexpr int threads = 2;
constexpr int rounds = 10;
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

Bits expected_final(Step step, Bits value) {
  for (int thread = 0; thread < threads; ++thread) {
    for (int call = 0; call < calls_per_thread; ++call) {
      step.operands = operands_of(step, thread, call);
      value = counts_by_cas(step) ? successor(step, value) : textbook_effect(step, value).stored;
    }
  }
  return value;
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
Bits hammer(Team& team, const Step& step, HostFunction function, Bits initial) {
  LoneCell memory(initial);
  std::atomic<int> arrived = 0;
  team.run(threads, [&](int thread) {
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
  return memory.read(step.cell());
}

/// A round takes milliseconds. One that spins ends by SIGPROF, and one that sleeps by SIGALRM.
void limit_round() {
  const itimerval cpu_time{.it_value = {.tv_sec = 5}};
  setitimer(ITIMER_PROF, &cpu_time, nullptr);
  alarm(60);
}

bool ends_right(const HostSubject& subject, const Step& step) {
  const auto team = make_omp_team(subject.module());
  const Bits initial = number_as(step.type, initial_number(step.operation));
  const Bits expected = expected_final(step, initial);
  for (int round = 0; round < rounds; ++round) {
    limit_round();
    if (hammer(*team, step, subject.function_for(step, std::nullopt), initial) != expected) {
      return false;
    }
  }
  return true;
}

/// Tests in a child process, which may hang or crash. Returns how it failed, if it did.
std::optional<std::string_view> failure_of(const HostSubject& subject, const Step& step) {
  constexpr int wrong_final = 10;
  const pid_t child = fork();
  if (child == 0) {
    // An exception goes on to the child's copy of main, which prints it.
    _exit(ends_right(subject, step) ? 0 : wrong_final);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    throw std::system_error(errno, std::generic_category(), "cannot run the test's process");
  }
  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM ? "hung" : "crashed";
  }
  switch (WEXITSTATUS(status)) {
    case 0: return std::nullopt;
    case wrong_final: return "caught";
    case error_status: throw std::runtime_error("the test could not run");
    default: return "crashed";
  }
}

std::string verdict_on(const HostSubject& subject) {
  for (std::size_t index = 0; index < subject.entries().size(); ++index) {
    const Step step = step_of(subject.entries(), static_cast<EntryIndex>(index), 0, 0);
    if (const auto failure = failure_of(subject, step)) {
      return fmt::format("{}: {} on {}", *failure, name_of(step.operation), name_of(step.type));
    }
  }
  return "missed";
}

}  // namespace
}  // namespace atomverify

int main(int argc, char** argv) try {
  using namespace atomverify;
  if (argc != 2) {
    throw std::runtime_error("usage: bench-usual-test ADAPTER");
  }
  if (usable_cores().size() < threads) {
    throw std::runtime_error("this benchmark needs two cores");
  }
  const AdapterOptions options{.file = argv[1], .directory = std::filesystem::current_path()};
  const HostSubject subject(build_adapter(options, {.backend = Backend::omp}).path);
  std::puts(verdict_on(subject).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return atomverify::error_status;
}
