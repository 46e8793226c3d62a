/* Preloaded into the program, this makes the Nth call of one kind fail, or raises a signal there.
 *     INJECT_CALL    allocation, read, write, rename or thread
 *     INJECT_AT      N, from 1; with 0, the number of such calls is printed at the end
 *     INJECT_SIGNAL  its number; the call then succeeds */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static const char *chosen;
static long chosen_number, chosen_signal;
static atomic_long count;

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void)
{
    chosen_number = setting("INJECT_AT");
    chosen_signal = setting("INJECT_SIGNAL");
    chosen = getenv("INJECT_CALL");
}

__attribute__((destructor)) static void finish(void)
{
    if (!chosen_number)
        fprintf(stderr, "calls: %ld\n", (long)count);
}

static bool fails(const char *call, int error)
{
    if (!chosen || strcmp(call, chosen) != 0 || ++count != chosen_number)
        return false;
    if (chosen_signal)
        raise((int)chosen_signal);
    else
        errno = error;
    return !chosen_signal;
}

void *malloc(size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_malloc(size);
}

void *calloc(size_t number, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_calloc(number, size);
}

void *realloc(void *memory, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : __libc_realloc(memory, size);
}

ssize_t pread64(int descriptor, void *to, size_t size, off64_t offset)
{
    return fails("read", EIO) ? -1 : syscall(SYS_pread64, descriptor, to, size, offset);
}

ssize_t write(int descriptor, const void *from, size_t size)
{
    return descriptor > STDERR_FILENO && fails("write", ENOSPC)
               ? -1
               : syscall(SYS_write, descriptor, from, size);
}

ssize_t pwrite64(int descriptor, const void *from, size_t size, off64_t offset)
{
    return fails("write", ENOSPC) ? -1 : syscall(SYS_pwrite64, descriptor, from, size, offset);
}

int rename(const char *from, const char *to)
{
    return fails("rename", EIO) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument)
{
    __typeof__(pthread_create) *real =
        (__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create");
    return fails("thread", EAGAIN) ? EAGAIN : real(thread, attributes, run, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
