/* msprof's --reports file, which chooses the timeline's layers. */
#include "pipeline/export.h"
#include "read/capture/settings.h"

const char *read_hidden_layers(const char *path, name_list *hidden)
{
    settings file = {0};
    const char *problem = read_json_settings(path, &file);
    uint32_t known = 0;
    for (const struct layer_switch *each = LAYER_SWITCHES; !problem && each->key; each++) {
        const char *value = setting_text(&file, format_text("json_process.%s", each->key));
        known += value != NULL;
        if (value && !same_text(value, "true") && !same_text(value, "false"))
            problem = format_text("%s is neither true nor false", each->key);
        if (!value || same_text(value, "false"))
            array_push(hidden, each->layer);
    }
    if (!problem && !known)
        problem = "expected {\"json_process\": {\"cann\": true, ...}}";
    return problem;
}
