/* Fuzzes what `brink report` reads: a record, and the bug report of a finding that has none. Whatever is
 * accepted merges, makes all four reports with no byte that steers a terminal, and can be read again. */
#include "harness.h"

#include "report/forms.h"
#include "report/results.h"

static void check_reports(json_t *results) {
    char *(*const formats[])(const json_t *) = {junit_report, sarif_report, digest_report, page_report};
    const exit_status status = results_settle(results);
    g_assert(results_settle(results) == status);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = formats[i](results);
        g_assert(*text && g_utf8_validate(text, -1, NULL) && !strpbrk(text, "\033\r") &&
                 !strstr(text, "##["));
        if (formats[i] == junit_report) {
            g_autoptr(GMarkupParseContext) parser =
                g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
            g_assert(g_markup_parse_context_parse(parser, text, -1, NULL));
            g_assert((strstr(text, "<failure ") || strstr(text, "<error ")) == (status != EXIT_CLEAN));
        }
        g_assert(formats[i] != digest_report || strlen(text) < 65536);
        g_assert(formats[i] != page_report || !strstr(text, "<script"));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    json_auto_t *read = results_parse((const char *)data, size, &error);
    json_auto_t *merged = results_new();
    json_object_set_new(merged, "merged", json_true());
    if (read) {
        results_merge(merged, read);
        results_merge(merged, read);
        check_reports(merged);
        g_autofree char *text = json_dump_text(merged, false);
        json_auto_t *again = results_parse(text, strlen(text), NULL);
        g_assert(again);
        return 0;
    }
    assert_one_line(error);
    if (size && data[0] == '#') {
        g_autofree char *report = g_strndup((const char *)data, size);
        json_auto_t *found = json_pack("{s:s, s:s, s:s}", "name", "a", "kind", "hang", "target", "a/b");
        results_recover_report(found, report);
        results_add_finding(merged, found);
        check_reports(merged);
    }
    return 0;
}
