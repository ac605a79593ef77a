/* Under ASan and UBSan, any text is refused in one line or parses; a case that parses reads back from its own
 * line; and from any case, inside any preconditions, the search and the shrinker give a valid one.
 * An input is a case, and then perhaps ';' and preconditions. */
#include "harness.h"

#include "search/shrink.h"

static void assert_reads_back(const test_case *written) {
    char lines[2][CASE_MAX_TEXT];
    test_case read;
    g_assert(case_parse(lines[0], case_print(written, lines[0]), NULL, &read, NULL));
    case_print(&read, lines[1]);
    g_assert_cmpstr(lines[0], ==, lines[1]);
}

static brink_problem problem;

static void assert_allowed(const test_case *made, const where *conditions) {
    g_autoptr(GError) error = NULL;
    problem_from_case(made, &problem, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(where_broken(conditions, &problem), ==, NULL);
}

/* Any predicate will do, however erratic. */
static trial by_size(const test_case *tried, void *conditions) {
    assert_allowed(tried, conditions);
    return problem_bytes(&problem) % 3 ? TRIAL_SAME : TRIAL_PASSES;
}

static void search_from(test_case *parent, where *conditions, random_stream random) {
    g_autoptr(GError) error = NULL;
    g_autoptr(search) searcher = search_new(parent->op, conditions, 0, &error);
    if (!searcher) {
        assert_one_line(error);
        return;
    }
    for (int i = 0; i < 8; i++) {
        search_mutate(searcher, &random, parent);
        assert_allowed(parent, conditions);
    }
    test_case passing;
    shrink_neighbour(searcher, parent, by_size, conditions, &passing);
    shrink_case(searcher, parent, by_size, conditions);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    const char *divider = memchr(text, ';', size);
    const size_t length = divider ? (size_t)(divider - text) : size;
    test_case parsed;
    g_autoptr(GError) error = NULL;
    if (!case_parse(text, length, NULL, &parsed, &error)) {
        assert_one_line(error);
        return 0;
    }
    assert_reads_back(&parsed);
    if (problem_from_case(&parsed, &problem, &error)) {
        assert_reads_back(&problem.fields);
    } else {
        assert_one_line(error);
        g_clear_error(&error);
    }
    g_autofree char *written =
        g_strndup(text + length + (divider != NULL), size - length - (divider != NULL));
    g_autoptr(where) conditions = where_parse(parsed.op, written, &error);
    if (!conditions) {
        assert_one_line(error);
    } else if (divider) {
        search_from(&parsed, conditions, (random_stream){g_str_hash(written) + size});
    }
    return 0;
}
