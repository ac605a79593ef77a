/* Any rows of --require, and any stored boundary, are refused in one line or read; what was read is stored
 * and read back as the same, merges with itself to the same, and can be printed and judged. An input is the
 * rows, and then perhaps a line that starts with '{' and holds a boundary. */
#include "harness.h"

#include "boundary/require.h"

static const char USUAL[] =
    "{\"version\":1,\"target\":\"copy/one\",\"digest\":\"\",\"required\":[],\"quantities\":["
    "{\"name\":\"input.bytes\",\"allowed\":[0],\"seen\":{\"passed\":[7,2147483647],\"declined\":[4294967296]}"
    "},"
    "{\"name\":\"input.shape[-1]\",\"allowed\":[0,1024],\"seen\":{}}],"
    "\"lines\":{\"files\":[{\"path\":\"my src/k.cu\",\"digest\":\"\",\"functions\":["
    "{\"name\":\"k\",\"ran_lines\":[3,4],\"never_lines\":[[9,\"return;\"]]}]}]}}";

static void assert_same(const boundary *reached, const json_t *expected) {
    json_t *written = boundary_to_json(reached);
    g_assert(json_equal(written, expected));
    json_decref(written);
}

static void assert_lasts(const boundary *reached) {
    json_t *written = boundary_to_json(reached);
    g_autoptr(boundary) again = boundary_from_json(written, NULL);
    g_autoptr(boundary) twin = boundary_from_json(written, NULL);
    g_assert(again);
    assert_same(again, written);
    boundary_merge(again, twin);
    assert_same(again, written);
    json_decref(written);
}

static void judge(const char *rows, boundary *reached) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, reached);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) unmet = require_validate(rows, all, &error) ? require_unmet(all) : NULL;
    if (!unmet) {
        assert_one_line(error);
    }
    for (GStrv sentence = unmet; sentence && *sentence; sentence++) {
        g_assert(g_utf8_validate(*sentence, -1, NULL) && !strchr(*sentence, '\n'));
        /* Each row is judged from the text that was kept of it. */
        g_assert(!g_str_has_suffix(*sentence, "cannot read the row") &&
                 !g_str_has_suffix(*sentence, "no such quantity or lines"));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *rows = g_strndup((const char *)data, size);
    char *divider = strstr(rows, "\n{");
    json_t *stored = json_loads(divider ? divider : USUAL, 0, NULL);
    if (divider) {
        *divider = '\0';
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(boundary) reached = boundary_from_json(stored, &error);
    json_decref(stored);
    if (!reached) {
        assert_one_line(error);
        return 0;
    }
    assert_lasts(reached);
    judge(rows, reached);
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    boundary_print(&(reporter){.stream = nowhere, .colour = true}, reached);
    return 0;
}
