#include "model/collective.h"

#include <stdio.h>
#include <string.h>

#include "base/names.h"

bool is_point_to_point(const char *name)
{
    return any_word(starts_in_any_case, name, "hcom_send", "hcom_receive", "hcom_batchsendrecv");
}

size_t collective_type_length(const char *name)
{
    const char *counts = strstr(name, "__");
    return counts ? (size_t)(counts + 1 - name) : strlen(name);
}

text_id hash_of_group_name(struct texts *texts, text_id group, const char *collective)
{
    uint32_t high = 0, low = 0;
    for (const char *at = text_of(texts, group); *at; at++) {
        high = high * 29 + (unsigned char)*at;
        low = low * 131 + (unsigned char)*at;
    }
    uint64_t hash = pair_key(high, low);
    char digits[sizeof "_999_"];
    snprintf(digits, sizeof digits, "_%03u_", (unsigned)(hash % 1000));
    return strstr(collective, digits) ? text_add_number(texts, hash) : group;
}
