// Two first callers both initialise the mutex, and the second does so while the first holds it.
// Seen in HTTrack PR 321.
#include <pthread.h>

#include "../common.hpp"

pthread_mutex_t mutex;
std::atomic<bool> is_set_up;
std::once_flag once;

int fetch_add(int* cell, int addend) {
  if (fixed) {
    std::call_once(once, pthread_mutex_init, &mutex, nullptr);
  } else if (!is_set_up) {
    pthread_mutex_init(&mutex, nullptr);
    is_set_up = true;
  }
  pthread_mutex_lock(&mutex);
  const int old = plain_add(cell, addend);
  pthread_mutex_unlock(&mutex);
  return old;
}

ATOMVERIFY_ADAPTER(ops) { ops.add<int>(fetch_add); }
