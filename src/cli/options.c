#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/texts.h"
#include "cli/console.h"
#include "io/resources.h"

enum { OPERAND = 1, HELP = 'h', VERSION = 'V', FIRST_LONG = 256, HELP_COLUMN = 26 };

static void put_help_line(struct buffer *out, const char *subject, const char *help)
{
    bool fits = strlen(subject) + 4 <= HELP_COLUMN;
    put_format(out, "  %s%s%*s%s\n", subject, fits ? "" : "\n",
               fits ? HELP_COLUMN - 2 - (int)strlen(subject) : HELP_COLUMN, "", help);
}

static void print_help(const struct command *command, const struct option_spec *options)
{
    struct buffer out = {0};
    put_format(&out, "Usage: msprof-parse %s%s%s\n\n%s\n\nOptions:\n", command->name,
               *command->name ? " " : "", command->operands, command->purpose);
    for (const struct option_spec *option = options; option->usage; option++)
        put_help_line(&out, option->usage, option->help);
    put_help_line(&out, "-h, --help", "show this text");
    put_help_line(&out, "-V, --version", "show the version");
    print_result(&out);
}

bool usage_error(struct invocation *call, const char *format, ...)
{
    char problem[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    if (!call->may_be_export)
        print_problem(SEVERITY_ERROR,
                      format_text("%s; see msprof-parse %s --help", problem,
                                  *call->command->name ? call->command->name : "--export=on"));
    call->exit_code = EXIT_USAGE;
    return false;
}

static bool option_unsigned(struct invocation *call, const char *name, const char *text,
                            uint64_t least, uint64_t most, uint64_t *value)
{
    return !text || (parse_unsigned(text, value) && *value >= least && *value <= most) ||
           usage_error(call, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not %s",
                       name, least, most, text);
}

static bool take_value(struct invocation *call, const struct option_spec *option, const char *name,
                       const char *text)
{
    if (option->given)
        *option->given = text;
    if (option->is_given && text)
        *option->is_given = true;
    if (option->real && text && !(parse_real(text, option->real) && *option->real >= 0))
        return usage_error(call, "--%s takes a number that is not negative, not %s", name, text);
    return option->whole
               ? option_unsigned(call, name, text, option->least, option->most, option->whole)
           : option->choice ? option_choice(call, name, text, option->choices, option->choice)
                            : !option->take || option->take(call, text);
}

bool parse_options(struct invocation *call, const struct option_spec *options,
                   uint32_t least_operands, uint32_t most_operands)
{
    ARRAY(struct option) table = {0};
    struct buffer letters = {0};
    char **argv = call->argv;
    put_text(&letters, "-:hV");
    for (const struct option_spec *option = options; option->usage; option++) {
        name_list words = split_list(strstr(option->usage, "--") + 2, "=");
        bool has_letter = option->usage[1] != '-', has_value = words.count > 1;
        int code = has_letter ? option->usage[1] : FIRST_LONG + (int)table.count;
        array_push(&table, (struct option){.name = words.at[0], .has_arg = has_value, .val = code});
        if (has_letter)
            put_format(&letters, "%c%s", code, has_value ? ":" : "");
    }
    const char **texts = memory_zeroed(table.count, sizeof *texts);
    array_push(&table, (struct option){.name = "help", .val = HELP});
    array_push(&table, (struct option){.name = "version", .val = VERSION});
    array_push(&table, (struct option){0});
    for (int code;
         (code = getopt_long(call->argc, argv, buffer_text(&letters), table.at, NULL)) != -1;) {
        if (code == OPERAND) {
            array_push(&call->inputs.paths, optarg);
        } else if (code == HELP) {
            print_help(call->command, options);
            return false;
        } else if (code == VERSION) {
            print_text("msprof-parse " MSPROF_PARSE_VERSION "\n");
            return false;
        } else if (code == ':' || (optarg && !*optarg)) {
            return usage_error(call, "%s needs a value",
                               argv[optind - 1][0] ? argv[optind - 1] : argv[optind - 2]);
        } else if (code == '?') {
            bool is_letter = optopt && optopt < FIRST_LONG && !starts_with(argv[optind - 1], "--");
            return usage_error(call, "unknown option %s",
                               is_letter ? format_text("-%c", optopt) : argv[optind - 1]);
        }
        for (size_t i = 0; options[i].usage; i++)
            if (table.at[i].val == code)
                texts[i] = optarg ? optarg : "";
    }
    while (optind < call->argc)
        array_push(&call->inputs.paths, argv[optind++]);
    call->may_be_export &= !call->inputs.paths.count;
    bool is_valid = need_operands(call, least_operands, most_operands);
    for (size_t i = 0; is_valid && options[i].usage; i++)
        is_valid = take_value(call, &options[i], table.at[i].name, texts[i]);
    return is_valid;
}

bool need_operands(struct invocation *call, uint32_t least, uint32_t most)
{
    if (call->inputs.paths.count > most)
        return usage_error(call, "unexpected argument %s", call->inputs.paths.at[most]);
    return call->inputs.paths.count >= least ||
           usage_error(call, "expected %s", call->command->operands);
}

enum exit_code exit_code_of(const struct inputs *inputs)
{
    if (!inputs->complete && !inputs->partial)
        return EXIT_NOTHING;
    return inputs->partial || inputs->failed || inputs->has_damaged_archive ? EXIT_PARTIAL
                                                                            : EXIT_COMPLETE;
}

bool option_choice(struct invocation *call, const char *name, const char *text, const char *choices,
                   unsigned *value)
{
    if (!text)
        return true;
    name_list parts = split_list(choices, "|");
    array_each (part, &parts) {
        if (same_text(*part, text)) {
            *value = array_index(&parts, part);
            return true;
        }
    }
    return usage_error(call, "--%s takes %s, not %s", name, choices, text);
}

bool option_jobs(struct invocation *call, const char *text)
{
    enum { MOST_THREADS = 1024 };
    uint64_t threads = 0;
    if (!option_unsigned(call, "jobs", text, 1, MOST_THREADS, &threads))
        return false;
    use_threads((unsigned)threads);
    return true;
}

bool option_quiet(struct invocation *call, const char *text)
{
    (void)call;
    be_quiet(text);
    return true;
}

bool environment_wants_block_dim(void)
{
    const char *setting = getenv("MSPROF_PARSE_BLOCK_DIM");
    return setting && *setting && !same_text(setting, "0");
}
