// A library's own way to start its workers, and the context that it gives to each of them.
#pragma once

#include <utility>

#include "atomverify/module/abi.hpp"

namespace atomverify::detail {

/// ATOMVERIFY_LAUNCHER specialises it for void.
template <class>
struct LauncherContext {
  using type = void;
};

/// Void without a launcher. It depends on `Function` so that it is looked up late.
template <class Function>
using ContextFor =
    typename LauncherContext<std::conditional_t<sizeof(Function) != 0, void, Function>>::type;

/// Set by ATOMVERIFY_LAUNCHER.
[[gnu::visibility("hidden")]] inline Launcher launcher_hook = nullptr;

#ifdef ATOMVERIFY_HOST

/// The calling worker's context, which `next` replaces if it is set. Exploration need not see it.
[[gnu::visibility("hidden"), gnu::noinline, gnu::no_sanitize_thread]] inline void* worker_context(
    const void* next = nullptr) {
  static thread_local const void* context = nullptr;
  context = next != nullptr ? next : context;
  return const_cast<void*>(context);
}

/// The launcher's `body`. It is trivially copyable, as a kernel's argument must be.
template <class Context>
struct WorkerBody {
  LaunchedBody body;
  void* closure;

  template <class Rank>
  void operator()(const Context& context, Rank rank) const {
    worker_context(__builtin_addressof(context));
    body(closure, static_cast<std::int64_t>(rank));
  }
};

template <class Context, void (*launcher)(int, WorkerBody<Context>)>
void launch(int workers, LaunchedBody body, void* closure) {
  launcher(workers, {body, closure});
}

/// Gives a function the calling worker's context as its first argument.
template <class Function>
struct InContext {
  using Context = std::remove_reference_t<ContextFor<Function>>;
  Function function;

  template <class... Arguments>
  __attribute__((always_inline)) auto operator()(Arguments&&... arguments)
      -> decltype(function(std::declval<Context&>(), arguments...)) {
    return function(*static_cast<Context*>(worker_context()), arguments...);
  }
};

#define ATOMVERIFY_DEFINE_LAUNCHER(Context)                                   \
  using AtomverifyContext = Context;                                          \
  template <>                                                                 \
  struct atomverify::detail::LauncherContext<void> {                          \
    using type = ::AtomverifyContext;                                         \
  };                                                                          \
  using AtomverifyBody = ::atomverify::detail::WorkerBody<AtomverifyContext>; \
  static void atomverify_launcher(int, AtomverifyBody);                       \
  [[maybe_unused]] static const auto atomverify_launcher_hook =               \
      ::atomverify::detail::launcher_hook =                                   \
          ::atomverify::detail::launch<AtomverifyContext, atomverify_launcher>;

#else

template <class Function>
struct InContext;

#define ATOMVERIFY_DEFINE_LAUNCHER(Context)                                                      \
  static_assert(false,                                                                           \
                "atomverify: ATOMVERIFY_LAUNCHER is for the backends omp and threads; on a GPU " \
                "backend verify starts the threads itself");                                     \
  using AtomverifyBody = void (*)(...);

#endif

/// The function as the harness calls it.
template <class Function>
using Launched =
    std::conditional_t<std::is_void_v<ContextFor<Function>>, Function, InContext<Function>>;

}  // namespace atomverify::detail
