#include "analyze/attribution/caller_work.h"

#include <string.h>

struct work_sum *own_work_of_operators(const struct profile *profile,
                                       const struct device_work *work)
{
    const struct framework *framework = &profile->framework;
    struct work_sum *own = memory_zeroed(framework->operators.count, sizeof *own);
    bool *is_backward = memory_zeroed(framework->operators.count, sizeof *is_backward);
    array_each (piece, &work->pieces)
        if (piece->op != NO_INDEX)
            add_work(&own[piece->op], sum_of_piece(piece));
    for (uint32_t op = 0; op < framework->operators.count; op++) {
        const struct range *range = &framework->operators.at[op];
        is_backward[op] = (range->link != NO_INDEX && is_backward[range->link]) ||
                          (range->forward_thread && framework->kind != FRAMEWORK_MINDSPORE) ||
                          starts_with(operator_name(profile, op), "autograd::engine");
        own[op].backward = is_backward[op] ? own[op].time : 0;
    }
    memory_release(is_backward);
    return own;
}

/* One run of an operator or a module. It comes after its parent. */
struct call_node {
    const struct range *range; /* NULL for a place that holds no run */
    uint32_t row, parent, first_child, next_sibling;
    struct work_sum work; /* its own at first, and then with its children's */
};

struct call_tree {
    ARRAY(struct call_node) nodes;
    named_work_list rows;
    struct interner names;
    struct map row_of_label;
};

static uint32_t row_named(struct interner *names, named_work_list *rows, struct bytes name)
{
    uint32_t row = intern(names, name.at, name.size);
    if (row >= rows->count)
        array_push(rows, (struct named_work){.name = interned(names, row)});
    return row;
}

static void add_node(struct call_tree *tree, const struct range *range, uint32_t row,
                     uint32_t parent)
{
    array_push(&tree->nodes, (struct call_node){.range = range,
                                                .row = row,
                                                .parent = parent,
                                                .first_child = NO_INDEX,
                                                .next_sibling = NO_INDEX});
}

static void count_outermost(struct call_tree *tree, const struct call_node *node)
{
    struct named_work *row = &tree->rows.at[node->row];
    add_work(&row->total, node->work);
    if (!node->range->hidden)
        row->host = add_saturating(row->host, span_length(node->range->span));
    if (node->work.time > row->busiest) {
        row->busiest = node->work.time;
        row->within =
            node->parent == NO_INDEX ? NULL : tree->rows.at[tree->nodes.at[node->parent].row].name;
    }
}

/* A run inside one of the same name is already in that one's total. `open` is by row. */
static void walk_from(struct call_tree *tree, uint32_t root, uint32_t *open)
{
    const struct call_node *nodes = tree->nodes.at;
    for (uint32_t at = root;;) {
        if (!open[nodes[at].row]++)
            count_outermost(tree, &nodes[at]);
        if (nodes[at].first_child != NO_INDEX) {
            at = nodes[at].first_child;
            continue;
        }
        for (open[nodes[at].row]--; at != root && nodes[at].next_sibling == NO_INDEX;) {
            at = nodes[at].parent;
            open[nodes[at].row]--;
        }
        if (at == root)
            return;
        at = nodes[at].next_sibling;
    }
}

static named_work_list sum_up(struct call_tree *tree)
{
    struct call_node *nodes = tree->nodes.at;
    uint32_t *open = memory_zeroed(tree->rows.count, sizeof *open);
    array_each (node, &tree->nodes) {
        if (!node->range)
            continue;
        add_work(&tree->rows.at[node->row].self, node->work);
        tree->rows.at[node->row].count += !node->range->hidden;
    }
    for (uint32_t i = tree->nodes.count; i--;) {
        if (nodes[i].parent == NO_INDEX)
            continue;
        struct call_node *parent = &nodes[nodes[i].parent];
        add_work(&parent->work, nodes[i].work);
        nodes[i].next_sibling = parent->first_child;
        parent->first_child = i;
    }
    for (uint32_t i = 0; i < tree->nodes.count; i++)
        if (nodes[i].range && nodes[i].parent == NO_INDEX)
            walk_from(tree, i, open);
    array_keep(row, &tree->rows, row->count || row->total.tasks);
    memory_release(open);
    array_release(&tree->nodes);
    map_release(&tree->row_of_label);
    return tree->rows;
}

