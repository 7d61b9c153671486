// Hooks for locks and condition variables. Each still takes the real lock, but in a run it is
// chosen only when that cannot block. The OpenMP runtimes are not instrumented, so ThreadSanitizer
// is told what their locks order.

#include <pthread.h>

#include "explore/native/hooks/hooks.hpp"

namespace atomverify {
namespace {

enum class Attempt : std::uint8_t { waits, tries };

struct LockCall {
  const void* lock;
  const void* code;
  LockMode mode = LockMode::exclusive;
  Attempt attempt = Attempt::waits;
};

/// Returns when the call is to happen, with the lock's mirror if the scheduler still has a say.
LockState* announce_lock(AccessKind action, const LockCall& call) {
  ExploredThread* thread = scheduled_thread();
  if (thread == nullptr) {
    if (action == AccessKind::unlock) {
      announce({.action = action, .location = location_of(call.lock, 1)});
    }
    return nullptr;
  }
  LockState& state = thread->machine.state_of(call.lock);
  announce({.action = action,
            .may_fail = call.attempt == Attempt::tries,
            .mode = call.mode,
            .location = location_of(&state, LockState::state_size),
            .code = call.code});
  return thread->machine.runs_freely() ? nullptr : &state;
}

/// `take` returns 0 if it took the lock, and so does this.
template <class Take, class Release>
int take_lock(const LockCall& call, Take take, Release release) {
  LockState* state = announce_lock(AccessKind::lock, call);
  if (state == nullptr) {
    return call.attempt == Attempt::waits ? block_in(ExploredThread::Blocked::on_a_lock, take)
                                          : take();
  }
  const int refusal = take();
  if (ExploredThread& thread = *ExploredThread::current; refusal == 0) {
    state->take(thread.id, call.mode);
    thread.held.push_back({state, release});
  }
  return refusal;
}

/// A lock with a time limit is one that is tried: no other thread runs while it waits.
template <class Try, class Take>
int take_in_time(Try try_to_take, Take take) {
  const int refusal = try_to_take();
  if (refusal != EBUSY) {
    return refusal;
  }
  return times_out_at_once() ? ETIMEDOUT : take();
}

void before_release(const LockCall& call) {
  if (LockState* state = announce_lock(AccessKind::unlock, call)) {
    ExploredThread& thread = *ExploredThread::current;
    state->release();
    if (const auto own = std::ranges::find(thread.held, state, &ExploredThread::HeldLock::state);
        own != thread.held.end()) {
      thread.held.erase(own);
    }
  }
}

/// A mutex that checks for errors refuses its owner, and so does not block it either.
LockMode mode_of(const pthread_mutex_t* mutex) {
  const int kind = mutex->__data.__kind & 3;
  return kind == PTHREAD_MUTEX_RECURSIVE || kind == PTHREAD_MUTEX_ERRORCHECK ? LockMode::recursive
                                                                             : LockMode::exclusive;
}

/// In a search, the wait ends at once: by its time limit, or else for no reason. Who would wake
/// whom is not modelled.
template <class Wait>
int wait_on_condition(pthread_mutex_t* mutex, const void* code, bool timed, Wait wait) {
  const auto really_wait = [&] {
    if (timed) {
      return times_out_at_once() ? ETIMEDOUT : wait();
    }
    const ExploredThread* thread = ExploredThread::current;
    return thread != nullptr && !thread->machine.is_real()
               ? 0
               : block_in(ExploredThread::Blocked::on_a_signal, wait);
  };
  ExploredThread* thread = scheduled_thread();
  if (thread == nullptr) {
    return really_wait();
  }
  thread->machine.note(BlindSpot::condition_variable, *thread);
  before_release({mutex, code});
  const int result = really_wait();
  pthread_mutex_unlock(mutex);
  // Its own instruction, as far as the spin rules can tell.
  take_lock(
      {mutex, static_cast<const char*>(code) - 1, mode_of(mutex)},
      [mutex] { return pthread_mutex_lock(mutex); }, [mutex] { pthread_mutex_unlock(mutex); });
  return result;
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
  // Before OpenMP 5, each end of a lock or a critical section implies a full flush.
  if (take_lock(call, take_and_tell, release) == 0) {
    announce_fence(MemoryOrder::seq_cst);
  }
}

/// Making a lock is a plain write, which frees it.
void before_making(const volatile void* lock, const void* code) {
  announce({.action = AccessKind::write, .location = location_of(lock, sizeof(int)), .code = code});
}

void before_omp_release(const LockCall& call) {
  announce_fence(MemoryOrder::seq_cst);
  before_release(call);
  __tsan_release(const_cast<void*>(call.lock));
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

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

#define PTHREAD_TIMED(timed_hook, clock_hook, clock_take, try_take, release, Lock, mode)     \
  int clock_hook(Lock* lock, clockid_t clock, const timespec* limit) {                       \
    const auto take = [=] {                                                                  \
      return take_in_time([=] { return try_take(lock); },                                    \
                          [=] { return clock_take(lock, clock, limit); });                   \
    };                                                                                       \
    return take_lock({lock, CALLER, mode, Attempt::tries}, take, [lock] { release(lock); }); \
  }                                                                                          \
  int timed_hook(Lock* lock, const timespec* limit) {                                        \
    return on_behalf_of(CALLER, [=] { return clock_hook(lock, CLOCK_REALTIME, limit); });    \
  }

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

#define PTHREAD_MAKE(hook, make, Lock, Attributes) \
  int hook(Lock* lock, Attributes attributes) {    \
    before_making(lock, CALLER);                   \
    return make(lock, attributes);                 \
  }

#define OMP_MAKE(hook)                                                               \
  void hook(void* lock) {                                                            \
    static const auto make = runtime_function<void(void*)>(UNWRAPPED(hook), CALLER); \
    before_making(lock, CALLER);                                                     \
    make(lock);                                                                      \
  }

namespace {
// Stand for the two locks that libgomp keeps to itself.
std::uint64_t unnamed_critical;
std::uint64_t atomic_fallback;
}  // namespace

extern "C" {

// clang-format off
PTHREAD_MAKE(__wrap_pthread_mutex_init, pthread_mutex_init, pthread_mutex_t, const pthread_mutexattr_t*)
PTHREAD_MAKE(__wrap_pthread_spin_init, pthread_spin_init, pthread_spinlock_t, int)
PTHREAD_MAKE(__wrap_pthread_rwlock_init, pthread_rwlock_init, pthread_rwlock_t, const pthread_rwlockattr_t*)
OMP_MAKE(__wrap_omp_init_lock)
OMP_MAKE(__wrap_omp_init_nest_lock)

PTHREAD_TAKE(__wrap_pthread_mutex_lock, pthread_mutex_lock, pthread_mutex_unlock,
             pthread_mutex_t, mode_of(lock), waits)
PTHREAD_TAKE(__wrap_pthread_mutex_trylock, pthread_mutex_trylock, pthread_mutex_unlock,
             pthread_mutex_t, mode_of(lock), tries)
PTHREAD_TIMED(__wrap_pthread_mutex_timedlock, __wrap_pthread_mutex_clocklock, pthread_mutex_clocklock,
              pthread_mutex_trylock, pthread_mutex_unlock, pthread_mutex_t, mode_of(lock))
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
PTHREAD_TIMED(__wrap_pthread_rwlock_timedwrlock, __wrap_pthread_rwlock_clockwrlock, pthread_rwlock_clockwrlock,
              pthread_rwlock_trywrlock, pthread_rwlock_unlock, pthread_rwlock_t, LockMode::exclusive)
PTHREAD_TIMED(__wrap_pthread_rwlock_timedrdlock, __wrap_pthread_rwlock_clockrdlock, pthread_rwlock_clockrdlock,
              pthread_rwlock_tryrdlock, pthread_rwlock_unlock, pthread_rwlock_t, LockMode::shared)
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

int __wrap_pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return wait_on_condition(mutex, CALLER, false,
                           [=] { return pthread_cond_wait(condition, mutex); });
}

int __wrap_pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                  const timespec* limit) {
  return wait_on_condition(mutex, CALLER, true,
                           [=] { return pthread_cond_timedwait(condition, mutex, limit); });
}

int __wrap_pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                  clockid_t clock, const timespec* limit) {
  return wait_on_condition(mutex, CALLER, true,
                           [=] { return pthread_cond_clockwait(condition, mutex, clock, limit); });
}

// std::condition_variable::wait.
void __wrap__ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE(
    std::condition_variable* condition, std::unique_lock<std::mutex>* lock) {
  on_behalf_of(CALLER, [=] {
    return __wrap_pthread_cond_wait(condition->native_handle(), lock->mutex()->native_handle());
  });
}
}
