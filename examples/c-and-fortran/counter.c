/* A C library with a fault: max takes a lock that add ignores. */
#include "counter.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int counter_fetch_add(int* cell, int value) { return atomic_fetch_add((_Atomic int*)cell, value); }

int counter_fetch_max(int* cell, int value) {
  pthread_mutex_lock(&lock);
  const int old = *cell;
  *cell = value > old ? value : old;
  pthread_mutex_unlock(&lock);
  return old;
}
