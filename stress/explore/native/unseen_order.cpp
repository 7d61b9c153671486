#include "explore/native/unseen_order.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "explore/native/machine.hpp"
#include "host/symbols.hpp"
#include "symbol_names.hpp"

namespace atomverify {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

std::string readable_name(const std::string& symbol) {
  const std::string name = demangled(symbol);
  return name.substr(0, name.find('(', 1));
}

/// Those functions of the languages' runtimes that order memory for their caller, and have no hook.
bool is_ordering_function(std::string_view name) {
  return starts_with_any(name,
                         {"sem_", "mtx_", "cnd_", "pthread_barrier_wait", "dlsym", "__kmpc_atomic",
                          "__sync_", "__atomic_", "_ZNSt10_Sp_locker", "_ZNSt28__atomic_futex",
                          "_ZNSt3__15mutex", "_ZNSt3__111__call_once"}) &&
         !starts_with_any(name, {"__atomic_is_lock_free", "__atomic_feraiseexcept"});
}

std::optional<std::string> unseen_order_of_import(const std::string& name) {
  Dl_info home{};
  if (starts_with_any(name,
                      {"__tsan_", "__hwasan_", "__sanitizer_cov_", "__wrap_", "atomverify_"}) ||
      dladdr(dlsym(RTLD_DEFAULT, name.c_str()), &home) == 0) {
    return std::nullopt;
  }
  const std::string library = std::filesystem::path(home.dli_fname).filename();
  const bool is_runtime = starts_with_any(
      library, {"libc.",       "libm.",        "libmvec.",     "libdl.",    "librt.",
                "libpthread.", "ld-",          "linux-vdso",   "libgcc_s.", "libunwind.",
                "libstdc++.",  "libc++",       "libatomic.",   "libgomp.",  "libomp.",
                "libiomp5.",   "libgfortran.", "libquadmath.", "libasan.",  "libubsan."});
  Dl_info worker{};
  dladdr(reinterpret_cast<const void*>(&unseen_order_in), &worker);
  if ((is_runtime || home.dli_fbase == worker.dli_fbase) && !is_ordering_function(name)) {
    return std::nullopt;
  }
  return "it calls " + readable_name(name) + " in " + library;
}

/// What the compiler and the linker add to any module.
bool is_toolchains_own(std::string_view name) {
  return (name.starts_with('_') && !name.starts_with("_Z")) ||
         name.find_first_of(".$") != std::string_view::npos ||
         starts_with_any(name, {"_ZT", "frame_dummy", "register_tm_clones", "deregister_tm_clones",
                                "call_weak_fn", "atexit", "at_quick_exit", "pthread_atfork"});
}

}  // namespace

std::optional<std::string> unseen_order_in(const void* within) {
  if (NativeMachine::subject_has_threads) {
    return "it has started a thread of its own";
  }
  const std::vector<Symbols::Function> functions = Symbols(within).functions();
  std::set<std::uint64_t> announced_units;
  for (const Symbols::Function& function : functions) {
    if (function.unit && function.name.find("atomverify_announced_source") != std::string::npos) {
      announced_units.insert(*function.unit);
    }
  }
  if (announced_units.empty()) {
    return "its assembly could not be announced";
  }
  for (const auto& [name, imported, unit, in_fortran] : functions) {
    if (imported) {
      if (auto cause = unseen_order_of_import(name)) {
        return cause;
      }
    } else if (!(unit && announced_units.contains(*unit)) && !in_fortran &&
               !is_toolchains_own(name)) {
      return "it holds " + readable_name(name) +
             ", which is prebuilt or has assembly that could not be announced";
    }
  }
  return std::nullopt;
}

}  // namespace atomverify
