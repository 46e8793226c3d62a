#include "pipeline/command_text.h"

#include "base/buffer.h"
#include "base/words.h"

const char *options_of(const struct inputs *inputs, bool with_window)
{
    const char *window =
        with_window && inputs->window.kind != WINDOW_NONE ? inputs->window.text : NULL;
    const char *space = window ? strchr(window, ' ') : NULL; /* between the flag and its value */
    return format_text(
        "%s%s", inputs->encoding ? format_text(" --encoding %s", shell_word(inputs->encoding)) : "",
        space ? format_text(" %.*s %s", (int)(space - window), window, shell_word(space + 1)) : "");
}

const char *command_on_all(const struct inputs *inputs, const char *command, const char *rest)
{
    struct buffer text = {0};
    put_format(&text, "msprof-parse %s", command);
    array_each (path, &inputs->paths)
        put_format(&text, " %s", shell_word(*path));
    put_format(&text, "%s%s", options_of(inputs, true), rest);
    return buffer_text(&text);
}
