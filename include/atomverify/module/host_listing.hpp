// Turns an adapter into a host module.
#pragma once

#include "atomverify/module/call_sites.hpp"
#include "atomverify/module/operations.hpp"

namespace atomverify::detail {

/// Looks through the wrappers that add an order or a context.
template <class Function, class = void>
inline constexpr bool is_function_pointer = std::is_pointer_v<Function>;
template <class Wrapper>
inline constexpr bool is_function_pointer<Wrapper, std::void_t<decltype(Wrapper::function)>> =
    is_function_pointer<decltype(Wrapper::function)>;

struct Listing {
  void* context;
  OfferEntry offer_entry;

  template <Operation operation, class T, class Function>
  static void perform(void* closure, void* cell, const Operands* operands, Reply* reply) {
    *reply = call<operation, T>(*static_cast<Function*>(closure), cell, *operands);
  }

  /// g++ does not instrument the copy of a struct into or out of a call, so no call may be left.
  template <Operation operation, class T, class Function>
  [[gnu::flatten]] static void perform_by_bytes(void* closure, void* cell, CallBytes* call) {
    call_by_bytes<operation, T>(*static_cast<Function*>(closure), cell, *call);
  }

  template <Operation operation, class T, class Meaning>
  UserMeaning take_meaning(const Meaning& meaning) const {
    const auto apply = [](const void* closure, CallBytes* call) {
      apply_meaning<operation, T>(*static_cast<const Meaning*>(closure), *call);
    };
    return {apply, new Meaning(meaning), checks_domain<operation, T, Meaning>};
  }

  template <Operation operation, class T, class Function>
  static void perform_at(void* closure, void* cell, const Operands* operands, Reply* reply,
                         CallSite site) {
    *reply = call_at<operation, T>(site, *static_cast<Function*>(closure), cell, *operands);
  }

  /// The copy of the lambda lives as long as the worker.
  template <Operation operation, class T, class Function>
  void offer(const Function& function, const EntryDescription& description) const {
    HostFunction erased{nullptr, new Function(function)};
    if constexpr (is_coded_type<T>) {
      erased.perform_by_bytes = perform_by_bytes<operation, T, Function>;
    } else {
      erased.perform = perform<operation, T, Function>;
    }
#if defined(__OPTIMIZE__) && !defined(ATOMVERIFY_NO_CALL_SITES)
    if constexpr (is_function_pointer<Function>) {
      erased.is_pointer = true;
    } else if constexpr (!is_user_type<T> && operation != Operation::fence) {
      erased.perform_at = perform_at<operation, T, Function>;
    }
#endif
    offer_entry(context, &description, &erased);
  }
};

template <void (*adapter)(BasicOperations<Listing>&)>
void start(void* context, OfferEntry offer) {
  if (setup_hook != nullptr) {
    setup_hook();
  }
  Listing listing{context, offer};
  BasicOperations<Listing> operations(listing);
  adapter(operations);
}

#ifdef _OPENMP
// The region is compiled into the module so that it belongs to the subject's OpenMP runtime.
inline int run_parallel(int threads, TeamBody body, void* context) {
  int present = 0;
#pragma omp parallel num_threads(threads)
  {
    __atomic_fetch_add(&present, 1, __ATOMIC_RELAXED);
#pragma omp barrier
    if (__atomic_load_n(&present, __ATOMIC_RELAXED) == threads) {
#pragma omp for schedule(static, 1) nowait
      for (int rank = 0; rank < threads; ++rank) {
        body(context, rank);
      }
    }
  }
  return present;
}
#else
constexpr decltype(HostModule::run_parallel) run_parallel = nullptr;
#endif

#ifdef __clang__
constexpr const char* compiler_version = __VERSION__;
#else
constexpr const char* compiler_version = "GCC " __VERSION__;
#endif

}  // namespace atomverify::detail

#define ATOMVERIFY_EXPORT_MODULE(adapter)                                                          \
  extern "C" [[gnu::visibility("default")]] const ::atomverify::HostModule atomverify_host_module{ \
      ::atomverify::detail::compiler_version, ::atomverify::detail::start<adapter>,                \
      ::atomverify::detail::run_parallel, &::atomverify::detail::launcher_hook};
