/* host_syscall.data (perf trace) and host_pthreadcall.data (ltrace). Neither clock is tied to
 * ours, so the first call of each is placed at the start of the capture. */
#include "read/decode/sampling.h"

/* The system calls that can block or that change a mapping: those that the vendor shows. */
static const char SHOWN[] =
    "accept acct alarm arch_prctl bind bpf brk chroot connect copy_file_range creat dup epoll_ctl "
    "epoll_pwait epoll_wait fallocate fcntl fdatasync flock fork fsync futex ioctl ioperm iopl "
    "kill listen membarrier mlock mmap mount move_pages mprotect mq_ mremap msgctl msgget msgrcv "
    "msgsnd munmap nanosleep nfsservctl open pause pipe pivot_root poll prctl ptrace read reboot "
    "recv seccomp select semctl semget semop semtimedop send shmat shmctl shmdt shmget shutdown "
    "sigaction sigqueueinfo sigsuspend sigtimedwait socket splice swapoff swapon sync sysctl "
    "sched_yield tee truncate unshare uselib vhangup wait write";

struct tracer_origins {
    bool has_origin[2];
    int64_t origin[2]; /* the first time of each tool, in its own nanoseconds */
};

static bool is_shown(const char *name, size_t length)
{
    for (const char *word = SHOWN; *word;) {
        size_t letters = strcspn(word, " ");
        if (memmem(name, length, word, letters))
            return true;
        word += letters + (word[letters] == ' ');
    }
    return false;
}

/* A decimal number of units of 10^digits nanoseconds, exactly: a double is too short. */
static bool scan_nanoseconds(const char **text, unsigned digits, int64_t *nanoseconds)
{
    uint64_t value;
    if (!scan_unsigned(text, &value))
        return false;
    *text += **text == '.';
    for (; digits; digits--) {
        if (value > INT64_MAX / 40)
            return false;
        value = value * 10 + (**text >= '0' && **text <= '9' ? (uint64_t)(*(*text)++ - '0') : 0);
    }
    *text += strspn(*text, "0123456789");
    *nanoseconds = (int64_t)value;
    return true;
}

static instant place(struct decoding *decoding, bool is_ltrace, int64_t time)
{
    struct tracer_origins *state = decoding->state;
    if (!state->has_origin[is_ltrace])
        state->origin[is_ltrace] = time;
    state->has_origin[is_ltrace] = true;
    return decoding->folder->span.start + (time - state->origin[is_ltrace]);
}

static void add_call(struct decoding *decoding, struct interval span, uint64_t thread,
                     const char *name, size_t length)
{
    decoding->latest = MAX(decoding->latest, span.end);
    array_push(
        &decoding->records->os_calls,
        (struct os_call){span, (uint32_t)thread, text_add_bytes(decoding->texts, name, length)});
}

/* "START (DURATION ms): [PROGRAM/THREAD] NAME(...". A call that was interrupted has no duration. */
static void read_system_call(struct decoding *decoding, const char *at)
{
    int64_t start, duration;
    uint64_t thread = decoding->setup->pid;
    if (!scan_nanoseconds(&at, 6, &start) || !starts_with(at, " (") ||
        (at += 2, !scan_nanoseconds(&at, 6, &duration)) || !starts_with(at, " ms): "))
        return;
    start = place(decoding, false, start);
    at += strlen(" ms): ");
    const char *end = at + strcspn(at, "("), *slash = memrchr(at, '/', (size_t)(end - at));
    if (slash && (slash++, scan_unsigned(&slash, &thread)))
        at = slash;
    const char *blank = memrchr(at, ' ', (size_t)(end - at));
    at = blank ? blank + 1 : at;
    if (is_shown(at, (size_t)(end - at)))
        add_call(decoding, (struct interval){start, start + MIN(duration, INT64_MAX / 16)}, thread,
                 at, (size_t)(end - at));
}

/* "[pid THREAD] START LIBRARY->NAME(...) = RESULT <DURATION>", or "<... NAME resumed>". */
static void read_library_call(struct decoding *decoding, const char *at)
{
    const char *timing = strrchr(at, '<');
    int64_t start, duration;
    uint64_t thread;
    if (!timing || (timing++, !scan_nanoseconds(&timing, 9, &duration)) ||
        !scan_unsigned(&at, &thread) || *at++ != ']' || !scan_nanoseconds(&at, 9, &start))
        return;
    start = place(decoding, true, start);
    const char *arrow = strstr(at, "->");
    const char *name = starts_with(at, " <... ") ? at + strlen(" <... ")
                       : arrow                   ? arrow + 2
                                                 : at + strspn(at, " ");
    if (!starts_with(name, "pthread_once"))
        add_call(decoding, (struct interval){start, start + MIN(duration, INT64_MAX / 16)}, thread,
                 name, strcspn(name, "( "));
}

/* Both tools also print lines that are no calls, so other lines are not damage. */
static void read_line(struct decoding *decoding, char *line, size_t length)
{
    (void)length;
    if (starts_with(line, "[pid "))
        read_library_call(decoding, line + strlen("[pid "));
    else
        read_system_call(decoding, line);
}

const struct kind OS_CALLS = {.stems = {"host_syscall.data", "host_pthreadcall.data"},
                              .sides = ON_HOST,
                              .loss = "OS runtime calls are missing",
                              .read_line = read_line,
                              .state_bytes = sizeof(struct tracer_origins)};
