/* Work shared among the current scope's threads. */
#pragma once

#include <pthread.h>

#include "base/scope.h"

/* Calls work(context, i) for each i below count, starting them in order, and waits for all. If
 * one call is abandoned, no more start and the caller is abandoned too. */
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);

/* The same, but on this thread alone if the work is on so few records that another would cost more
 * than it saves. A table of step times can hold thousands of such small profiles. */
void parallel_if_large(size_t records, size_t count, void (*work)(void *context, size_t index),
                       void *context);

/* As parallel_for, for two different pieces of work. */
void side_by_side(void (*first)(void *context), void (*second)(void *context), void *context);

/* Takes the lock until cleanup_pop(unlock), for code that may be abandoned while it holds it. */
void lock_until_pop(pthread_mutex_t *lock, struct cleanup *unlock);
