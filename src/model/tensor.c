#include "model/tensor.h"

#include "base/number.h"

tensors_id add_tensors(struct interner *lists, const tensor_list *list)
{
    if (!lists->entries.count)
        intern(lists, NULL, 0); /* NO_TENSORS */
    return intern(lists, list->at, list->count * sizeof *list->at);
}

tensor_list tensors_of(const struct interner *lists, tensors_id id)
{
    if (id == NO_TENSORS)
        return (tensor_list){0};
    return (tensor_list){.at = (struct tensor *)interned(lists, id),
                         .count = (uint32_t)(lists->entries.at[id].size / sizeof(struct tensor))};
}

void put_tensors(struct buffer *out, const struct texts *texts, tensor_list list,
                 enum tensor_part part)
{
    array_each (tensor, &list) {
        if (tensor != list.at)
            put_char(out, ';');
        if (part != TENSOR_SHAPE)
            put_text(out, text_of(texts, part == TENSOR_TYPE ? tensor->type : tensor->format));
        for (uint32_t i = 0; part == TENSOR_SHAPE && i < tensor->dimension_count; i++) {
            if (i)
                put_char(out, ',');
            put_unsigned(out, tensor->dimensions[i]);
        }
    }
}

static bool parse_shape(struct tensor *tensor, const char *text, const char *end)
{
    while (text < end) {
        uint64_t size = DYNAMIC_DIMENSION;
        if (tensor->dimension_count == TENSOR_DIMENSIONS ||
            (tensor->dimension_count && *text++ != ','))
            return false;
        if (starts_with(text, "-1"))
            text += 2;
        else if (!scan_unsigned(&text, &size) || size > UINT32_MAX)
            return false;
        tensor->dimensions[tensor->dimension_count++] = (uint32_t)size;
    }
    return true;
}

tensors_id parse_tensors(struct interner *lists, struct texts *texts,
                         const char *const parts[TENSOR_PARTS])
{
    tensor_list list = {0};
    bool valid = true;
    for (enum tensor_part part = 0; part < TENSOR_PARTS; part++) {
        const char *text = parts[part];
        for (uint32_t i = 0; text; i++) {
            struct tensor *tensor =
                i < list.count ? &list.at[i] : array_add(&list, (struct tensor){0});
            size_t length = strcspn(text, ";");
            if (part == TENSOR_SHAPE)
                valid &= parse_shape(tensor, text, text + length);
            else
                *(part == TENSOR_TYPE ? &tensor->type : &tensor->format) =
                    text_add_bytes(texts, text, length);
            text = text[length] ? text + length + 1 : NULL;
        }
    }
    tensors_id id = valid ? add_tensors(lists, &list) : NO_INDEX;
    array_release(&list);
    return id;
}
