// The program in which `verify init` tries its guesses. It runs each in a process of its own, and
// writes their records to the file that its argument names.
#pragma once

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "atomverify/adapter.hpp"
#include "atomverify/starter/record.hpp"

namespace atomverify::starter {

/// In place of the type of a struct's value, if no operand gives it away.
struct Unknown {};

template <class T>
inline constexpr bool is_number =
    (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) ||
    std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class Cell, class Hint>
using ValueIn = std::conditional_t<
    std::is_scalar_v<Cell>, Cell,
    std::conditional_t<std::is_same_v<Hint, Unknown>,
                       std::conditional_t<sizeof(Cell) == sizeof(long), long, int>, Hint>>;

template <class Cell, class T, class Operand>
constexpr Fit fit_of() {
  if (!is_number<T> || !(is_number<Operand> || std::is_same_v<Operand, Unknown>)) {
    return Fit::not_a_number;
  }
  if (sizeof(Cell) != sizeof(T)) {
    return Fit::other_size;
  }
  const bool holds_all = sizeof(Operand) >= sizeof(T) &&
                         std::is_floating_point_v<Operand> == std::is_floating_point_v<T>;
  return holds_all || std::is_same_v<Operand, Unknown> ? Fit::fits : Fit::narrow_operand;
}

template <class T, class Result>
constexpr ResultKind kind_of() {
  if (std::is_arithmetic_v<Result> && !std::is_same_v<Result, bool> &&
      std::is_floating_point_v<Result> == std::is_floating_point_v<T>) {
    return ResultKind::value;
  }
  return std::is_void_v<Result>                                   ? ResultKind::nothing
         : std::is_arithmetic_v<Result> || std::is_enum_v<Result> ? ResultKind::flag
                                                                  : ResultKind::other;
}

template <class T>
std::uint64_t word_of(T value) {
  return static_cast<std::uint64_t>(to_bits(value));
}

/// Flattened, so that the linker names the trial if something that it calls is missing.
template <class Call, class Cell, class T>
[[gnu::flatten]] void perform(void* cell, Sample& sample) {
  T first = from_bits<T>(sample.first);
  T second = from_bits<T>(sample.second);
  using Result = decltype(Call::call(static_cast<Cell*>(cell), first, second));
  if constexpr (std::is_arithmetic_v<Result> || std::is_enum_v<Result>) {
    const Result result = Call::call(static_cast<Cell*>(cell), first, second);
    sample.result = word_of(static_cast<T>(result));
    sample.flag = static_cast<bool>(result);
  } else {
    Call::call(static_cast<Cell*>(cell), first, second);
  }
  sample.first_afterwards = word_of(first);
  sample.second_afterwards = word_of(second);
}

/// The cell's value and two operands, for each sample.
template <class T>
std::uint64_t sample_value(int sample, int position) {
  constexpr int small[small_samples][3] = {{12, 5, 9}, {5, 12, 3}, {6, 6, 11}, {0, 7, 2},
                                           {9, 4, 9},  {1, 1, 8},  {13, 3, 4}, {7, 2, 7}};
  constexpr std::int64_t high = 0x7172737475767778;
  constexpr std::int64_t integers[][3] = {{high, -high / 3, high / 5},
                                          {high, high, -2},
                                          {high, high >> 8 << 8 | 1, high & 0xffffffff},
                                          {-1, 1, -1},
                                          {0, -1, 3}};
  constexpr double reals[][3] = {
      {2.5, -1.25, 0.1}, {0.1, 0.1, -3.5}, {-0.3, 0.7, -0.3}, {-1.5, -2.5, 1}, {1e12, 0.5, 2}};
  if (sample < small_samples) {
    return word_of(static_cast<T>(small[sample][position]));
  }
  return word_of(std::is_floating_point_v<T>
                     ? static_cast<T>(reals[sample - small_samples][position])
                     : static_cast<T>(integers[sample - small_samples][position]));
}

struct Trial {
  int sample_count;
  Fit fit;
  ValueType type;
  const char* cxx_type;
  bool wrapped;
  ResultKind result_kind;
  unsigned result_size;
  std::uint64_t (*sample_value)(int sample, int position);
  void (*perform)(void* cell, Sample& sample);
};

/// `Call::call(cell, first, second)` makes the call. `Operand` is the declared type of its
/// operands.
template <class Call, class Cell, class Hint, class Operand>
constexpr Trial trial_of(int sample_count) {
  using T = ValueIn<std::remove_cv_t<Cell>, std::remove_cv_t<Hint>>;
  if constexpr (constexpr Fit fit = fit_of<Cell, T, std::remove_cv_t<Operand>>();
                fit != Fit::fits) {
    return {0, fit, {}, "", false, {}, 0, nullptr, nullptr};
  } else {
    using Result = decltype(Call::call(static_cast<Cell*>(nullptr), *static_cast<T*>(nullptr),
                                       *static_cast<T*>(nullptr)));
    return {sample_count,
            fit,
            TypeName<T>::type,
            TypeName<T>::cxx_name,
            !std::is_scalar_v<Cell>,
            kind_of<T, Result>(),
            sizeof(std::conditional_t<std::is_void_v<Result>, T, Result>),
            sample_value<T>,
            perform<Call, Cell, T>};
  }
}

/// Shared with the process that runs the trial.
inline Record* record = nullptr;

inline void take_samples(const Trial& trial) {
  constexpr int filler = 0xa5;
  constexpr int middle = 32;
  const int size = size_of(trial.type);
  for (int index = 0; index < trial.sample_count; ++index) {
    Sample& sample = record->samples[index];
    sample.old = trial.sample_value(index, 0);
    sample.first = trial.sample_value(index, 1);
    sample.second = trial.sample_value(index, 2);
    alignas(2 * middle) static unsigned char memory[2 * middle];
    __builtin_memset(memory, filler, sizeof(memory));
    __builtin_memcpy(memory + middle, &sample.old, size);
    trial.perform(memory + middle, sample);
    __builtin_memcpy(&sample.stored, memory + middle, size);
    __builtin_memset(memory + middle, filler, size);
    sample.neighbours_intact = true;
    for (const unsigned char byte : memory) {
      sample.neighbours_intact = sample.neighbours_intact && byte == filler;
    }
  }
  record->ending = Ending::returned;
}

/// False if no process could be started.
inline bool run_apart(const Trial& trial) {
  *record = {trial.fit,       trial.type,         {},
             trial.wrapped,   trial.result_kind,  trial.result_size,
             Ending::crashed, trial.sample_count, {}};
  snprintf(record->cxx_type, sizeof(record->cxx_type), "%s", trial.cxx_type);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    // A spin ends after its processor time, and a sleep after time enough for a busy machine.
    const itimerval spin{{0, 0}, {0, 200000}};
    setitimer(ITIMER_PROF, &spin, nullptr);
    alarm(5);
    take_samples(trial);
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    return false;
  }
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM)) {
    record->ending = Ending::timed_out;
  }
  return true;
}

/// The list ends with a null.
inline int run_trials(const Trial* const* trials, const char* path) {
  void* shared =
      mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  FILE* file = fopen(path, "wb");
  record = static_cast<Record*>(shared);
  bool written = shared != MAP_FAILED && file != nullptr;
  for (; written && *trials != nullptr; ++trials) {
    written =
        run_apart(**trials) && fwrite(record, sizeof(Record), 1, file) == 1 && fflush(file) == 0;
  }
  if (!written) {
    perror(path);
  }
  // A library's destructors may expect a setup that never ran.
  _exit(written ? 0 : 1);
}

}  // namespace atomverify::starter

#ifdef ATOMVERIFY_EMULATED
extern "C" void atomverify_not_covered(const char*) {
  atomverify::starter::record->ending = atomverify::starter::Ending::not_covered;
  _exit(0);
}
#endif
