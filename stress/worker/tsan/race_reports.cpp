#include "worker/tsan/race_reports.hpp"

#include <fcntl.h>

#include <cstring>
#include <utility>

extern "C" {
void __sanitizer_set_report_fd(void* descriptor);
int __tsan_get_report_data(void* report, const char** kind, int* count, int* stacks, int* accesses,
                           int* locations, int* mutexes, int* threads, int* thread_ids,
                           void** sleep_stack, std::size_t sleep_stack_size);
int __tsan_get_report_mop(void* report, std::size_t index, int* thread, const void** address,
                          int* size, int* writes, int* atomic, const void** stack,
                          std::size_t stack_size);
}

namespace atomverify {
namespace {

/// Filled from within the sanitizer, one report at a time, where nothing may be allocated.
std::array<RaceReport, 64> reports;
std::size_t reported = 0;

}  // namespace

void silence_sanitizer() {
  const std::intptr_t nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  __sanitizer_set_report_fd(reinterpret_cast<void*>(nowhere));  // NOLINT(performance-no-int-to-ptr)
}

std::vector<RaceReport> take_race_reports() {
  return {reports.begin(), reports.begin() + std::exchange(reported, 0)};
}

}  // namespace atomverify

/// A crash is to end the worker by its signal, as in any other.
extern "C" const char* __tsan_default_options() {
  return "symbolize=0 suppress_equal_addresses=0 detect_deadlocks=0 report_signal_unsafe=0 "
         "report_thread_leaks=0 handle_segv=0 handle_sigbus=0 handle_sigfpe=0 atexit_sleep_ms=0";
}

extern "C" void __tsan_on_report(void* report) {
  using namespace atomverify;
  const char* kind = nullptr;
  int accesses = 0;
  int unused = 0;
  __tsan_get_report_data(report, &kind, &unused, &unused, &accesses, &unused, &unused, &unused,
                         &unused, nullptr, 0);
  if (std::strcmp(kind, "data-race") != 0 || accesses != 2 || reported == reports.size()) {
    return;
  }
  RaceReport& race = reports[reported++];
  for (std::size_t i = 0; i < race.size(); ++i) {
    int writes = 0;
    int atomic = 0;
    for (const void*& frame : race[i].stack) {
      frame = nullptr;
    }
    __tsan_get_report_mop(report, i, &unused, &race[i].address, &unused, &writes, &atomic,
                          race[i].stack.data(), race[i].stack.size());
    race[i].action = atomic != 0 ? (writes != 0 ? AccessKind::store : AccessKind::load)
                                 : (writes != 0 ? AccessKind::write : AccessKind::read);
  }
}
