/* A scope owns the memory of one piece of work, and ends that work early when memory runs out or
 * the user cancels. Code that runs inside one therefore needs no allocation checks and no
 * destructors. Anything else that it holds (a descriptor, a lock) needs a cleanup. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Shared with whoever watches or stops the work. */
struct progress {
    atomic_bool cancelled;
    atomic_uint_least64_t bytes_read, bytes_written;
};

enum outcome { OUTCOME_DONE, OUTCOME_NO_MEMORY, OUTCOME_CANCELLED };

struct scope;

/* Returns NULL when out of memory. `progress` may be NULL. */
struct scope *scope_create(unsigned threads, struct progress *progress);
/* Frees everything that was allocated inside the scope. */
void scope_destroy(struct scope *scope);
/* Calls work(argument) inside the scope. Several threads may be in one scope. */
enum outcome scope_run(struct scope *scope, void (*work)(void *), void *argument);
const char *outcome_text(enum outcome outcome);

/* The rest is for use inside scope_run. */

struct scope *scope_current(void);
unsigned scope_threads(void);
/* Only while no other thread is in the scope. */
void scope_set_threads(unsigned threads);
/* Runs the pending cleanups and returns from the innermost scope_run. */
_Noreturn void scope_abandon(enum outcome why);
/* Counts progress, and abandons the work if it has been cancelled. */
void scope_report(size_t bytes_read, size_t bytes_written);

/* Whether the system has failed to give bytes that a file may well hold, as a bad disk or a lost
 * server does. That is not damage: another try may succeed. */
void scope_note_failed_read(void);
bool scope_has_failed_read(void);

/* One thing that is released when the scope is destroyed. Scopes that are created inside it from
 * then on see it too, and must end first. NULL if there is none. */
void scope_attach(void *attachment, void (*release)(void *));
void *scope_attachment(void);

struct cleanup {
    void (*run)(void *);
    void *argument;
    struct cleanup *outer;
};

/* Cleanups nest. Each runs once: at its cleanup_pop, or when the work is abandoned. */
void cleanup_push(struct cleanup *cleanup, void (*run)(void *), void *argument);
void cleanup_pop(struct cleanup *cleanup);

/* A scope for part of the work, which lasts until cleanup_pop(destruction). */
struct scope *scope_begin(unsigned threads, struct cleanup *destruction);
/* If that work ends early, so does the caller's. */
void scope_run_or_abandon(struct scope *scope, void (*work)(void *), void *argument);
/* What was allocated inside the idle scope becomes the current one's. */
void scope_absorb(struct scope *inner);

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* The address of a copy of the value that lasts as long as the scope. */
#define lasting(...)                                                                               \
    __extension__({                                                                                \
        __auto_type value_ = (__VA_ARGS__);                                                        \
        (__typeof__(value_) *)memory_copy(&value_, 1, sizeof value_);                              \
    })
/* Optional: gives memory back before the scope ends. */
void memory_release(void *memory);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
