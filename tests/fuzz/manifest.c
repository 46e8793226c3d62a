/* What an export reads of the one before it: the manifest, and how much each other file holds. */
#include "export/manifest.h"
#include "base/texts.h"
#include "export/holding.h"
#include "target.h"

void fuzz_manifest(const struct trial *trial)
{
    name_list names = {0};
    list_folder(trial->in, false, &names);
    array_each (name, &names) {
        const char *path = path_join(trial->in, *name);
        if (same_text(*name, "manifest.json"))
            read_manifest(path, "");
        else
            count_values(path, *name);
    }
}
