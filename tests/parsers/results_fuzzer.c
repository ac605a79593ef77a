/* Fuzzes what `brink report` reads: a record, and the bug report of a finding that has none. Whatever is
 * accepted merges, makes all four reports with no byte that steers a terminal, and can be read again. */
#include "harness.h"

#include "report/forms.h"
#include "report/results.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* A new value: this one with one of its parts changed, to another of its type or to something odd. */
static json_t *changed(json_t *value, GRand *random) {
    static const char *const oddities[] = {
        "null",  "true", "0",    "1",    "3",  "-1",   "9223372036854775807", "-9223372036854775808",
        "1e308", "[]",   "[[]]", "[{}]", "{}", "\"\"", "\"known\"",           "\"<script>\\r##[\""};
    const size_t count = json_object_size(value) + json_array_size(value);
    if (count && g_rand_int_range(random, 0, 12)) {
        const size_t chosen = g_rand_int(random) % count;
        void *member = json_object_iter(value);
        for (size_t i = 0; member && i < chosen; i++) {
            member = json_object_iter_next(value, member);
        }
        if (member) {
            json_object_iter_set_new(value, member, changed(json_object_iter_value(member), random));
        } else {
            json_array_set_new(value, chosen, changed(json_array_get(value, chosen), random));
        }
        return json_incref(value);
    }
    if (json_is_string(value) && g_rand_boolean(random)) {
        char text[256] = {0};
        g_strlcpy(text, json_string_value(value), sizeof text);
        text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text - 1)] = '\0';
        return json_text(text);
    }
    return json_loads(oddities[g_rand_int(random) % G_N_ELEMENTS(oddities)], JSON_DECODE_ANY, NULL);
}

/* Most changes of bytes would only test the JSON library. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    json_auto_t *value = seed % 8 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!value) {
        return LLVMFuzzerMutate(data, size, most);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    json_auto_t *next = changed(value, random);
    const size_t length = json_dumpb(next, (char *)data, most, JSON_COMPACT | JSON_ENCODE_ANY);
    return MIN(length, most);
}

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
