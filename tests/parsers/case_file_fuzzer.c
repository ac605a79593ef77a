/* Any file is refused in one line or read, and reads the same when Windows has saved it. An origin reads back
 * as it was written, whatever its texts. An amount is refused, or is in range and the same in upper case. */
#include "harness.h"

#include "check/case_file.h"
#include "cli/amount.h"
#include "compile/flags.h"

static void assert_same_lines(const GPtrArray *lines, const char *text) {
    g_autofree char *saved = saved_on_windows(text);
    g_autoptr(GPtrArray) again = case_file_read(scratch_file("windows.case", saved, strlen(saved)), NULL);
    g_assert(again && again->len == lines->len);
    for (unsigned i = 0; i < lines->len; i++) {
        const case_line *one = lines->pdata[i];
        const case_line *other = again->pdata[i];
        g_assert(one->number == other->number && g_str_equal(one->text, other->text));
        g_assert_cmpstrv(one->comments, other->comments);
    }
}

static void read_file(const uint8_t *data, size_t size, const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) lines = case_file_read(scratch_file("any.case", data, size), &error);
    if (!lines) {
        assert_one_line(error);
        return;
    }
    for (unsigned i = 0; i < lines->len; i++) {
        g_auto(case_origin) origin;
        if (!case_origin_read(lines->pdata[i], &origin, &error)) {
            assert_one_line(error);
            g_clear_error(&error);
        }
    }
    if (size < CASE_MAX_TEXT / 2) {
        assert_same_lines(lines, text);
    }
}

static void assert_origin_reads_back(char *text) {
    g_autofree char *flag = g_strconcat("-D", text, NULL);
    const target_origin origin = {.device = &(device){.name = "sim"},
                                  .source = "/a.hip",
                                  .flags = (char *[]){flag, NULL},
                                  .arch = text};
    const target tested = {.name = "slice/a", .op = operator_find("slice", NULL), .origin = &origin};
    g_autofree char *written = case_file_text(&tested, &(test_case){.op = tested.op}, text);
    g_autoptr(GPtrArray) lines = case_file_read(scratch_file("own.case", written, strlen(written)), NULL);
    g_assert(lines && lines->len == 1);
    g_auto(case_origin) read;
    g_assert(case_origin_read(lines->pdata[0], &read, NULL));
    g_assert_cmpstr(read.target, ==, "/a.hip:slice/a");
    g_assert_cmpstr(read.arch, ==, text);
    g_assert_cmpstrv(read.flags, origin.flags);
}

static void read_amounts(const char *text) {
    g_autofree char *upper = g_ascii_strup(text, -1);
    double seconds[2] = {1, 1};
    int64_t bytes[2] = {1, 1};
    int64_t counts[2] = {1, 1};
    uint64_t seed = 0;
    if (amount_seconds("--time", text, &seconds[0], NULL)) {
        g_assert(amount_seconds("--time", upper, &seconds[1], NULL) && seconds[0] == seconds[1]);
        g_assert(seconds[0] > 0 && isfinite(seconds[0]));
    }
    g_assert(amount_bytes("--memory", text, &bytes[0], NULL) ==
             amount_bytes("--memory", upper, &bytes[1], NULL));
    g_assert(amount_count("--jobs", text, 1024, &counts[0], NULL) ==
             amount_count("--jobs", upper, 1024, &counts[1], NULL));
    g_assert(bytes[0] == bytes[1] && bytes[0] > 0 && counts[0] == counts[1] && counts[0] > 0 &&
             counts[0] <= 1024);
    g_assert(!amount_seed("--seed", text, &seed, NULL) || seed == strtoull(text, NULL, 10));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    read_file(data, size, text);
    read_amounts(text);
    if (size < CASE_MAX_TEXT / 8) {
        assert_origin_reads_back(text);
    }
    return 0;
}