named_work_list work_by_operator(const struct profile *profile, const struct work_sum *own)
{
    const range_list *operators = &profile->framework.operators;
    struct call_tree tree = {0};
    for (uint32_t op = 0; op < operators->count; op++) {
        const struct range *range = &operators->at[op];
        uint32_t row = map_get(&tree.row_of_label, range->label);
        if (row == NO_INDEX) {
            const char *name = operator_name(profile, op);
            row = row_named(&tree.names, &tree.rows, (struct bytes){name, strlen(name)});
            map_put(&tree.row_of_label, range->label, row);
        }
        add_node(&tree, range, row, range->link);
        array_last(&tree.nodes)->work = own[op];
    }
    return sum_up(&tree);
}

static struct bytes without_instance(const char *name)
{
    const char *end = strrchr(name, '_');
    bool is_numbered = end && end[1] && !end[1 + strspn(end + 1, "0123456789")];
    return (struct bytes){name, is_numbered ? (size_t)(end - name) : strlen(name)};
}

named_work_list work_by_module(const struct profile *profile, const struct callers *callers,
                               const struct work_sum *own, bool by_class)
{
    const struct framework *framework = &profile->framework;
    struct call_tree tree = {0};
    for (uint32_t call = 0; call < framework->python_calls.count; call++) {
        const char *name = module_name(profile, call);
        if (!name) {
            add_node(&tree, NULL, NO_INDEX, NO_INDEX);
            continue;
        }
        add_node(&tree, &framework->python_calls.at[call],
                 row_named(&tree.names, &tree.rows,
                           by_class ? without_instance(name) : (struct bytes){name, strlen(name)}),
                 call < callers->outer_module.count ? callers->outer_module.at[call] : NO_INDEX);
    }
    for (uint32_t op = 0; op < framework->operators.count; op++)
        if (callers->module_of_operator[op] < tree.nodes.count)
            add_work(&tree.nodes.at[callers->module_of_operator[op]].work, own[op]);
    return sum_up(&tree);
}

struct stack_work {
    uint32_t op; /* the first that has this stack */
    struct work_sum work;
};

named_work_list work_by_line(const struct profile *profile, const struct callers *callers,
                             const struct work_sum *own)
{
    ARRAY(struct stack_work) stacks = {0};
    struct map place_of_stack = {0}, last_stack_of_row = {0};
    struct interner names = {0};
    named_work_list rows = {0};
    for (uint32_t op = 0; op < profile->framework.operators.count; op++) {
        if (!own[op].tasks || !line_of_operator(callers, op))
            continue;
        struct stack_work *stack = map_element(&place_of_stack, callers->stack_of_operator[op],
                                               &stacks, (struct stack_work){.op = op});
        add_work(&stack->work, own[op]);
    }
    array_each (stack, &stacks) {
        const char *rest = profile_text(profile, callers->stack_of_operator[stack->op]);
        const char *line = line_of_operator(callers, stack->op);
        struct bytes frame = {line, strlen(line)};
        uint32_t innermost = row_named(&names, &rows, frame);
        add_work(&rows.at[innermost].self, stack->work);
        for (; frame.size; frame = next_own_frame(&rest)) {
            uint32_t row = row_named(&names, &rows, frame);
            if (map_put(&last_stack_of_row, row, stack->op) != stack->op)
                add_work(&rows.at[row].total, stack->work);
        }
    }
    array_release(&stacks);
    map_release(&place_of_stack);
    map_release(&last_stack_of_row);
    return rows;
}
