#include "io/apart.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "io/files.h"

struct child_process {
    const char *(*work)(const void *context);
    const void *context;
    const char *problem;
    pid_t id;
    int reply; /* a pipe that brings the problem, with its NUL */
};

static void do_work(void *argument)
{
    struct child_process *child = argument;
    child->problem = child->work(child->context);
}

static _Noreturn void be_child(struct child_process *child, int reply)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0 && reply != STDERR_FILENO)
        dup2(nowhere, STDERR_FILENO);
    /* A run of its own, so that the parent's cleanups stay the parent's. */
    enum outcome outcome = scope_run(scope_current(), do_work, child);
    const char *text = outcome != OUTCOME_DONE ? outcome_text(outcome)
                       : child->problem        ? child->problem
                                               : "";
    write_all(reply, text, strlen(text) + 1);
    _exit(0);
}

static void end_child(void *argument)
{
    struct child_process *child = argument;
    close(child->reply);
    if (child->id <= 0 || waitpid(child->id, NULL, WNOHANG) != 0)
        return;
    kill(child->id, SIGKILL);
    while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
        continue;
}

const char *run_apart(const char *(*work)(const void *context), const void *context,
                      const char *if_it_dies)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return system_error(errno);
    struct child_process child = {.work = work, .context = context, .id = fork(), .reply = ends[0]};
    int error = errno;
    if (child.id == 0)
        be_child(&child, ends[1]);
    close(ends[1]);
    struct cleanup ending;
    cleanup_push(&ending, end_child, &child);
    char problem[256];
    ssize_t got;
    do {
        scope_report(0, 0);
        got = read(child.reply, problem, sizeof problem);
    } while (got < 0 && errno == EINTR);
    cleanup_pop(&ending);
    scope_report(0, 0);
    if (child.id < 0)
        return system_error(error);
    return got <= 0 ? if_it_dies : *problem ? format_text("%.*s", (int)got, problem) : NULL;
}
