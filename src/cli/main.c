#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/texts.h"
#include "base/words.h"
#include "cli/command.h"
#include "cli/console.h"
#include "io/files.h"

static const struct command *const COMMANDS[] = {
    &EXPORT_COMMAND, &INFO_COMMAND,  &SUMMARY_COMMAND, &ADVISE_COMMAND,
    &DIFF_COMMAND,   &BENCH_COMMAND, &REPORT_COMMAND,  &CLUSTER_COMMAND,
    &QUERY_COMMAND,  &HOST_COMMAND,  &OP_COMMAND,      &VERIFY_COMMAND};

struct program {
    int argc;
    char **argv;
    enum exit_code exit_code;
};

static atomic_int caught_signal;

/* torch_npu looks for "--type" and for the words in brackets. */
static void print_overview(void)
{
    struct buffer out = {0};
    put_text(&out,
             "Usage: msprof-parse [COMMAND] PATH... [OPTION...]\n\n"
             "Turns raw Ascend profiling captures into msprof's timelines, CSVs and database.\n"
             "PATH is a capture, or any folder or archive above captures.\n"
             "The default command is export.\n\n"
             "Commands:\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        put_format(&out, "  %-9s%s\n", COMMANDS[i]->name, COMMANDS[i]->purpose);
    put_format(
        &out,
        "\nExamples:\n"
        "  msprof-parse PROF_XXX\n"
        "  msprof-parse job/ -o out/ --type all --jobs 8 --quiet\n"
        "  msprof-parse PROF_XXX --only op_summary --step 3\n"
        "  msprof-parse diff baseline.json job/ --fail-above 5\n\n"
        "As msprof:\n  msprof-parse %s\n"
        "      [--type=text(which will also export the database)|db]\n"
        "      It only parses: msprof's flags that collect data are refused.\n\n"
        "Exit: 0 complete, 1 nothing usable, 2 wrong usage, 3 partial, 4 threshold exceeded.\n"
        "msprof-parse COMMAND --help lists a command's options, and --version shows the version.\n",
        MSPROF_COMMAND.operands);
    print_result(&out);
}

static bool is_path(const char *word)
{
    return strchr(word, '/') || faccessat(AT_FDCWD, word, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

/* Export is the default, so it would take the word for a missing path and export the others. */
static const char *misplaced_command(int argc, char **argv)
{
    name_list names = {0};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        array_push(&names, COMMANDS[i]->name);
    if (argc > 1 && *argv[1] != '-' && !is_path(argv[1])) {
        const char *meant = same_text(argv[1], "help")      ? "--help"
                            : same_text(argv[1], "version") ? "--version"
                                                            : closest_word(argv[1], &names);
        if (meant)
            return format_text("%s is neither a command nor a path; did you mean %s?", argv[1],
                               meant);
    }
    for (int i = 2; i < argc && !same_text(argv[i - 1], "--"); i++) {
        const char *before = argv[i - 1];
        bool may_be_value = *before == '-' && !strchr(before, '=') && !same_text(before, "-q") &&
                            !same_text(before, "--quiet");
        if (!may_be_value && list_holds(&names, argv[i]) && !is_path(argv[i]))
            return format_text("the command comes first; did you mean msprof-parse %s ...?",
                               argv[i]);
    }
    return NULL;
}

static enum exit_code invoke(const struct command *command, int argc, char **argv)
{
    return command->run(&(struct invocation){
        .command = command, .argc = argc, .argv = argv, .inputs.listener = &CONSOLE});
}

/* Scripts from before a command existed may export a folder of its name: `bench -o out`. */
static enum exit_code invoke_named(const struct command *command, int argc, char **argv)
{
    bool is_later = command == &ADVISE_COMMAND || command == &BENCH_COMMAND ||
                    command == &QUERY_COMMAND || command == &VERIFY_COMMAND;
    struct invocation call = {.command = command,
                              .argc = argc - 1,
                              .argv = argv + 1,
                              .inputs.listener = &CONSOLE,
                              .may_be_export = is_later && is_folder(command->name)};
    enum exit_code code = command->run(&call);
    if (code != EXIT_USAGE || !call.may_be_export)
        return code;
    optind = 0;
    return invoke(&EXPORT_COMMAND, argc, argv);
}

static enum exit_code dispatch(int argc, char **argv)
{
    if (argc == 2 && (same_text(argv[1], "--help") || same_text(argv[1], "-h"))) {
        print_overview();
        return EXIT_COMPLETE;
    }
    for (size_t i = 0; argc > 1 && i < COUNT_OF(COMMANDS); i++)
        if (same_text(argv[1], COMMANDS[i]->name))
            return invoke_named(COMMANDS[i], argc, argv);
    for (int i = 1; i < argc && !same_text(argv[i], "--"); i++)
        if (is_msprof_flag(argv[i]))
            return invoke(&MSPROF_COMMAND, argc, argv);
    const char *mistake = misplaced_command(argc, argv);
    if (mistake) {
        print_problem(SEVERITY_ERROR, mistake);
        return EXIT_USAGE;
    }
    return invoke(&EXPORT_COMMAND, argc, argv);
}

static void run(void *argument)
{
    struct program *program = argument;
    program->exit_code = dispatch(program->argc, program->argv);
    if (result_error() == EPIPE) { /* as in `| head`: end as any program would */
        caught_signal = SIGPIPE;
    } else if (result_error()) {
        print_problem(SEVERITY_ERROR,
                      format_text("cannot write to stdout: %s", system_error(result_error())));
        program->exit_code = EXIT_NOTHING;
    }
}

/* The work stops at its next step and removes its temporary files. A second signal kills. */
static void cancel(int number)
{
    caught_signal = number;
    program_progress.cancelled = true;
}

static void handle_signals(void)
{
    static const int STOPPING[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = cancel, .sa_flags = (int)SA_RESETHAND}, inherited;
    for (size_t i = 0; i < COUNT_OF(STOPPING); i++)
        if (sigaction(STOPPING[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(STOPPING[i], &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* Otherwise an output file could get the number of a closed stdout, and our messages with it. */
static void occupy_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

/* By default glibc moves arrays of up to 32 MB into its heap, where growing them leaves holes. */
static void keep_large_arrays_apart(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}

/* glibc sets 64 MB of addresses aside for each thread's heap, and `ulimit -v` counts them. */
static void share_one_heap_if_limited(void)
{
#ifdef M_ARENA_MAX
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

int main(int argc, char **argv)
{
    keep_large_arrays_apart();
    share_one_heap_if_limited();
    occupy_standard_descriptors();
    handle_signals();
    struct program program = {argc, argv, EXIT_NOTHING};
    struct scope *scope = scope_create(1, &program_progress);
    enum outcome outcome = scope ? scope_run(scope, run, &program) : OUTCOME_NO_MEMORY;
    scope_destroy(scope);
    if (outcome != OUTCOME_DONE) {
        fprintf(stderr, "error: %s\n", outcome_text(outcome));
        program.exit_code = EXIT_NOTHING;
    }
    if (caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    return (int)program.exit_code;
}
