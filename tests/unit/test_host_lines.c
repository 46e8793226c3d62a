/* The syntax of an ftrace line. */
#include "harness.h"

#include "tools/hosttrace/event.h"

/* From a copy without a NUL, so that a sanitizer sees a read past the end. */
static bool parse_part(const char *line, size_t size, struct trace_event *event)
{
    struct bytes copy = {memcpy(memory_zeroed(size, 1), line, size), size};
    return parse_head(copy, event) == HEAD_READ && parse_fields(event);
}

static struct trace_event parsed(const char *line)
{
    struct trace_event event;
    assert_true(parse_part(line, strlen(line), &event));
    return event;
}

static const char *text(struct bytes bytes)
{
    return format_text("%.*s", (int)bytes.size, bytes.at);
}

TEST(a_name_may_look_like_the_rest_of_the_head)
{
    struct trace_event event =
        parsed("a-1 [2] (3)-45 (  959) [191] dNh2. 7.000000250: print: [001]");
    assert_string_equal(text(event.current.name), "a-1 [2] (3)");
    assert_int_equal(event.current.pid, 45);
    assert_int_equal(event.tgid, 959);
    assert_int_equal(event.cpu, 191);
    assert_int_equal(event.time, 7000000250);
    assert_string_equal(text(event.name), "print");
}

TEST(a_name_may_look_like_a_field)
{
    struct trace_event event =
        parsed("x-1 [0] 1.5: sched_switch: prev_comm=a prev_pid=9 prev_pid=1 "
               "prev_prio=-1 prev_state=S ==> next_comm= next_pid=2 next_prio=0");
    assert_string_equal(text(event.subject.name), "a prev_pid=9");
    assert_int_equal(event.subject.pid, 1);
    assert_int_equal(event.next.name.size, 0);
    event = parsed("x-1 [0] 1.5: sched_switch: b ==> c:2:1 [120] R ==> kworker/2:1:2923 [120]");
    assert_string_equal(text(event.subject.name), "b ==> c:2");
    assert_int_equal(event.next.pid, 2923);
}

TEST(states_in_letters_and_in_bits)
{
    static const char *const WORDS[] = {[STATE_RUNNABLE] = "R R+ 0 256 1024 2048 4096",
                                        [STATE_SLEEPING] = "S I T t P W D|N 1 4 128 512 1026",
                                        [STATE_UNINTERRUPTIBLE] = "D D|K 2 130",
                                        [STATE_EXITED] = "X x Z 16 32 64"};
    for (enum thread_state state = STATE_RUNNABLE; state <= STATE_EXITED; state++) {
        char *rest = format_text("%s", WORDS[state]);
        for (const char *word; (word = strsep(&rest, " "));) {
            const char *line =
                format_text("x-1 [0] 1.5: sched_switch: a:1 [1] %s ==> b:2 [1]", word);
            assert_int_equal(parsed(line).state, state);
        }
    }
}

TEST(events_that_print_no_name)
{
    assert_string_equal(text(parsed("x-1 [0] .... 1.5: sys_read(fd: 3)").name), "sys_enter");
    assert_string_equal(text(parsed("x-1 [0] .... 1.5: sys_read -> 0x1").name), "sys_exit");
    assert_string_equal(text(parsed("x-1 [0] .... 1.5: mutex_lock <-open").name), "function");
}

TEST(a_wakeup_says_whether_it_did_anything)
{
    struct trace_event event = parsed("x-1 [0] 1.5: sched_wakeup: sh:8 [120] success=0 CPU:010");
    assert_true(event.in_vain);
    assert_int_equal(event.to_cpu, 10);
}

TEST(no_part_of_a_switch_passes_for_a_whole_one)
{
    const char *line = "sh-10 (   10) [003] d..2 12.000001: sched_switch: prev_comm=sh prev_pid=10 "
                       "prev_prio=120 prev_state=R+ ==> next_comm=ls next_pid=1234 next_prio=1";
    struct trace_event event;
    for (size_t size = 1; size < strlen(line); size++)
        assert_false(parse_part(line, size, &event) && event.kind == EVENT_SWITCH);
    assert_int_equal(parsed(line).next.pid, 1234);
}
