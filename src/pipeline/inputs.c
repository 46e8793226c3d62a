#include "pipeline/inputs.h"

#include <inttypes.h>

#include "io/files.h"
#include "pipeline/archives.h"

void tell(struct inputs *inputs, enum severity severity, const char *line)
{
    if (inputs->problems) {
        add_text(inputs->problems, severity_name(severity));
        add_text(inputs->problems, format_text("%s", line));
    }
    inputs->listener->hear(severity, line);
}

void tell_diagnostics(struct inputs *inputs, const char *base, const diagnostic_list *diagnostics)
{
    struct buffer line = {0};
    array_each (diagnostic, diagnostics) {
        const char *file = path_join(base, diagnostic->file);
        bool located = diagnostic->offset != NO_OFFSET;
        put_format(&line, "%s%s%s", file, *file ? ": " : "", diagnostic->cause);
        if (diagnostic->count > 1)
            put_format(&line, " (%" PRIu64 " times%s", diagnostic->count,
                       located ? ", first " : ")");
        if (located)
            put_format(&line, "%sat byte %" PRId64 ")", diagnostic->count > 1 ? "" : " (",
                       diagnostic->offset);
        tell(inputs, diagnostic->severity, buffer_text(&line));
        line.size = 0;
    }
    buffer_release(&line);
}

void tell_outcome(struct inputs *inputs, const char *base, const diagnostic_list *diagnostics)
{
    tell_diagnostics(inputs, base, diagnostics);
    if (diagnostics_reach(diagnostics, SEVERITY_ERROR))
        inputs->failed++;
    else if (diagnostics_reach(diagnostics, SEVERITY_WARNING))
        inputs->partial++;
    else
        inputs->complete++;
}

void open_inputs(struct inputs *inputs)
{
    if (inputs->are_open)
        return;
    diagnostic_list problems = {0};
    struct cleanup stop;
    inputs->are_open = true;
    inputs->listener->begin(&stop, 1);
    open_archives(&inputs->paths, &problems);
    cleanup_pop(&stop);
    tell_diagnostics(inputs, "", &problems);
    inputs->failed += diagnostics_reach(&problems, SEVERITY_ERROR);
    inputs->has_damaged_archive |= diagnostics_reach(&problems, SEVERITY_WARNING);
}
