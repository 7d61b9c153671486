// The linker sends an instrumented subject's lock calls here. Each still takes the real lock, but
// in a run it first waits for a turn at which that cannot block. The OpenMP runtimes are not
// instrumented, so ThreadSanitizer is told what their locks order.

#include <dlfcn.h>
#include <pthread.h>

#include "explore/execution.hpp"
#include "hooks/sanitizer_abi.hpp"

namespace atomverify {
namespace {

enum class Attempt : std::uint8_t { waits, tries };

struct LockCall {
  const void* lock;
  const void* code;
  LockMode mode = LockMode::exclusive;
  Attempt attempt = Attempt::waits;
};

LockState& await_turn(const Execution::Participant& seat, AccessKind action, const LockCall& call) {
  LockState& state = seat.execution->state_of(call.lock);
  seat.execution->reach(*seat.player, {.action = action,
                                       .may_fail = call.attempt == Attempt::tries,
                                       .mode = call.mode,
                                       .size = LockState::state_size,
                                       .address = &state,
                                       .code = call.code});
  return state;
}

/// `take` returns 0 if it took the lock, and so does this.
template <class Take, class Release>
int take_lock(const LockCall& call, Take take, Release release) {
  const Execution::Participant seat = Execution::seat;
  if (seat.player == nullptr) {
    return take();
  }
  LockState& state = await_turn(seat, AccessKind::lock, call);
  const int refusal = take();
  if (refusal == 0) {
    state.take(seat.player->thread, call.mode);
    seat.player->held.push_back({&state, release});
  }
  return refusal;
}

void before_release(const LockCall& call) {
  if (const Execution::Participant seat = Execution::seat; seat.player != nullptr) {
    LockState& state = await_turn(seat, AccessKind::unlock, call);
    state.release();
    auto& held = seat.player->held;
    if (const auto own = std::ranges::find(held, &state, &Player::HeldLock::state);
        own != held.end()) {
      held.erase(own);
    }
  }
}

/// A mutex that checks for errors refuses its owner, and so does not block it either.
LockMode mode_of(const pthread_mutex_t* mutex) {
  const int kind = mutex->__data.__kind & 3;
  return kind == PTHREAD_MUTEX_RECURSIVE || kind == PTHREAD_MUTEX_ERRORCHECK ? LockMode::recursive
                                                                             : LockMode::exclusive;
}

/// A function of whichever OpenMP runtime the caller's module is linked to.
template <class Function>
Function* runtime_function(const char* name, const void* caller) {
  Dl_info module{};
  dladdr(caller, &module);
  return reinterpret_cast<Function*>(dlsym(dlopen(module.dli_fname, RTLD_NOW | RTLD_NOLOAD), name));
}

/// `take` returns whether it took the lock, unless it always does.
template <class Take, class Release>
void take_omp_lock(const LockCall& call, Take take, Release release) {
  const auto take_and_tell = [&] {
    if constexpr (std::is_void_v<decltype(take())>) {
      take();
    } else if (take() == 0) {
      return 1;
    }
    __tsan_acquire(const_cast<void*>(call.lock));
    return 0;
  };
  take_lock(call, take_and_tell, release);
}

void before_omp_release(const LockCall& call) {
  before_release(call);
  __tsan_release(const_cast<void*>(call.lock));
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

#define CALLER __builtin_return_address(0)

// A hook's name is written out, because the build reads the names from this file.
#define PTHREAD_TAKE(hook, take, release, Lock, mode, attempt)                       \
  int hook(Lock* lock) {                                                             \
    return take_lock(                                                                \
        {const_cast<std::remove_cv_t<Lock>*>(lock), CALLER, mode, Attempt::attempt}, \
        [lock] { return take(lock); }, [lock] { release(lock); });                   \
  }

#define PTHREAD_RELEASE(hook, release, Lock)                             \
  int hook(Lock* lock) {                                                 \
    before_release({const_cast<std::remove_cv_t<Lock>*>(lock), CALLER}); \
    return release(lock);                                                \
  }

#define UNWRAPPED(hook) (&#hook[sizeof("__wrap_") - 1])

#define OMP_TAKE(hook, release_name, parameters, arguments, lock, mode)                       \
  void hook parameters {                                                                      \
    static const auto take = runtime_function<void parameters>(UNWRAPPED(hook), CALLER);      \
    static const auto release = runtime_function<void parameters>(#release_name, CALLER);     \
    take_omp_lock(                                                                            \
        {lock, CALLER, LockMode::mode}, [=] { take arguments; }, [=] { release arguments; }); \
  }

#define OMP_TRY(hook, release_name, mode)                                                   \
  int hook(void* lock) {                                                                    \
    static const auto take = runtime_function<int(void*)>(UNWRAPPED(hook), CALLER);         \
    static const auto release = runtime_function<void(void*)>(#release_name, CALLER);       \
    int depth = 0;                                                                          \
    take_omp_lock(                                                                          \
        {lock, CALLER, LockMode::mode, Attempt::tries}, [&] { return depth = take(lock); }, \
        [lock] { release(lock); });                                                         \
    return depth;                                                                           \
  }

#define OMP_RELEASE(hook, parameters, arguments, lock)                                      \
  void hook parameters {                                                                    \
    static const auto release = runtime_function<void parameters>(UNWRAPPED(hook), CALLER); \
    before_omp_release({lock, CALLER});                                                     \
    release arguments;                                                                      \
  }

namespace {
// Stand for the two locks that libgomp keeps to itself.
std::uint64_t unnamed_critical;
std::uint64_t atomic_fallback;
}  // namespace

extern "C" {

// clang-format off
PTHREAD_TAKE(__wrap_pthread_mutex_lock, pthread_mutex_lock, pthread_mutex_unlock,
             pthread_mutex_t, mode_of(lock), waits)
PTHREAD_TAKE(__wrap_pthread_mutex_trylock, pthread_mutex_trylock, pthread_mutex_unlock,
             pthread_mutex_t, mode_of(lock), tries)
PTHREAD_RELEASE(__wrap_pthread_mutex_unlock, pthread_mutex_unlock, pthread_mutex_t)

PTHREAD_TAKE(__wrap_pthread_spin_lock, pthread_spin_lock, pthread_spin_unlock,
             pthread_spinlock_t, LockMode::exclusive, waits)
PTHREAD_TAKE(__wrap_pthread_spin_trylock, pthread_spin_trylock, pthread_spin_unlock,
             pthread_spinlock_t, LockMode::exclusive, tries)
PTHREAD_RELEASE(__wrap_pthread_spin_unlock, pthread_spin_unlock, pthread_spinlock_t)

PTHREAD_TAKE(__wrap_pthread_rwlock_wrlock, pthread_rwlock_wrlock, pthread_rwlock_unlock,
             pthread_rwlock_t, LockMode::exclusive, waits)
PTHREAD_TAKE(__wrap_pthread_rwlock_trywrlock, pthread_rwlock_trywrlock, pthread_rwlock_unlock,
             pthread_rwlock_t, LockMode::exclusive, tries)
PTHREAD_TAKE(__wrap_pthread_rwlock_rdlock, pthread_rwlock_rdlock, pthread_rwlock_unlock,
             pthread_rwlock_t, LockMode::shared, waits)
PTHREAD_TAKE(__wrap_pthread_rwlock_tryrdlock, pthread_rwlock_tryrdlock, pthread_rwlock_unlock,
             pthread_rwlock_t, LockMode::shared, tries)
PTHREAD_RELEASE(__wrap_pthread_rwlock_unlock, pthread_rwlock_unlock, pthread_rwlock_t)

OMP_TAKE(__wrap_omp_set_lock, omp_unset_lock, (void* lock), (lock), lock, exclusive)
OMP_TRY(__wrap_omp_test_lock, omp_unset_lock, exclusive)
OMP_RELEASE(__wrap_omp_unset_lock, (void* lock), (lock), lock)
OMP_TAKE(__wrap_omp_set_nest_lock, omp_unset_nest_lock, (void* lock), (lock), lock, recursive)
OMP_TRY(__wrap_omp_test_nest_lock, omp_unset_nest_lock, recursive)
OMP_RELEASE(__wrap_omp_unset_nest_lock, (void* lock), (lock), lock)

OMP_TAKE(__wrap_GOMP_critical_start, GOMP_critical_end, (), (), &unnamed_critical, exclusive)
OMP_RELEASE(__wrap_GOMP_critical_end, (), (), &unnamed_critical)
OMP_TAKE(__wrap_GOMP_critical_name_start, GOMP_critical_name_end, (void* name), (name), name, exclusive)
OMP_RELEASE(__wrap_GOMP_critical_name_end, (void* name), (name), name)
OMP_TAKE(__wrap_GOMP_atomic_start, GOMP_atomic_end, (), (), &atomic_fallback, exclusive)
OMP_RELEASE(__wrap_GOMP_atomic_end, (), (), &atomic_fallback)

OMP_TAKE(__wrap___kmpc_critical, __kmpc_end_critical,
         (void* where, int thread, void* name), (where, thread, name), name, exclusive)
// The function that ends it takes no hint, and ignores the extra argument.
OMP_TAKE(__wrap___kmpc_critical_with_hint, __kmpc_end_critical,
         (void* where, int thread, void* name, unsigned hint), (where, thread, name, hint), name, exclusive)
OMP_RELEASE(__wrap___kmpc_end_critical, (void* where, int thread, void* name), (where, thread, name), name)
// clang-format on
}
